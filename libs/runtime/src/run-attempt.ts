import {
  LaterGeneration,
  problemOf,
  storeRestored,
  type Checkpoint,
  type Destination,
  type Layout,
  type PumpStatus,
} from '@millrace/contracts';
import { Bell } from '@millrace/pipeline';
import { equippedFor } from './apps/stand-ins';
import type { Attempt } from './attempt';
import { checkPump } from './check-listener';
import { openDestination, openSource } from './pump-ends';
import { runListen } from './run-listen';
import { PumpRun } from './run-pump';
import type { PumpEnvironment } from './runtime-options';
import { startInTurn } from './start-in-turn';
import { withLookup } from './with-lookup';

/** The supervisor replaces the runner of an outdated spec as soon as it has read the store. */
const OUTDATED_WAIT_MS = 2_000;

async function waitsOutdated({ store }: PumpEnvironment, { spec, signal }: Attempt): Promise<boolean> {
  if (spec.kind === 'capture' || (await store.isCurrent(spec.listener.id, spec.listener.revision))) return false;
  if (!signal.aborted) await new Bell(signal).wait(OUTDATED_WAIT_MS);
  return true;
}

/** A new lane's mark stands in for those of the lanes before it, so that a restore to before the cut is noticed. */
async function markCut({ startsAt }: Layout, destination: Destination, start: Checkpoint): Promise<Checkpoint> {
  if (destination.mark === undefined || start.written >= startsAt) return start;
  await destination.write({ after: start.written, through: startsAt, changes: [], cursor: start.cursor });
  return { position: startsAt, written: startsAt, cursor: start.cursor };
}

/** Opens both ends at the cursor and pumps until it is stopped, fails, or has cut over to other lanes. */
export function runAttempt(own: PumpEnvironment, attempt: Attempt): Promise<void> {
  return startInTurn(attempt, (admitted) => openAndPump(own, admitted));
}

async function openAndPump(own: PumpEnvironment, attempt: Attempt): Promise<void> {
  const { spec, checkpoint, calls } = attempt;
  const environment = await equippedFor(own, spec);
  // After the token was taken, so that nothing is written to lanes that a cut has left behind.
  if (await waitsOutdated(environment, attempt)) return;
  const run = new PumpRun(environment, attempt);
  try {
    // The API checks a listener too, but lets one through whose servers are down.
    if (!checkpoint && (spec.kind === 'direct' || (spec.kind === 'listen' && !spec.listener.layout)))
      await checkPump(environment, spec);
    if (spec.kind === 'listen') return await runListen(environment, spec, attempt, run);
    const report = (update: Partial<PumpStatus>): void => calls.report(update);
    const [destination, resumed] = await run.openDestination(async (writing, reading) => {
      const opened = await openDestination(environment, attempt, { signal: writing, report });
      return spec.kind === 'capture' ? opened : withLookup(environment, spec, opened, { signal: reading, report });
    });
    // And after the mark was taken: a process that froze meanwhile may have made anew one that was removed.
    if (await waitsOutdated(environment, attempt)) return;
    const start =
      spec.kind === 'deliver' ? await markCut(spec.listener.layout as Layout, destination, resumed) : resumed;
    await run.pump(
      (reading) => openSource(environment, attempt, start, { signal: reading, report }),
      destination,
      start,
    );
  } catch (error) {
    if (error instanceof LaterGeneration && spec.kind !== 'capture') {
      // The store ignores a stale writer. Otherwise it has forgotten those generations, and must not use them again.
      const cause = problemOf(storeRestored('the destination knows of a later start of the listener'));
      await environment.store.startGeneration(spec.listener.id, spec.revision, cause, error.generation);
    }
    throw error;
  } finally {
    await run.close();
  }
}
