import { waitForListener } from '@millrace/testing';
import type { Contender } from '../contenders/contender';
import { ROWS_EACH, inserts } from '../loads/inserts';
import { trialOf } from '../loads/load';
import { digits, scaled } from '../numbers';
import type { PartOptions } from '../options';
import { report } from '../report';
import { ROUTES, hostProduct, pidsOf, saveListener } from '../routes';
import { table } from '../table';
import { shareOfOwnRate } from '../targets';
import { atMost } from '../verdict';
import { secondsOf } from './seconds-of';
import { raceOverTables, type SpreadRace } from './spread-race';

const TABLES = 1_000;
const TARGET_START_SECONDS = 60;
const START_TIMEOUT_MS = 10 * 60_000;
const ONE_TABLE = { ...inserts, name: 'one-table', targets: [] };

/** One listener for a schema of many tables, which the destination has yet to make. */
export async function manyTables(options: PartOptions): Promise<string> {
  const tables = scaled(TABLES, options.scale);
  const starts = [['', 'Start s', 'Target']];
  const start: SpreadRace['start'] = async (route, { arena, onOutput, time }) => {
    const product = await hostProduct(arena, route, onOutput);
    const [{ api }, pids] = [product, pidsOf(product)];
    const contender = options.contenders.find(({ name }) => name === route.name) as Contender;
    const deleteListener = await saveListener(api, 'one', { table: 'public.orders' });
    await waitForListener(api, 'one');
    await time(trialOf(ONE_TABLE, { arena, contender, pids, scale: options.scale }));
    await deleteListener();
    await arena.untilSlotsAreGone();
    await arena.onBoth('truncate orders');

    const seconds = await secondsOf(async () => {
      await saveListener(api, 'many', { tables: ['many.*'] });
      await waitForListener(api, 'many', { timeoutMs: START_TIMEOUT_MS, intervalMs: 200 });
    });
    starts.push([route.title, seconds.toFixed(1), atMost(seconds, TARGET_START_SECONDS, ' s')]);
    return pids;
  };
  const insertTargets = shareOfOwnRate(0.7, ONE_TABLE.name);
  const results = await raceOverTables({ name: 'tables', tables, routes: ROUTES, insertTargets, start }, options);
  const heading = `tables: from saving a listener until ${digits(tables)} tables of ${ROWS_EACH} rows are made and copied`;
  return `${heading}\n${table(starts)}\n\n${report(results)}`;
}
