import { MillraceError, type SyncConfig, type TableName } from '@millrace/contracts';
import { quoteName, quoteTable, showTable } from '@millrace/postgres-client';
import type { Child, Surroundings } from './surroundings';

const path = 'destination';

export interface Conduct {
  /** Whether writes run with `session_replication_role = replica`, which skips triggers and foreign keys. */
  readonly skipsTriggers: boolean;
  readonly firesTriggers: boolean;
  /** From it or to it. */
  readonly hasForeignKeys: boolean;
  readonly enforcesForeignKeys: boolean;
  /** Whether a row is refused until its parent is there. */
  readonly needsParents: boolean;
  /** The foreign keys that could refuse a delete. */
  readonly children: readonly Child[];
  /** Whether a trigger or a foreign key could tell if its changes passed those of other tables. */
  readonly keepsSourceOrder: boolean;
  /** Whether one could even tell if a run of its own changes was merged. */
  readonly keepsRowOrder: boolean;
  /** Whether its rows bear on no others: nothing refers to them, and no trigger fires. */
  readonly isLeaf: boolean;
  readonly hasSecondUnique: boolean;
  readonly hasDeferrable: boolean;
  readonly mayTruncate: boolean;
}

const otherParentsOf = ({ id, parents }: Surroundings): TableName[] => parents.filter((parent) => parent.id !== id);

/** The tables of which `conductFor` needs to know whether the listener carries them whole. */
export function decisiveParents(sync: SyncConfig, sites: readonly { surroundings?: Surroundings }[]): TableName[] {
  if (sync.triggers !== 'skip') return [];
  return sites.flatMap(({ surroundings }) => (surroundings ? otherParentsOf(surroundings) : []));
}

function requirePrivileges(target: TableName, { role, lacking, usesSchema }: Surroundings): void {
  const grants = [
    ...(usesSchema ? [] : [`GRANT USAGE ON SCHEMA ${quoteName(target.schema)} TO ${quoteName(role)};`]),
    ...(lacking.length > 0 ? [`GRANT ${lacking.join(', ')} ON ${showTable(target)} TO ${quoteName(role)};`] : []),
  ];
  if (grants.length === 0) return;
  throw new MillraceError(
    'PRIVILEGE_MISSING',
    `The user ${role} may not write to ${showTable(target)} at the destination.`,
    { path, fix: `Run ${grants.join(' ')}` },
  );
}

/** How to write to a table so that its triggers bend no row. Throws if there is no way, or if a privilege is missing. */
export function conductFor(
  target: TableName,
  found: Surroundings,
  sync: SyncConfig,
  whole: ReadonlySet<string>,
): Conduct {
  const isNeeded = (privilege: string): boolean => sync.rules.mode !== 'enrich' || /SELECT|UPDATE/.test(privilege);
  requirePrivileges(target, { ...found, lacking: found.lacking.filter(isNeeded) });
  const hasForeignKeys = found.isReferenced || found.parents.length > 0;
  // Skipping triggers skips foreign keys too, which is safe only if the listener carries every table that they name.
  const uncarried = otherParentsOf(found).filter((parent) => !whole.has(quoteTable(parent)));
  const wantsSkip = sync.triggers === 'skip' && (found.hasTriggers || hasForeignKeys);
  const skipsTriggers = wantsSkip && found.maySkip && uncarried.length === 0;
  if (wantsSkip && found.hasTriggers && !skipsTriggers) {
    const otherwise =
      uncarried.length > 0
        ? `have the listener mirror all rows of ${uncarried.map(showTable).join(', ')} too.`
        : `run GRANT SET ON PARAMETER session_replication_role TO ${quoteName(found.role)};`;
    throw new MillraceError(
      'DESTINATION_MISMATCH',
      `The destination's table ${showTable(target)} has triggers, which could change the rows and cannot be skipped.`,
      { path, fix: `Set the sync's triggers to "fire", or ${otherwise}` },
    );
  }
  const firesTriggers = found.hasAlwaysTriggers || (found.hasTriggers && !skipsTriggers);
  const enforcesForeignKeys = hasForeignKeys && !skipsTriggers;
  // With one unique index, a reference can only be to the key, and a change of key is never merged.
  const hasTiedRows = found.hasEntangledRows || (found.isReferenced && found.uniques !== 1);
  return {
    skipsTriggers,
    firesTriggers,
    hasForeignKeys,
    enforcesForeignKeys,
    needsParents: enforcesForeignKeys && found.parents.length > 0,
    children: enforcesForeignKeys ? found.children : [],
    keepsSourceOrder: firesTriggers || enforcesForeignKeys,
    keepsRowOrder: firesTriggers || (enforcesForeignKeys && hasTiedRows),
    isLeaf: !firesTriggers && !found.isReferenced,
    hasSecondUnique: found.uniques > 1,
    hasDeferrable: found.hasDeferrable,
    // TRUNCATE refuses a table that is referred to, or that has checks still to run.
    mayTruncate: found.mayTruncate && !found.isReferenced && !found.hasDeferrable,
  };
}
