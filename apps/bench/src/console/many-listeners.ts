import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { MillraceClient } from '@millrace/api-client';
import { cpuSeconds, peakResidentBytes, type Product } from '@millrace/testing';
import { Arena } from '../arena';
import { digits, scaled } from '../numbers';
import type { PartOptions } from '../options';
import { outputOf, progress } from '../progress';
import { CLUSTER, hostProduct } from '../routes';
import { listenerForEach } from '../scale/listener-for-each';
import { inTransactions } from '../sql';
import { table } from '../table';
import { atMost } from '../verdict';
import { medianMs, millrace, overviewMs } from './timings';

const LISTENERS = 1_000;
const POLL_MS = 2_000;
const IDLE_SECONDS = 20;
const CONNECTIONS = `select count(*)::int as count from pg_stat_activity where application_name like 'millrace%'`;

const connectionsTo = (arena: Arena): Promise<number[]> =>
  Promise.all(
    [arena.source, arena.target].map(async (side) => (await side.query<{ count: number }>(CONNECTIONS))[0].count),
  );

/** Gives the seconds until each listener has written so many rows, and the most connections meanwhile. */
async function untilWritten(arena: Arena, client: MillraceClient, rows: number): Promise<string> {
  const started = performance.now();
  let most = [0, 0];
  const haveAll = async (): Promise<boolean> => {
    most = (await connectionsTo(arena)).map((count, side) => Math.max(count, most[side]));
    const behind = (await client.listeners.all()).filter(({ state, changes }) => state !== 'Running' || changes < rows);
    if (behind.length > 0) throw new Error(`${behind.length} are behind: ${behind[0].message}`);
    return true;
  };
  await arena.until(`every listener to write row ${rows}`, haveAll, POLL_MS);
  return `${((performance.now() - started) / 1000).toFixed(0)} s, with up to ${most.join(' and ')} connections`;
}

async function atRest(arena: Arena, { processes }: Product, seconds: number): Promise<string> {
  const used = (): number => processes.reduce((sum, { pid }) => sum + cpuSeconds(pid), 0);
  const before = used();
  await delay(seconds * 1000);
  const percent = ((used() - before) / seconds) * 100;
  const megabytes = processes.reduce((sum, { pid }) => sum + peakResidentBytes(pid), 0) / 1024 ** 2;
  return `${percent.toFixed(0)}% of a core, and ${(await connectionsTo(arena)).join(' and ')} connections; peak memory ${digits(megabytes)} MB`;
}

/** The console, the CLI and the API, beside a cluster with a listener and a sync for each of many tables. */
export function manyListeners(options: PartOptions): Promise<string> {
  const count = scaled(LISTENERS, options.scale);
  const onEachTable = (sql: string): string =>
    inTransactions(count, `execute format('${sql}', 'many.t' || t % ${count})`);
  return Arena.with(async (arena) => {
    const product = await hostProduct(arena, CLUSTER, outputOf(options));
    const client = product.api.typed;
    const folder = await mkdtemp(join(tmpdir(), 'millrace-bench-'));
    arena.atEnd(() => rm(folder, { recursive: true }));
    const file = join(folder, 'millrace.json');
    await writeFile(file, JSON.stringify(listenerForEach(Array.from({ length: count }, (_, at) => `t${at}`)), null, 2));
    await arena.generate('create schema many');
    await arena.generate(onEachTable('create table %1$s (id int primary key); insert into %1$s values (1)'));

    progress(`console: applying ${digits(count)} listeners`);
    const apply = (): Promise<unknown> => millrace(product, 'apply', '--yes', '-f', file);
    const firstApplyMs = await medianMs(1, apply);
    progress(`console: applied in ${digits(firstApplyMs)} ms`);
    const start = await untilWritten(arena, client, 1);
    progress(`console: started in ${start}`);
    await arena.generate(onEachTable('insert into %s values (2)'));
    const burst = await untilWritten(arena, client, 2);
    progress(`console: a row into every table took ${burst}`);
    const idle = await atRest(arena, product, scaled(IDLE_SECONDS, options.scale));

    progress(`console: at rest, ${idle}`);
    const timings = [
      ['A list call', await medianMs(9, () => client.listeners.list({ limit: LISTENERS })), 200],
      ['The overview, drawn', await overviewMs(arena, client, count), 1000],
      ['apply, unchanged', await medianMs(3, apply), 2000],
      ['millrace --help', await medianMs(5, () => millrace(product, '--help')), 300],
    ] as const;
    return [
      `console: ${digits(count)} enabled listeners in a cluster, each with a table and a sync of its own`,
      table([
        ['', 'Median ms', 'Target'],
        ...timings.map(([what, ms, target]) => [what, digits(ms), atMost(ms, target, ' ms')]),
      ]),
      `The first apply: ${(firstApplyMs / 1000).toFixed(0)} s. From then until all have copied: ${start}.`,
      `One new row in every table: ${burst}.`,
      `At rest, the four apps: ${idle}.`,
      'Connections are to the source and to the destination.',
    ].join('\n');
  });
}
