import { waitForListener, type ApiClient } from '@millrace/testing';
import pg from 'pg';
import type { Arena } from '../arena';
import type { Contender } from '../contenders/contender';
import { timeEach, type Heat, type Trial } from '../heats';
import { drainBacklog } from '../loads/backlog';
import { ROWS_EACH, TRANSACTIONS, inserts } from '../loads/inserts';
import { trialOf, type Race } from '../loads/load';
import type { Usage } from '../meter';
import { digits, scaled } from '../numbers';
import type { PartOptions } from '../options';
import { insertOrders } from '../orders';
import { report } from '../report';
import { ROUTES, hostProduct, pidsOf, saveListener } from '../routes';
import { inTransactions } from '../sql';
import { table } from '../table';
import { shareOfOwnRate } from '../targets';
import { atMost } from '../verdict';

const TABLES = 1_000;
const TARGET_START_SECONDS = 60;
const START_TIMEOUT_MS = 10 * 60_000;

const ONE_TABLE = { ...inserts, name: 'one-table', targets: [] };
const ALL_TABLES: Heat = {
  name: 'all-tables',
  description: 'the same, but each transaction goes to the next table',
  targets: shareOfOwnRate(0.7, ONE_TABLE.name),
};

/** Runs `sql` with `{table}` replaced by each table in turn. */
const onTableOfTurn = (sql: string, tables: number): string =>
  `execute replace(${pg.escapeLiteral(sql)}, '{table}', 'many.t' || t % ${tables})`;

/** As the load `inserts`, but each transaction goes to the next table. The ids go on from the `first` transaction's. */
function spreadInserts(tables: number, first: number, transactions: number): string {
  const insert = insertOrders(`generate_series($1 + 1, $1 + ${ROWS_EACH}) as n`, '{table}');
  return inTransactions(transactions, `${onTableOfTurn(insert, tables)} using (${first} + t) * ${ROWS_EACH}`);
}

/** Makes the tables at the source, and gives the seconds until a new listener has made and copied them all. */
async function secondsToMirror(arena: Arena, api: ApiClient, tables: number): Promise<number> {
  await arena.generate('create schema many');
  await arena.generate(
    inTransactions(tables, onTableOfTurn('create table {table} (like orders including all)', tables)),
  );
  await arena.generate(spreadInserts(tables, 0, tables));
  const started = performance.now();
  // The fence goes through orders.
  await saveListener(api, 'many', { tables: ['many.*', 'public.orders'] });
  await waitForListener(api, 'many', { timeoutMs: START_TIMEOUT_MS, intervalMs: 200 });
  return (performance.now() - started) / 1000;
}

function spreadTrial(race: Race, tables: number): Trial {
  let made = tables;
  const drain = (transactions: number): Promise<Usage> => {
    const sql = spreadInserts(tables, made, transactions);
    made += transactions;
    return drainBacklog(race, sql, transactions * ROWS_EACH);
  };
  return {
    heat: ALL_TABLES,
    warmUp: () => drain(2 * tables),
    async measure(scale) {
      const usage = await drain(scaled(TRANSACTIONS, scale));
      for (let at = 0; at < tables; at++) await race.arena.checkTables(`many.t${at}`);
      return usage;
    },
  };
}

/** One listener for a schema of many tables, which the destination has yet to make. */
export async function manyTables(options: PartOptions): Promise<string> {
  const tables = scaled(TABLES, options.scale);
  const starts = [['', 'Start s', 'Target']];
  const results = await timeEach(ROUTES, options, async (route, { arena, onOutput, time }) => {
    const product = await hostProduct(arena, route, onOutput);
    const contender = options.contenders.find(({ name }) => name === route.name) as Contender;
    const race: Race = { arena, contender, pids: pidsOf(product), scale: options.scale };
    const deleteListener = await saveListener(product.api, 'one', { table: 'public.orders' });
    await waitForListener(product.api, 'one');
    await time(trialOf(ONE_TABLE, race));
    await deleteListener();
    await arena.untilSlotsAreGone();
    await arena.onBoth('truncate orders');

    const seconds = await secondsToMirror(arena, product.api, tables);
    starts.push([route.title, seconds.toFixed(1), atMost(seconds, TARGET_START_SECONDS, ' s')]);
    await time(spreadTrial(race, tables));
  });
  const heading = `tables: from saving a listener until ${digits(tables)} tables of ${ROWS_EACH} rows are made and copied`;
  return `${heading}\n${table(starts)}\n\n${report(results)}`;
}
