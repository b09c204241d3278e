import { setTimeout as delay } from 'node:timers/promises';
import { startPostgres } from '@millrace/local-servers';
import { openDatabase, startStandalone, type ApiClient, type Cluster } from '@millrace/testing';
import { Arena } from '../arena';
import { digits } from '../numbers';
import { percentile } from '../percentile';
import { outputOf, progress } from '../progress';
import { chosenOf, type PartOptions } from '../options';
import { DIRECT, ROUTES, hostProduct, pidsOf, type Route } from '../routes';
import { table } from '../table';
import { verdict } from '../verdict';
import { gaugesOf, type Gauge } from './gauges';
import { CHANGES_A_SECOND, SOAKED_TABLES, churn, startListeners, writeSteadily } from './soak-load';

const MINUTES = 30;
const MINUTE_MS = 60_000;
const TURNS_A_MINUTE = 3;
const FEWEST_TURNS = 4;
/** PostgreSQL's own, so that it vacuums and checkpoints as it would for a user. */
const SERVER_SETTINGS = {};

async function hostWithGauges(arena: Arena, route: Route, options: PartOptions): Promise<[ApiClient, Gauge[]]> {
  // Standalone's private store lets nobody else in.
  const given = route === DIRECT ? { MILLRACE_DATABASE_URL: arena.host(await startPostgres()).url } : undefined;
  const starter: Route = given ? { ...route, start: (_, onOutput) => startStandalone(given, { onOutput }) } : route;
  const product = await hostProduct(arena, starter, outputOf(options));
  const env: Cluster['env'] = given ?? (product as Cluster).env;
  const store = openDatabase(env.MILLRACE_DATABASE_URL as string, 'postgres');
  arena.atEnd(() => store.close());
  const pids = pidsOf(product);
  const brokers = env.MILLRACE_KAFKA_BROKERS?.split(',') ?? [];
  return [product.api, gaugesOf({ pids, brokers, store, source: arena.source, target: arena.target })];
}

/** The first quarter is the warm-up. */
function judge({ title, wobble }: Gauge, readings: readonly number[]): string[] {
  const quarter = Math.floor(readings.length / 4);
  const stretches = [readings.slice(quarter, 2 * quarter), readings.slice(-quarter)];
  const [early, late] = stretches.map((stretch) => percentile(stretch, 0.5));
  const limit = wobble && early + wobble(early);
  const target = limit === undefined ? '' : `${digits(limit)}, ${verdict(late, limit)}`;
  return [title, ...[early, late, Math.max(...readings)].map(digits), target];
}

async function soakRoute(arena: Arena, route: Route, options: PartOptions): Promise<string> {
  const [api, gauges] = await hostWithGauges(arena, route, options);
  await startListeners(arena, api);
  const minutes = MINUTES * options.scale;
  const turns = Math.max(FEWEST_TURNS, Math.round(minutes * TURNS_A_MINUTE));
  const samples: number[][] = [];
  const ended = new AbortController();
  const churnAndSample = async (): Promise<void> => {
    const started = performance.now();
    for (let turn = 1; turn <= turns && !ended.signal.aborted; turn++) {
      await churn(arena, api, turn);
      await delay(Math.max(0, started + (turn / turns) * minutes * MINUTE_MS - performance.now()));
      const sample = await Promise.all(gauges.map(async (gauge) => gauge.read()));
      samples.push(sample);
      if (turn % TURNS_A_MINUTE > 0) continue;
      const figures = gauges.map(({ title }, at) => `${title} ${digits(sample[at])}`).join(', ');
      progress(`${route.title}, soak, minute ${digits((performance.now() - started) / MINUTE_MS)}: ${figures}`);
    }
  };
  await Promise.race([writeSteadily(arena, ended.signal), churnAndSample()]).finally(() => ended.abort());
  for (const name of SOAKED_TABLES) await arena.untilEqual(name);
  const readingsOf = (at: number): number[] => samples.map((sample) => sample[at]);
  return table([
    [route.title, 'Early', 'Late', 'Most', 'Target'],
    ...gauges.map((gauge, at) => judge(gauge, readingsOf(at))),
  ]);
}

/** Both routes at once, each with servers of its own. */
export async function soak(options: PartOptions): Promise<string> {
  const routes = chosenOf(ROUTES, options);
  const runs = routes.map((route) => Arena.with((arena) => soakRoute(arena, route, options), SERVER_SETTINGS));
  await Promise.allSettled(runs);
  return [
    `soak: ${+(MINUTES * options.scale).toFixed(1)} minutes of ${digits(CHANGES_A_SECOND)} mixed changes a second, ` +
      'while listeners are made, deleted, disabled and enabled',
    (await Promise.all(runs)).join('\n\n'),
    'Early and late are the medians of the second and the last quarter. Every table ended with equal checksums.',
    "The store's figures leave out the history of the config, which keeps each change for 400 days.",
  ].join('\n');
}
