import type { Arena } from '../arena';
import type { Copier } from '../contenders/contender';
import { startMeter, type Usage } from '../meter';

let beginnings = 0;

/** Begins under a new name, and starts the clock: at once, or for one that starts slowly when `firstRow` finds a row. */
export async function timeFromBeginning(
  arena: Arena,
  copier: Copier,
  firstRow: string,
): Promise<{ stopMeter: (changes: number) => Usage; end: () => Promise<unknown> }> {
  const stopMeter = startMeter(copier.pids);
  const end = await copier.begin(`timed_${++beginnings}`);
  if (!copier.startsSlowly) return { stopMeter, end };
  await arena.untilFound('the first row', firstRow);
  return { stopMeter: startMeter(copier.pids), end };
}
