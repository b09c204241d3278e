import { warmUpShare } from '../heats';
import type { Usage } from '../meter';
import { scaled } from '../numbers';
import { insertOrders } from '../orders';
import { inTransactions } from '../sql';
import { RACE_TARGETS } from '../targets';
import { drainBacklog } from './backlog';
import type { Load, Race } from './load';

const KEYS = 100;
const TRANSACTIONS = 100_000;
const UPDATES_EACH = 10;

export const HOT_ROWS = insertOrders(`generate_series(1, ${KEYS}) as n`);

export function hotUpdates(scale: number): { sql: string; changes: number } {
  const transactions = scaled(TRANSACTIONS, scale);
  const first = `abs(hashint8(t)::bigint) % ${KEYS / UPDATES_EACH} * ${UPDATES_EACH} + 1`;
  const body = `update orders set amount = amount + 1 where id between ${first} and ${first} + ${UPDATES_EACH - 1}`;
  return { sql: inTransactions(transactions, body), changes: transactions * UPDATES_EACH };
}

async function run(race: Race, share: number): Promise<Usage> {
  await race.arena.empty();
  await race.arena.generate(HOT_ROWS);
  await race.arena.catchUp();
  const { sql, changes } = hotUpdates(race.scale * share);
  return drainBacklog(race, sql, changes);
}

export const hotKeys: Load = {
  name: 'hot-keys',
  description: `a backlog of transactions of ${UPDATES_EACH} updates, on ${KEYS} rows`,
  targets: RACE_TARGETS.hotKeys,
  profile: 'throughput',
  warmUp: (race) => run(race, warmUpShare(race.contender)),
  measure: (race) => run(race, 1),
};
