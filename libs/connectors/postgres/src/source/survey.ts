import { ProblemList, describeProblem, type SourceContext } from '@millrace/contracts';
import type { Session } from '@millrace/postgres-client';
import { digestOf } from '@millrace/values';
import { guardTables } from './guarded-tables';
import type { Ledger } from './ledger';
import { findListenerTables, type Refusal } from './listener-tables';
import { Publication } from './publication';
import type { SourceTable } from './source-table';
import { admit, asPublished } from './table-access';
import { stampOf } from './table-stamp';

const MAX_WARNED = 5;

/** A listener's tables as the catalog has them now. */
export interface Survey {
  readonly tables: ReadonlyMap<string, SourceTable>;
  readonly memberships: ReadonlyMap<string, string>;
  readonly guarded: Ledger['guarded'];
  /** The ids of those that exist and are left out. */
  readonly refused: ReadonlySet<string | undefined>;
  /** Of tables that a pattern covers and that are left out. */
  readonly warning: string | null;
  /** Equal for two surveys that found the same. */
  readonly digest: string;
}

function warningOf(refusals: readonly Refusal[]): string | null {
  if (refusals.length === 0) return null;
  const more = refusals.length > MAX_WARNED ? ` There are ${refusals.length - MAX_WARNED} more.` : '';
  const shown = refusals.slice(0, MAX_WARNED).map(({ error }) => describeProblem(error));
  return `Not synced: ${shown.join(' ')}${more}`;
}

/** Throws for a table that the topic names and that cannot be read. */
export async function surveyTables(session: Session, context: SourceContext, ledger: Ledger | null): Promise<Survey> {
  const publication = new Publication(session, context);
  const found = await findListenerTables(session, context.topic);
  // A published table that has lost its key fails the application's updates, so it leaves the publication at once.
  const lost = found.refusals.flatMap(({ tableId }) => (tableId && ledger?.tables[tableId] ? tableId : []));
  if (lost.length > 0 && (await publication.listsAny(lost))) await publication.prune(() => Promise.resolve(() => true));

  const memberships = await publication.memberships(found.tables.map(asPublished));
  const isSettled = ({ id }: SourceTable): boolean =>
    memberships.has(id) && memberships.get(id) === ledger?.tables[id]?.membership;
  const admitted = await admit(
    session,
    publication,
    found.tables.filter((table) => !isSettled(table)),
  );
  const { guarded, refusals: strayed } = guardTables(found.tables, found.excluded, ledger?.guarded);
  const misfits = admitted.tables.flatMap(({ id, rule, shape }) => {
    const error = rule.name === null ? context.needs.misfitOf(shape) : undefined;
    return error ? { error, rule, tableId: id } : [];
  });
  const refusals = [...found.refusals, ...admitted.refusals, ...strayed, ...misfits];
  const refused = new Set(refusals.map(({ tableId }) => tableId));
  const problems = new ProblemList();
  for (const { rule, error } of refusals) if (rule.name !== null) problems.add(error);
  problems.throwIfAny();

  const tables = found.tables.filter(({ id }) => !refused.has(id)).sort((a, b) => Number(a.id) - Number(b.id));
  const warning = warningOf(refusals);
  return {
    tables: new Map(tables.map((table) => [table.id, table])),
    memberships,
    guarded,
    refused,
    warning,
    digest: digestOf([
      warning,
      guarded,
      tables.map((table) => [table.shape, stampOf(table), memberships.get(table.id)]),
    ]),
  };
}
