import { DEFAULT_RULES, type Change, type Row, type SyncRules } from '@millrace/contracts';
import { fillUnchanged, hasUnchanged, keyOf } from '@millrace/values';

/** The net effect of a run of changes, in the order in which to apply it. */
export interface NetChanges {
  /** Rows that hold at least the key. */
  readonly deletes: Row[];
  /** To be laid over a row if there is one. They may have unchanged values. */
  readonly patches: Row[];
  /** Whole rows, to be added or to replace what is there. */
  readonly updates: Row[];
  /** The same, but their keys were new at the source. */
  readonly inserts: Row[];
  /** Whole rows, to be added only where there is none, or an expired one. */
  readonly insertsIfMissing: Row[];
  /** Rows that would be added if they were missing, but that lack values. */
  readonly incomplete: Row[];
  /** Deletes that only stamp their row, if it has no stamp yet. Every write above takes the stamp away. */
  readonly expiries: Change[];
}

export type ConflationRules = Pick<SyncRules, 'onNew' | 'onChanged' | 'onDropped'>;

/** What becomes of one key, for either state that the destination may have it in. */
interface Outcome {
  deleted: Row | null;
  ifAbsent: Row | null;
  ifPresent: Row | null;
  incomplete: Row | null;
  expiry: Change | null;
  readonly isNew: boolean;
}

export function changesKey({ op, table, before, after }: Change): boolean {
  return op === 'update' && before !== null && keyOf(before, table.key) !== keyOf(after as Row, table.key);
}

/** The half of a change of key that takes the row away from its old one. */
export function deleteOfOldKey(change: Change): Change {
  return { ...change, op: 'delete', after: null, supplied: undefined, half: 'old' };
}

export function hasDefaultRules({ onNew, onChanged, onDropped }: ConflationRules): boolean {
  return onNew === 'insert' && onChanged === 'update' && onDropped === 'delete';
}

/** Whether the change may alter a row that the destination has. A row that comes back is revived whatever the rules. */
export function mayUpdate({ op, insertOnly }: Change, { onChanged, onDropped }: ConflationRules): boolean {
  return (onChanged !== 'ignore' && !insertOnly) || (op === 'insert' && typeof onDropped === 'object');
}

function write(outcome: Outcome, row: Row, inserts: boolean, updates: boolean): void {
  const { ifAbsent, ifPresent } = outcome;
  if (updates || (inserts && outcome.expiry)) {
    outcome.expiry = null;
    outcome.ifPresent = ifPresent ? fillUnchanged(row, ifPresent) : row;
    if (ifAbsent) outcome.ifAbsent = ifAbsent === ifPresent ? outcome.ifPresent : fillUnchanged(row, ifAbsent);
  }
  if (ifAbsent || !inserts) return;
  if (hasUnchanged(row)) outcome.incomplete = row;
  else outcome.ifAbsent = row;
}

/**
 * Conflates inserts, updates, deletes and copied rows of one shape. A key change becomes a delete and an insert, so it
 * must bring its whole row, under the default rules.
 */
export function conflate(changes: readonly Change[], rules: ConflationRules = DEFAULT_RULES): NetChanges {
  const net: NetChanges = {
    deletes: [],
    patches: [],
    updates: [],
    inserts: [],
    insertsIfMissing: [],
    incomplete: [],
    expiries: [],
  };

  const outcomes = new Map<string, Outcome>();
  const outcomeOf = (row: Row, { op, table }: Change): Outcome => {
    const key = keyOf(row, table.key);
    let outcome = outcomes.get(key);
    if (!outcome)
      outcomes.set(
        key,
        (outcome = {
          deleted: null,
          ifAbsent: null,
          ifPresent: null,
          incomplete: null,
          expiry: null,
          isNew: op !== 'update',
        }),
      );
    return outcome;
  };
  for (const change of changes) {
    const { op, before, after } = change;
    if ((op === 'delete' || changesKey(change)) && rules.onDropped !== 'ignore') {
      const outcome = outcomeOf(before as Row, change);
      if (rules.onDropped === 'delete') {
        // Even a row inserted in this run is deleted: an earlier attempt may have left it behind.
        outcome.deleted = before;
        outcome.ifAbsent = outcome.ifPresent = outcome.incomplete = null;
      } else {
        outcome.expiry ??= change;
      }
    }
    if (after) write(outcomeOf(after, change), after, rules.onNew === 'insert', mayUpdate(change, rules));
  }

  for (const { deleted, ifAbsent, ifPresent, incomplete, expiry, isNew } of outcomes.values()) {
    if (deleted) net.deletes.push(deleted);
    if (ifAbsent && (deleted || ifAbsent === ifPresent)) {
      (deleted || isNew ? net.inserts : net.updates).push(ifAbsent);
    } else if (!deleted) {
      if (ifPresent) net.patches.push(ifPresent);
      if (ifAbsent) net.insertsIfMissing.push(ifAbsent);
    }
    if (incomplete && !ifAbsent) net.incomplete.push(incomplete);
    if (expiry) net.expiries.push(expiry);
  }
  return net;
}
