import type { JobContext } from '../jobs/job-context';
import { compareByKey } from './compare-by-key';
import { ALL_KEYS, compareChecksums, compareRows } from './compare-ranges';
import type { Suspect } from './match-rows';
import { Suspects } from './suspects';
import { TableFindings } from './table-findings';
import type { TablePair } from './table-pair';

/** Goes through a table in the quickest way that fits it. */
async function* suspectsOf(findings: TableFindings): AsyncGenerator<Suspect[]> {
  const { pair } = findings;
  try {
    if (!pair.allowed.extra) findings.noteKeyless('extra', await pair.target.countKeyless());
    if (!(await pair.sortsAlike())) {
      findings.method = 'keys';
      yield* compareByKey(findings);
    } else if (pair.copiedColumns) {
      findings.method = 'checksums';
      yield* compareChecksums(findings, pair.copiedColumns);
    } else {
      yield* compareRows(findings, ALL_KEYS);
    }
  } catch (error) {
    findings.fail(error);
  }
}

/** A table to compare: all of it, or only some rows. */
export interface Subject {
  readonly pair: TablePair;
  readonly only?: readonly Suspect[] | null;
}

export async function compareTables(
  context: JobContext,
  step: string,
  subjects: readonly Subject[],
): Promise<TableFindings[]> {
  const suspects = new Suspects(() => context.untilDelivered());
  const keeping = { kept: 0 };
  const all: TableFindings[] = [];
  let rows = 0;
  const sizes = subjects.map(({ pair, only }) => only?.length ?? pair.source.estimatedRows ?? 0);
  const estimatedRows = sizes.reduce((sum, size) => sum + size, 0) || null;
  const report = (rowsOfNext = 0): void =>
    context.progress({ step, tables: subjects.length, tablesDone: all.length, rows: rows + rowsOfNext, estimatedRows });

  for (const { pair, only } of subjects) {
    const findings = new TableFindings(pair, keeping);
    for await (const some of only ? [only] : suspectsOf(findings)) {
      context.signal.throwIfAborted();
      report(findings.rows);
      await suspects.add(findings, some);
    }
    all.push(findings);
    rows += findings.rows;
  }
  await suspects.settle();
  report();
  return all;
}
