import type { Arena } from '../arena';
import type { Usage } from '../meter';
import { inTransactions, insertOrders } from '../orders';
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
  const ids = `generate_series(${before} + t * ${ROWS_EACH} + 1, ${before} + (t + 1) * ${ROWS_EACH}) as n`;
  const write = (): Promise<void> => arena.generate(inTransactions(transactions, insertOrders(ids)));
  const { stopMeter } = await whileBacklogPilesUp(arena, pids, write);
  await arena.until('the last change', async () => (await received()) >= before + rows);
  return stopMeter(rows);
}
