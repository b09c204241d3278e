import { dottedName, type JsonObject, type Problem } from '@millrace/contracts';
import { MAX_SAMPLES, VERDICTS, type TableFindings, type Verdict } from './table-findings';
import type { TablePair } from './table-pair';

export interface Outcome {
  readonly found: readonly TableFindings[];
  /** Null if no repair was asked for. */
  readonly remaining: ReadonlyMap<TablePair, TableFindings> | null;
  readonly skipped: readonly { readonly table: string; readonly why: string }[];
  readonly failed: readonly ({ readonly table: string } & Problem)[];
}

const REJECTED =
  "The row fails an expression, or the destination rejects it. See the listener's dead letters, correct the cause, and repair again.";

const WHY_IT_REMAINS: Record<Verdict, string> = {
  missing: REJECTED,
  different: REJECTED,
  extra:
    "The delete was held back or rejected. See the listener's warnings and dead letters. Rows that may not be its own are deleted only if the sync has sweep set to true.",
  unsettled: 'The row was sent again, and still changes too often to be compared.',
};

const byVerdict = (valueOf: (verdict: Verdict) => JsonObject[string]): JsonObject =>
  Object.fromEntries(VERDICTS.map((verdict) => [verdict, valueOf(verdict)]));

const sum = (tables: readonly TableFindings[], of: (table: TableFindings) => number): number =>
  tables.reduce((total, table) => total + of(table), 0);

function tally(tables: readonly TableFindings[]): JsonObject {
  const samplesOf = (verdict: Verdict): JsonObject[] =>
    tables.flatMap(({ pair, samples }) =>
      samples[verdict].map((key) => ({ table: dottedName(pair.source.shape), key: pair.show(key) })),
    );
  return {
    ...byVerdict((verdict) => sum(tables, ({ counts }) => counts[verdict])),
    samples: byVerdict((verdict) => samplesOf(verdict).slice(0, MAX_SAMPLES)),
  };
}

function repairOf(found: readonly TableFindings[], left: readonly TableFindings[]): JsonObject {
  const remains = VERDICTS.filter((verdict) => left.some(({ counts }) => counts[verdict] > 0));
  return {
    mended: Math.max(0, sum(found, ({ total }) => total) - sum(left, ({ total }) => total)),
    remaining: tally(left),
    why: [...new Set(remains.map((verdict) => WHY_IT_REMAINS[verdict]))],
  };
}

export function resultOf({ found, remaining, skipped, failed }: Outcome): JsonObject {
  const leftOf = (findings: TableFindings): TableFindings => remaining?.get(findings.pair) ?? findings;
  const problemOf = (findings: TableFindings): Problem | null => findings.problem ?? leftOf(findings).problem;
  const compared = found.filter((findings) => !problemOf(findings));
  const failures = found.flatMap((findings) => {
    const problem = problemOf(findings);
    return problem ? [{ table: dottedName(findings.pair.source.shape), ...problem }] : [];
  });
  const summary = (tables: readonly TableFindings[]): JsonObject => ({
    rows: sum(tables, ({ rows }) => rows),
    ...tally(tables),
    repair: remaining ? repairOf(tables, tables.map(leftOf)) : undefined,
  });
  return {
    equal:
      compared.length > 0 &&
      failed.length + failures.length === 0 &&
      compared.every((findings) => leftOf(findings).total === 0),
    ...summary(compared),
    tables: compared.map((findings) => ({
      table: dottedName(findings.pair.source.shape),
      destination: dottedName(findings.pair.mirror),
      method: findings.method,
      ...summary([findings]),
      leftOut: findings.pair.leftOut,
      notChecked: findings.pair.allowed,
    })),
    skipped,
    failed: [...failed, ...failures].map((failure) => ({ ...failure })),
  };
}
