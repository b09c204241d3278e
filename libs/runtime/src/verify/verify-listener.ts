import {
  dottedName,
  isSameTable,
  MillraceError,
  problemOf,
  type Json,
  type SourceReader,
  type SourceTables,
  type TableName,
} from '@millrace/contracts';
import type { JobContext } from '../jobs/job-context';
import { shaperOf } from '../shaper-of';
import { whyNoMirror } from './comparable';
import { compareTables } from './comparison';
import { isTableFault, withEnds } from './ends';
import { repair } from './repair';
import { resultOf } from './result';
import type { TableFindings } from './table-findings';
import { TablePair } from './table-pair';

export interface VerifyOptions {
  readonly repair: boolean;
  /** By the source's names. Default: all. */
  readonly tables?: readonly TableName[] | null;
}

function choose(all: SourceTables, names: VerifyOptions['tables']): SourceTables {
  if (!names) return all;
  const known = [...all.tables.map(({ shape }) => shape), ...all.refused];
  const unknown = names.filter((name) => !known.some((table) => isSameTable(table, name)));
  if (unknown.length > 0) {
    throw new MillraceError('TABLE_MISSING', `The listener has no table ${unknown.map(dottedName).join(', ')}.`, {
      path: 'tables',
      fix: "Name tables by the source's names, or leave out tables to verify all.",
    });
  }
  const isNamed = (table: TableName): boolean => names.some((name) => isSameTable(table, name));
  return { tables: all.tables.filter(({ shape }) => isNamed(shape)), refused: all.refused.filter(isNamed) };
}

/** Rows that were read by a shape which has since changed may differ for that reason alone. */
async function discardReshaped(source: SourceReader, found: readonly TableFindings[]): Promise<void> {
  const differing = found.filter(({ total }) => total > 0);
  if (differing.length === 0) return;
  const shapes = new Set((await source.tables()).tables.map(({ shape }) => JSON.stringify(shape)));
  for (const findings of differing.filter(({ pair }) => !shapes.has(JSON.stringify(pair.source.shape)))) {
    const message = `The definition of ${dottedName(findings.pair.source.shape)} changed while it was compared.`;
    findings.fail(new MillraceError('TABLE_CHANGED', message));
  }
}

/** Compares a listener's tables with their mirrors while both are written to, and has the listener mend what differs. */
export async function verifyListener(context: JobContext, options: VerifyOptions): Promise<Json> {
  const { environment, listener, sync } = context;
  const shaper = await shaperOf(environment, listener, sync);
  await context.untilDelivered();
  return withEnds(context, async ({ source, destination }) => {
    const { tables, refused } = choose(await source.tables(), options.tables);
    const skipped: { table: string; why: string }[] = [];
    const pairs: TablePair[] = [];
    const failed = refused.map(({ problem, ...name }) => ({
      table: dottedName(name),
      ...problem,
      message: `It is not synced. ${problem.message}`,
    }));
    for (const rows of tables) {
      const table = dottedName(rows.shape);
      try {
        const shaping = shaper.of(rows.shape);
        const why = whyNoMirror(rows.shape, shaping, sync.rules);
        if (why) {
          skipped.push({ table, why });
          continue;
        }
        await rows.requireKeyHolds?.();
        pairs.push(new TablePair(rows, shaping, await destination.table(shaping.output), sync.rules));
      } catch (error) {
        if (!isTableFault(error)) throw error;
        failed.push({ table, ...problemOf(error) });
      }
    }

    const subjects = pairs.map((pair) => ({ pair }));
    const found = await compareTables(context, 'comparing', subjects);
    await discardReshaped(source, found);
    return resultOf({ found, skipped, failed, remaining: options.repair ? await repair(context, found) : null });
  });
}
