import { warmUpShare } from '../heats';
import type { Usage } from '../meter';
import { scaled } from '../numbers';
import { ORDERS } from '../orders';
import { insertInTransactions } from '../sql';
import { RACE_TARGETS } from '../targets';
import { drainBacklog } from './backlog';
import type { Load, Race } from './load';

const TRANSACTIONS = 10_000;
export const ROWS_EACH = 100;

async function run(race: Race, share: number): Promise<Usage> {
  await race.arena.empty();
  const rows = scaled(TRANSACTIONS, race.scale * share) * ROWS_EACH;
  return drainBacklog(race, insertInTransactions(ORDERS, rows, ROWS_EACH), rows);
}

export const inserts: Load = {
  name: 'inserts',
  description: `a backlog of inserts, in transactions of ${ROWS_EACH}`,
  targets: RACE_TARGETS.inserts,
  profile: 'throughput',
  warmUp: (race) => run(race, warmUpShare(race.contender)),
  measure: (race) => run(race, 1),
};
