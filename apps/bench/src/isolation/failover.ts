import { setTimeout as delay } from 'node:timers/promises';
import { waitFor, type ApiClient, type AppProcess } from '@millrace/testing';
import { Arena } from '../arena';
import { digits, scaled } from '../numbers';
import type { RaceOptions } from '../options';
import { progress } from '../progress';
import { table } from '../table';
import { atMost } from '../verdict';
import { awaitLanes, hostCluster, lanesOf, moveToSmallTopic } from './stage';
import { STEADY_LOAD, longestWaits, startSteadySyncs } from './steady-load';
import type { SteadySync } from './steady-sync';

const WARM_UP_RATE = 100;
const WARM_UP_MS = 8_000;
/** A longer wait counts as a pause. */
const PAUSE_MS = 250;

interface Worker {
  readonly id: string;
  readonly threads: readonly { id: string; topic: string | null; partitions: readonly number[] }[];
}

interface Event {
  readonly title: string;
  readonly targetMs?: number;
  /** A change of config is timed from its request, and any other event by the longest wait of a sync that it moves. */
  readonly isOfConfig?: boolean;
  happen(): Promise<unknown>;
}

const workersOf = async (api: ApiClient): Promise<Worker[]> =>
  (await api.get<{ items: Worker[] }>('/v1/workers')).items;

/** For each sync, its topic and the threads that serve its partitions. */
async function placesOf(api: ApiClient, syncs: readonly SteadySync[]): Promise<string[]> {
  const workers = await workersOf(api);
  const lanes = await Promise.all(syncs.map(({ name }) => lanesOf(api, name)));
  return lanes.map(({ topic, partitions }) => {
    const serving = workers.flatMap(({ id, threads }) =>
      threads
        .filter((thread) => thread.topic === topic && thread.partitions.some((one) => partitions.includes(one)))
        .map((thread) => [id, thread.id]),
    );
    return JSON.stringify([topic, partitions, serving]);
  });
}

async function busiest(workers: readonly AppProcess[]): Promise<AppProcess> {
  const pumps = await Promise.all(
    workers.map(async ({ url }) => {
      const metrics = await (await fetch(`${url}/metrics`)).text();
      return metrics.match(/^millrace_pump_state.*state="Running".* 1$/gm)?.length ?? 0;
    }),
  );
  return workers[pumps.indexOf(Math.max(...pumps))];
}

async function measure(api: ApiClient, syncs: readonly SteadySync[], event: Event): Promise<string[]> {
  progress(`failover: ${event.title}`);
  const before = await placesOf(api, syncs);
  const started = performance.now();
  const tookMs = event.happen().then(() => performance.now() - started);
  const longest = await longestWaits(syncs, tookMs);
  const after = await placesOf(api, syncs);
  const moved = longest.filter((_, index) => before[index] !== after[index]);
  const stayed = longest.filter((_, index) => before[index] === after[index]);

  const { title, targetMs, isOfConfig } = event;
  if (targetMs && moved.length === 0) throw new Error(`No sync moved when this happened: ${title}`);
  const ms = isOfConfig ? await tookMs : Math.max(...moved);
  const pauseMs = Math.max(...stayed);
  return [
    title,
    String(moved.length),
    moved.length > 0 ? digits(ms) : '',
    targetMs ? atMost(ms, targetMs) : '',
    String(stayed.length),
    ...(stayed.length > 0 ? [digits(pauseMs), atMost(pauseMs, PAUSE_MS)] : ['', '']),
  ];
}

function eventsOf(api: ApiClient, workers: readonly AppProcess[], syncs: readonly SteadySync[]): Event[] {
  const [mover] = syncs;
  let gone: AppProcess;
  const settle = async (count: number): Promise<void> => {
    await waitFor(`${count} workers to be listed`, async () => (await workersOf(api)).length === count);
    await Promise.all(syncs.map((sync) => sync.roundTrip()));
  };
  const end = (signal: NodeJS.Signals) => async (): Promise<void> => {
    gone = await busiest(workers);
    gone.kill(signal);
    await gone.exited;
    await settle(1);
  };
  const join = { title: 'A worker joins', happen: () => gone.restart().then(() => settle(2)) };
  const reconfigure = (title: string, change: () => Promise<unknown>): Event => ({
    title,
    targetMs: 5_000,
    isOfConfig: true,
    happen: () => change().then(() => mover.roundTrip()),
  });
  return [
    { title: 'Nothing happens', happen: () => settle(2) },
    { title: 'A worker gets kill -9', targetMs: 15_000, happen: end('SIGKILL') },
    join,
    { title: 'A worker stops cleanly', targetMs: 2_000, happen: end('SIGTERM') },
    join,
    reconfigure('A listener moves to a new topic', () => moveToSmallTopic(api, mover.name, 'growing')),
    reconfigure('Its topic grows from Small to Large', async () => {
      await api.patch('/v1/topics/growing', { size: 'Large' });
      await awaitLanes(api, mover.name, 'growing', 4);
    }),
  ];
}

/** How long syncs wait when a worker ends or the config changes, and whether the other syncs notice. */
export function failover(options: RaceOptions): Promise<string> {
  return Arena.with(async (arena) => {
    const cluster = await hostCluster(arena, options);
    const { api } = cluster;
    const workers = [cluster.apps['worker-manager'], await cluster.addReplica('worker-manager')];
    const syncs = await startSteadySyncs(arena, api);

    progress('failover: warming up');
    const warm = delay(scaled(WARM_UP_MS, options.scale));
    await Promise.all(syncs.map((sync) => sync.delaysDuring(warm, WARM_UP_RATE)));
    const rows = [['', 'Syncs moved', 'Took ms', 'Target', 'Syncs unmoved', 'Longest wait ms', 'Target']];
    for (const event of eventsOf(api, workers, syncs)) rows.push(await measure(api, syncs, event));

    return [
      `failover: 2 workers and ${STEADY_LOAD}`,
      table(rows),
      '"Took" is the longest time from source commit to destination row in a sync that moved. For a change of config it',
      'runs from the request until a row has arrived by the new partitions. An unmoved sync kept its thread.',
    ].join('\n');
  });
}
