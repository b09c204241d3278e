import type { Usage } from '../meter';
import { inTransactions, insertOrders } from '../orders';
import { drainBacklog } from './backlog';
import { digits, scaled, type Load, type Race } from './load';

const TRANSACTIONS = 100_000;
const CHANGES_EACH = 10;
const REFILL_ROWS_EACH = 1_000;
/** Multiplying by a prime larger than any table visits each of its tens once, in a scattered order. */
const SCATTER = 2_147_483_647;

/** Brings the table back to the ids from 1 to `rows`, through the contender. */
async function refill({ arena }: Race, rows: number): Promise<void> {
  await arena.generate(`delete from orders where id > ${rows}`);
  const [first, last] = [`t * ${REFILL_ROWS_EACH} + 1`, `least((t + 1) * ${REFILL_ROWS_EACH}, ${rows})`];
  const missing = `(select generate_series(${first}, ${last})
                    except select id from orders where id between ${first} and ${last} order by 1) as missing (n)`;
  await arena.generate(inTransactions(Math.ceil(rows / REFILL_ROWS_EACH), insertOrders(missing)));
  await arena.catchUp();
}

/** Deletes take the ids that end in 0, and updates six others at random, so that every statement finds its rows. */
export function mixedChanges(transactions: number, tens: number, table = 'orders'): string {
  const updated = [0, 1, 2, 3, 4, 5].map(
    (k) => `abs(hashint8(t * 6 + ${k})::bigint) % ${tens} * 10 + (t + ${k}) % 9 + 1`,
  );
  const body = `
    update ${table} set status = 'changed', amount = amount + 1 where id in (${updated.join(', ')});
    ${insertOrders(`generate_series(${tens * 10} + t * 3 + 1, ${tens * 10} + t * 3 + 3) as n`, table)};
    delete from ${table} where id = (t * ${SCATTER} % ${tens} + 1) * 10`;
  return inTransactions(transactions, body);
}

async function run(race: Race, transactions: number): Promise<Usage> {
  const tens = scaled(TRANSACTIONS, race.scale);
  await refill(race, tens * 10);
  return drainBacklog(race, mixedChanges(transactions, tens), transactions * CHANGES_EACH);
}

export const mix: Load = {
  name: 'mix',
  profile: 'throughput',
  describe: (scale) =>
    `a backlog of ${digits(scaled(TRANSACTIONS, scale))} transactions of 6 updates, 3 inserts and 1 delete, ` +
    `on ${digits(scaled(TRANSACTIONS, scale) * 10)} rows`,
  warmUp: (race) => run(race, scaled(TRANSACTIONS / 2, race.scale)),
  measure: (race) => run(race, scaled(TRANSACTIONS, race.scale)),
};
