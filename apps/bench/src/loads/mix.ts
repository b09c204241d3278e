import { warmUpShare } from '../heats';
import type { Usage } from '../meter';
import { scaled } from '../numbers';
import { insertOrders } from '../orders';
import { inTransactions } from '../sql';
import { RACE_TARGETS } from '../targets';
import { drainBacklog } from './backlog';
import type { Load, Race } from './load';

const TRANSACTIONS = 100_000;
export const CHANGES_EACH = 10;
const REFILL_ROWS_EACH = 1_000;
/** Multiplying by a prime larger than any table visits each of its tens once, in a scattered order. */
const SCATTER = 2_147_483_647;

/** Brings the table back to ten ids for each transaction, through the contender. */
export async function refill({ arena, scale }: Race): Promise<void> {
  const rows = scaled(TRANSACTIONS, scale) * 10;
  await arena.generate(`delete from orders where id > ${rows}`);
  const [first, last] = [`t * ${REFILL_ROWS_EACH} + 1`, `least((t + 1) * ${REFILL_ROWS_EACH}, ${rows})`];
  const missing = `(select generate_series(${first}, ${last})
                    except select id from orders where id between ${first} and ${last} order by 1) as missing (n)`;
  await arena.generate(inTransactions(Math.ceil(rows / REFILL_ROWS_EACH), insertOrders(missing)));
  await arena.catchUp();
}

/** Deletes take the ids that end in 0, and updates six others at random, so that every statement finds its rows. */
export function mixedTransaction(tens: number, table: string): string {
  const updated = [0, 1, 2, 3, 4, 5].map(
    (k) => `abs(hashint8(t * 6 + ${k})::bigint) % ${tens} * 10 + (t + ${k}) % 9 + 1`,
  );
  return `
    update ${table} set status = 'changed', amount = amount + 1 where id in (${updated.join(', ')});
    ${insertOrders(`generate_series(${tens * 10} + t * 3 + 1, ${tens * 10} + t * 3 + 3) as n`, table)};
    delete from ${table} where id = (t * ${SCATTER} % ${tens} + 1) * 10`;
}

export const mixedChanges = (transactions: number, tens: number, table = 'orders'): string =>
  inTransactions(transactions, mixedTransaction(tens, table));

/** Times a share of the backlog, on a table that was refilled. */
export function drainMix(race: Race, share: number): Promise<Usage> {
  const [transactions, tens] = [share, 1].map((part) => scaled(TRANSACTIONS, race.scale * part));
  return drainBacklog(race, mixedChanges(transactions, tens), transactions * CHANGES_EACH);
}

async function run(race: Race, share: number): Promise<Usage> {
  await refill(race);
  return drainMix(race, share);
}

export const mix: Load = {
  name: 'mix',
  description: 'a backlog of transactions of 6 updates, 3 inserts and 1 delete, on as many rows as it has changes',
  targets: RACE_TARGETS.mix,
  profile: 'throughput',
  warmUp: (race) => run(race, warmUpShare(race.contender)),
  measure: (race) => run(race, 1),
};
