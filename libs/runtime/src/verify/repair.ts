import { parentsFirst, tableNameOf, type CopyRequest, type Key } from '@millrace/contracts';
import type { JobContext } from '../jobs/job-context';
import { compareTables } from './comparison';
import type { Difference } from './examine';
import type { TableFindings } from './table-findings';

/** An extra row may hold a unique value that a missing row needs, so a second attempt can do what the first could not. */
const MAX_ATTEMPTS = 2;

const sourceKeysOf = (differences: readonly Difference[]): Key[] =>
  differences.flatMap(({ sourceKey, unfit }) => (sourceKey && !unfit ? [sourceKey] : []));

/** Whether the source can be asked for each row by its key. */
async function isMendedByKey({ pair, differences }: TableFindings): Promise<boolean> {
  if (!differences?.every(({ sourceKey }) => sourceKey)) return false;
  return (await pair.source.accepts?.(sourceKeysOf(differences))) ?? true;
}

/** Rows come parents first, and go children first, so that the destination's foreign keys hold throughout. */
async function requestsFor(tables: readonly TableFindings[]): Promise<CopyRequest[]> {
  const byId = new Map(tables.map((findings) => [findings.pair.mirror.id, findings]));
  const parentsOf = ({ pair }: TableFindings): TableFindings[] =>
    pair.mirror.parents.flatMap((id) => byId.get(id) ?? []);
  const referredTo = new Set(tables.flatMap(parentsOf));
  const whole = new Set<TableFindings>();
  const [first, writes, last]: CopyRequest[][] = [[], [], []];
  for (const findings of parentsFirst(new Set(tables), parentsOf).reverse()) {
    const table = tableNameOf(findings.pair.source.shape);
    if (whole.has(findings) || !(await isMendedByKey(findings))) {
      // A listener copies whole tables before any keys.
      for (const parent of parentsOf(findings)) whole.add(parent);
      writes.unshift({ kind: 'tables', tables: [table] });
      continue;
    }
    const byKey = (extra: boolean): CopyRequest[] => {
      const keys = sourceKeysOf((findings.differences ?? []).filter(({ kind }) => (kind === 'extra') === extra));
      return keys.length > 0 ? [{ kind: 'keys', table, keys }] : [];
    };
    writes.unshift(...byKey(false));
    (referredTo.has(findings) ? last : first).push(...byKey(true));
  }
  return [...first, ...writes, ...last];
}

/** Has the listener send the rows again, and gives what then still differs in each table that it tried to mend. */
export async function repair(
  context: JobContext,
  found: readonly TableFindings[],
): Promise<Map<TableFindings['pair'], TableFindings>> {
  const remaining = new Map<TableFindings['pair'], TableFindings>();
  let damaged = found.filter(({ total, unfit, problem }) => total > unfit && !problem);
  for (let attempt = 1; attempt <= MAX_ATTEMPTS && damaged.length > 0; attempt++) {
    const before = damaged;
    context.progress({ step: 'repairing', tables: before.length });
    await context.copy(await requestsFor(before));
    const subjects = before.map(({ pair, differences }) => ({ pair, only: differences }));
    const after = await compareTables(context, 'checking the repair', subjects);
    for (const findings of after) remaining.set(findings.pair, findings);
    damaged = after.filter(
      ({ counts, unfit, problem }, at) =>
        !problem && counts.extra < before[at].counts.extra && counts.missing + counts.different > unfit,
    );
  }
  return remaining;
}
