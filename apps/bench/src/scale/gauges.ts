import { readFileSync, readdirSync, readlinkSync } from 'node:fs';
import type { Database } from '@millrace/testing';

/** Something that a running product holds, and that must not grow. */
export interface Gauge {
  readonly title: string;
  /** By how much it may differ between two stretches of a flat run. Left out, it is shown and not judged. */
  readonly wobble?: (early: number) => number;
  read(): number | Promise<number>;
}

export interface Install {
  readonly pids: readonly number[];
  readonly brokers: readonly string[];
  readonly source: Database;
  readonly target: Database;
  readonly store: Database;
}

/** It keeps a row for each change of config, for 400 days. */
const HISTORY = 'millrace_store.changes';

const sum = (figures: readonly number[]): number => figures.reduce((total, figure) => total + figure, 0);

const statusField = (pid: number, field: string): number =>
  Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]);

function handlesOf(pid: number): string[] {
  return readdirSync(`/proc/${pid}/fd`).flatMap((handle) => {
    try {
      return readlinkSync(`/proc/${pid}/fd/${handle}`);
    } catch {
      // It has just been closed.
      return [];
    }
  });
}

function connectionsTo(addresses: readonly string[], pids: readonly number[]): number {
  const ports = addresses.map((address) => Number(address.split(':').at(-1)));
  const handles = new Set(pids.flatMap(handlesOf));
  return readFileSync('/proc/net/tcp', 'utf8')
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter((fields) => handles.has(`socket:[${fields[9]}]`) && ports.includes(parseInt(fields[2].split(':')[1], 16)))
    .length;
}

async function rowsOf(database: Database, table: string): Promise<number> {
  return (await database.query<{ rows: number }>(`select count(*)::int as rows from ${table}`))[0].rows;
}

function tableGauges(title: string, database: Database, schema: string): Gauge[] {
  const tables = (): Promise<{ name: string; bytes: number }[]> =>
    database.query(
      `select oid::regclass::text as name, pg_total_relation_size(oid)::float8 as bytes from pg_class
       where relnamespace = $1::regnamespace and relkind = 'r' and oid::regclass::text <> $2`,
      [schema, HISTORY],
    );
  return [
    {
      title: `${title} rows`,
      wobble: () => 3,
      read: async () => sum(await Promise.all((await tables()).map(({ name }) => rowsOf(database, name)))),
    },
    {
      title: `${title} kB`,
      // Old versions of rows pile up between two vacuums.
      wobble: (early) => Math.max(early * 0.2, 64),
      read: async () => sum((await tables()).map(({ bytes }) => bytes)) / 1024,
    },
  ];
}

export function gaugesOf({ pids, brokers, source, target, store }: Install): Gauge[] {
  const total = (field: string): number => sum(pids.map((pid) => statusField(pid, field)));
  const servers = [source, target, store].map(({ url }) => new URL(url).host);
  return [
    { title: 'Resident MB', wobble: (early) => early * 0.05, read: () => total('VmRSS') / 1024 },
    { title: 'Database connections', wobble: () => 3, read: () => connectionsTo(servers, pids) },
    { title: 'Kafka connections', wobble: () => 3, read: () => connectionsTo(brokers, pids) },
    { title: 'File handles', wobble: () => 6, read: () => pids.flatMap(handlesOf).length },
    { title: 'Threads', wobble: () => 1, read: () => total('Threads') },
    { title: 'Slots', wobble: () => 0, read: () => rowsOf(source, 'pg_replication_slots') },
    ...tableGauges('Store', store, 'millrace_store'),
    ...tableGauges('Destination', target, 'millrace'),
    { title: 'Config history rows', read: () => rowsOf(store, HISTORY) },
  ];
}
