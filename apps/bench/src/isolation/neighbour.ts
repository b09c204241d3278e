import { setTimeout as delay } from 'node:timers/promises';
import { startPostgres } from '@millrace/local-servers';
import { createDatabase, mirrorTables } from '@millrace/testing';
import { Arena } from '../arena';
import { whileBacklogPilesUp } from '../loads/backlog';
import { ROWS_EACH } from '../loads/inserts';
import { digits, scaled } from '../numbers';
import type { RaceOptions } from '../options';
import { ORDERS } from '../orders';
import { percentile } from '../percentile';
import { progress } from '../progress';
import { insertInTransactions } from '../sql';
import { table } from '../table';
import { atMost } from '../verdict';
import { hostCluster, moveToSmallTopic } from './stage';
import { SteadySync } from './steady-sync';

const FLOOD_TRANSACTIONS = 20_000;
const RATE = 100;
const TARGET_P99_MS = 50;
const WARM_UP_RATE = 1_000;
const WARM_UP_MS = 8_000;
const QUIET_MS = 5_000;

interface Run {
  readonly delays: readonly number[];
  readonly floodRowsPerSecond?: number;
}

/** Piles up a backlog in the arena's source, lets it go, and times `sync` until the target has all of it. */
async function flood(arena: Arena, sync: SteadySync, transactions: number): Promise<Run> {
  await arena.empty();
  const rows = transactions * ROWS_EACH;
  const { stopMeter, result: arrival } = await whileBacklogPilesUp(arena, [], async () => {
    await arena.generate(insertInTransactions(ORDERS, rows, ROWS_EACH));
    return arena.fence();
  });
  const usage = arrival().then(() => stopMeter(rows));
  const delays = await sync.delaysDuring(usage, RATE);
  await arena.checkTables();
  return { delays, floodRowsPerSecond: (await usage).changesPerSecond };
}

function rowOf(title: string, { delays, floodRowsPerSecond }: Run, targetMs?: number): string[] {
  const [p50, p99, max] = [0.5, 0.99, 1].map((fraction) => percentile(delays, fraction));
  progress(`neighbour, ${title}: p99 ${p99.toFixed(1)} ms, tables equal`);
  return [
    title,
    digits(delays.length),
    ...[p50, p99, max].map((ms) => ms.toFixed(1)),
    floodRowsPerSecond ? digits(floodRowsPerSecond) : '',
    targetMs ? atMost(p99, targetMs, ' ms') : '',
  ];
}

/** The latency of a small sync while another listener floods the default topic. */
export function noisyNeighbour(options: RaceOptions): Promise<string> {
  const transactions = scaled(FLOOD_TRANSACTIONS, options.scale);
  const warmUp = (sync: SteadySync): Promise<unknown> =>
    sync.delaysDuring(delay(scaled(WARM_UP_MS, options.scale)), WARM_UP_RATE);

  return Arena.with(async (arena) => {
    const { source, target } = arena;
    const server = arena.host(await startPostgres({ settings: { track_commit_timestamp: 'on' } }));
    const elsewhere = await createDatabase(server.url, { name: 'elsewhere' });
    arena.atEnd(() => elsewhere.close());
    const { api, processes } = await hostCluster(arena, options);
    for (const { app, exited } of processes) arena.dependOn(app, exited);
    await mirrorTables(api, { source, target, tables: { orders: 'public.orders' } });
    const apart = await SteadySync.start(api, 'payments', elsewhere, target);

    progress('neighbour: warming up');
    await flood(arena, apart, scaled(transactions, 0.15));
    await warmUp(apart);
    // First, since a user-defined topic lowers the default topic's priority for as long as the apps run.
    const onDefault = rowOf('Default topic', await flood(arena, apart, transactions));

    await moveToSmallTopic(api, apart.name, 'reserved');
    await warmUp(apart);
    const delays = await apart.delaysDuring(delay(scaled(QUIET_MS, options.scale)), RATE);
    const quiet = rowOf('Small topic, no flood', { delays });
    const onSmall = rowOf('Small topic', await flood(arena, apart, transactions), TARGET_P99_MS);

    const beside = await SteadySync.start(api, 'refunds', source, target);
    await moveToSmallTopic(api, beside.name, 'reserved');
    await warmUp(beside);
    const oneLog = rowOf("Small topic, in the flood's database", await flood(arena, beside, transactions));

    return [
      `neighbour: source commit to destination row, at ${RATE} transactions a second, while a backlog of`,
      `${digits(transactions * ROWS_EACH)} rows from another database floods the default topic`,
      table([
        ['', 'Transactions', 'p50 ms', 'p99 ms', 'Max ms', 'Flood rows/s', 'p99 target'],
        quiet,
        onSmall,
        onDefault,
        oneLog,
      ]),
      'Tables of one database share its log, so there a change waits until the backlog before it has been read.',
    ].join('\n');
  });
}
