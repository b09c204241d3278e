import type { Preview, PreviewedTable, RowValues } from '@millrace/api-client';
import {
  dottedName,
  MillraceError,
  ProblemList,
  actionOf,
  describeProblem,
  findConnector,
  problemOf,
  type Change,
  type KeyedRows,
  type Row,
  type SourceReader,
  type Topology,
} from '@millrace/contracts';
import type { TableShaper } from '@millrace/transforms';
import { readValues } from '@millrace/values';
import { shapeTables, type ListenerToCheck, type SourceToCheck, type TableFindings } from './check-listener';
import { rehearse } from './dry-run';
import { explainTable } from './explain-listener';
import type { PumpEnvironment } from './runtime-options';
import { shaperOf } from './shaper-of';

const MAX_TABLES = 5;
const MAX_SCANNED = 5_000;
const MAX_SHOWN = 10;
const MAX_SHOWN_BYTES = 256 * 1024;

type Sample = Pick<PreviewedTable, 'rows' | 'scanned' | 'note'>;

const unread = (note: string): Sample => ({ rows: null, scanned: 0, note });
const NOT_ASKED_FOR = unread('Ask for this table to see its rows.');
const UNLISTED = unread('This source cannot list its rows. The tail shows them once the listener runs.');
const OF_EVENTS = unread('Its filter selects events, so no row that exists now is sent.');

async function* pagesOf(table: KeyedRows): AsyncGenerator<readonly Row[]> {
  if (table.sample) yield await table.sample(MAX_SCANNED);
  else yield* table.scan();
}

async function sampleOf(table: KeyedRows, shaper: TableShaper): Promise<Sample> {
  if (shaper.filter?.kind === 'event') return OF_EVENTS;
  const transaction = { position: '0', id: '0', committedAtMicros: Date.now() * 1000 };
  const copy: Change = { op: 'copy', table: table.shape, transaction, index: 1, before: null, after: null };
  const { columns } = shaper.output;
  const rows: RowValues[] = [];
  let [scanned, bytes] = [0, 0];
  let note = shaper.config.lookup ? 'No lookup was made, so its columns are NULL here.' : null;
  for await (const page of pagesOf(table)) {
    for (const after of page) {
      scanned++;
      try {
        const row = shaper.foresee({ ...copy, after });
        if (row) rows.push(Object.fromEntries(readValues(row).map((value, at) => [columns[at].name, value])));
        bytes += row?.length ?? 0;
      } catch (error) {
        if (actionOf(error) !== 'dead-letter') throw error;
        note = `A row would be set aside: ${describeProblem(problemOf(error))}`;
      }
      if (rows.length === MAX_SHOWN || bytes > MAX_SHOWN_BYTES || scanned === MAX_SCANNED)
        return { rows, scanned, note };
    }
  }
  return { rows, scanned, note };
}

async function samplesOf(
  environment: PumpEnvironment,
  { listener, sync, sourceConnection }: SourceToCheck,
  names: readonly string[],
  signal: AbortSignal,
): Promise<Sample[]> {
  const { openReader } = findConnector(environment.connectors.sources, listener.sourceType);
  if (!openReader) return names.map(() => UNLISTED);
  let reader: SourceReader | undefined;
  try {
    reader = await openReader(sourceConnection, listener.topic, signal, sync.rules);
    const [{ tables }, shaper] = [await reader.tables(), await shaperOf(environment, listener, sync)];
    const samples: Sample[] = [];
    for (const name of names) {
      const table = tables.find(({ shape }) => dottedName(shape) === name);
      samples.push(table ? await sampleOf(table, shaper.of(table.shape)) : unread('The table has just gone.'));
    }
    return samples;
  } catch (error) {
    if (!(error instanceof MillraceError)) throw error;
    const listsNoRows = !reader && error.code === 'INVALID_CONFIG';
    return names.map(() => (listsNoRows ? UNLISTED : unread(describeProblem(error))));
  } finally {
    reader?.close();
  }
}

interface Sampling {
  readonly table?: string;
  readonly signal: AbortSignal;
}

/** A dry run, with a few of the source's rows as the destination would get them. Changes nothing. */
export async function previewListener(
  environment: PumpEnvironment,
  toCheck: ListenerToCheck,
  { topology, ...sampling }: Sampling & { topology: Topology },
): Promise<Preview> {
  const { findings, dryRun } = await rehearse(environment, toCheck, topology);
  return { ...dryRun, tables: findings ? await withSamples(environment, toCheck, findings, sampling) : [] };
}

/** Of a listener with no destination yet. Throws all that is wrong at its source. */
export async function previewSource(
  environment: PumpEnvironment,
  source: SourceToCheck,
  sampling: Sampling,
): Promise<Preview> {
  const problems = new ProblemList();
  const shaped = await shapeTables(environment, source, problems);
  problems.throwIfAny();
  const findings = shaped.map((facts) => ({
    ...facts,
    apply: { strategy: 'none', why: 'There is no sync.', sql: [], acrossRows: null },
  }));
  const tables = await withSamples(environment, source, findings, sampling);
  return { slots: [], sourceSql: [], destinationSql: [], problem: null, tables };
}

async function withSamples(
  environment: PumpEnvironment,
  toCheck: SourceToCheck,
  findings: readonly TableFindings[],
  { table, signal }: Sampling,
): Promise<PreviewedTable[]> {
  const all = findings.map(({ input }) => dottedName(input));
  if (table !== undefined && !all.includes(table)) {
    const fix = `Give one such as ${all[0]}, or leave it out.`;
    throw new MillraceError('TABLE_MISSING', "table is none of the listener's tables.", { path: 'table', fix });
  }
  const names = table === undefined ? all.slice(0, MAX_TABLES) : [table];
  const samples = await samplesOf(environment, toCheck, names, signal);
  return findings.map((found, at) => ({
    ...explainTable(found),
    ...(samples[names.indexOf(all[at])] ?? NOT_ASKED_FOR),
  }));
}
