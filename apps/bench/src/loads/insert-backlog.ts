import type { Arena } from '../arena';
import type { Usage } from '../meter';
import { ORDERS } from '../orders';
import { insertInTransactions } from '../sql';
import { whileBacklogPilesUp } from './backlog';
import { ROWS_EACH } from './inserts';

/** For a destination that is not a table. Piles up new orders in the WAL, and times until `received` has counted them. */
export async function drainInserts(
  arena: Arena,
  pids: readonly number[],
  transactions: number,
  received: () => number | Promise<number>,
): Promise<Usage> {
  const [before, rows] = [await received(), transactions * ROWS_EACH];
  const write = (): Promise<void> => arena.generate(insertInTransactions(ORDERS, rows, ROWS_EACH, before));
  const { stopMeter } = await whileBacklogPilesUp(arena, pids, write);
  await arena.until('the last change', async () => (await received()) >= before + rows);
  return stopMeter(rows);
}
