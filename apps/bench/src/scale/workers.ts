import { waitFor, waitForListener, type ApiClient } from '@millrace/testing';
import { Arena } from '../arena';
import { awaitLanes } from '../isolation/stage';
import { drainInserts } from '../loads/insert-backlog';
import { ROWS_EACH } from '../loads/inserts';
import { digits, scaled } from '../numbers';
import type { PartOptions } from '../options';
import { outputOf, progress } from '../progress';
import { CLUSTER, hostProduct, saveListener } from '../routes';
import { table } from '../table';
import { atLeast } from '../verdict';

const TRANSACTIONS = 40;
const WAIT_MS = 1;
const TARGET_GROWTH = 1.5;
const SIZES: Record<number, string> = { 1: 'Small', 2: 'Medium', 4: 'Large' };
/** Each doubles the one before it, but for the first, which shows how much of that is owed to the lanes. */
const STEPS = [
  { workers: 1, lanes: 4 },
  { workers: 1, lanes: 1 },
  { workers: 2, lanes: 2, isJudged: true },
  { workers: 4, lanes: 4, isJudged: true },
];

/** A check runs for every row, even where triggers are skipped. */
const SLOW_DOWN = `
  create function waits() returns boolean language sql as 'select pg_sleep(${WAIT_MS / 1000}) is not null';
  alter table orders add check (waits())`;

interface Worker {
  readonly threads: readonly { topic: string | null; partitions: readonly number[] }[];
}

function untilServedBy(api: ApiClient, count: number): Promise<unknown> {
  return waitFor(`${count} workers to serve the topic`, async () => {
    const { items } = await api.get<{ items: Worker[] }>('/v1/workers');
    const serves = ({ threads }: Worker): boolean => threads.some(({ topic }) => topic === 'slow');
    return items.filter(serves).length === count;
  });
}

/** One listener, spread by key over a topic of its own, into a table that keeps each connection waiting. */
export function moreWorkers(options: PartOptions): Promise<string> {
  const transactions = scaled(TRANSACTIONS, options.scale);
  return Arena.with(async (arena) => {
    const cluster = await hostProduct(arena, CLUSTER, outputOf(options));
    const { api, processes } = cluster;
    await arena.target.query(SLOW_DOWN);
    await api.put('/v1/topics/slow', { size: SIZES[STEPS[0].lanes] });
    await saveListener(
      api,
      'orders',
      { table: 'orders' },
      {},
      { listener: { assignedTopic: 'slow', ordering: 'key' } },
    );
    await waitForListener(api, 'orders');
    const received = async (): Promise<number> =>
      (await arena.target.query<{ rows: number }>('select count(*)::int as rows from orders'))[0].rows;

    const rows = [['Workers', 'Lanes', 'Changes/s', 'Growth', 'Target']];
    let rateBefore = NaN;
    for (const { workers, lanes, isJudged } of STEPS) {
      while (processes.filter(({ app }) => app === 'worker-manager').length < workers)
        await cluster.addReplica('worker-manager');
      await api.patch('/v1/topics/slow', { size: SIZES[lanes] });
      await awaitLanes(api, 'orders', 'slow', lanes);
      await untilServedBy(api, workers);
      await drainInserts(arena, [], 1, received);
      const { changesPerSecond: rate } = await drainInserts(arena, [], transactions, received);
      await arena.checkTables();
      progress(`workers: ${workers}, with ${lanes} lanes: ${digits(rate)}/s, tables equal`);
      const growth = rate / rateBefore;
      const judged = isJudged ? [`${growth.toFixed(2)}x`, atLeast(growth, TARGET_GROWTH, 'x')] : ['', ''];
      rows.push([...[workers, lanes, rate].map(digits), ...judged]);
      rateBefore = rate;
    }
    return [
      `workers: a backlog of ${digits(transactions * ROWS_EACH)} inserts, for each of which the destination waits ${WAIT_MS} ms`,
      table(rows),
      'Each lane has a connection, so the rate follows the lanes. One worker serves them all while it has CPU to spare.',
    ].join('\n');
  });
}
