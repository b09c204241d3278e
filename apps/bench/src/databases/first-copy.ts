import type { Arena } from '../arena';
import type { Copier } from '../contenders/contender';
import { timeEach, type Heat, type Result } from '../heats';
import { timeFromBeginning } from '../loads/beginning';
import type { Usage } from '../meter';
import { scaled } from '../numbers';
import type { PartOptions } from '../options';
import { growOrdersTo } from '../orders';
import { RACE_TARGETS } from '../targets';

const ROWS = 1_000_000;
const PROBES = 200;

const COPY: Heat = {
  name: 'copy',
  description:
    'from saving the listener or subscription, or from the first row of Debezium, until an empty table has every row',
  targets: RACE_TARGETS.copy,
};

/** Each look costs more than the one before it, and so waits for it. The last only confirms that all rows are there. */
async function untilCopied(arena: Arena, rows: number, stopMeter: (changes: number) => Usage): Promise<Usage> {
  const probes = [...new Set(Array.from({ length: PROBES }, (_, at) => Math.ceil(((at + 1) * rows) / PROBES)))];
  await arena.untilFound('the last row', `select from orders where id = ${rows}`);
  await arena.untilFound(
    'a spread of rows',
    `select from orders where id in (${probes.join()}) having count(*) = ${probes.length}`,
  );
  return arena.until('the copy to end', async () => {
    const usage = stopMeter(rows);
    return (await arena.target.query(`select from orders having count(*) = ${rows}`)).length > 0 && usage;
  });
}

/** Times the copy of the source's rows into an empty table. */
export async function timeCopy(arena: Arena, copier: Copier, scale: number): Promise<Usage> {
  const rows = scaled(ROWS, scale);
  await growOrdersTo(arena, rows);
  await arena.target.query('truncate orders');
  await arena.source.query('vacuum analyze orders');
  await arena.onBoth('checkpoint');
  await copier.prepare?.();
  const { stopMeter, end } = await timeFromBeginning(arena, copier, 'select from orders where id = 1');
  const usage = await untilCopied(arena, rows, stopMeter);
  await arena.checkTables();
  await end();
  await arena.untilSlotsAreGone();
  return usage;
}

/** The first copy of a table that has rows, by each contender that is already running and warm. */
export function firstCopy(options: PartOptions): Promise<Result[]> {
  const contenders = options.contenders.filter((each) => 'startCopier' in each);
  return timeEach(contenders, options, async (contender, { arena, onOutput, time }) => {
    const copier = (await contender.startCopier?.(arena, onOutput)) as Copier;
    await time({ heat: COPY, measure: (scale) => timeCopy(arena, copier, scale) });
  });
}
