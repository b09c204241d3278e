import { changesKey, conflate, hasDefaultRules, mayUpdate } from '@millrace/conflation';
import type { Change, Row } from '@millrace/contracts';
import { hasUnchanged, keyOf } from '@millrace/values';
import { seemAllNew } from './all-new';
import type { Binding } from './binding';
import type { Draft } from './draft';
import { RowStatements } from './row-statements';
import { SetStatements, bytesOf } from './set-statements';

// Up to these, values in the statement are quicker than setting up a COPY, or a COPY and a staging table.
const FEW_TO_INSERT = 3;
const FEW_TO_STAGE = 200;
/** The same, where each row needs a statement of its own. */
const FEW_STATEMENTS = 12;
/** The server holds a literal several times over while it parses. */
const LITERAL_BYTES = 256 * 1024;

const areFew = (rows: readonly Row[], few = FEW_TO_STAGE): boolean =>
  rows.length <= few && bytesOf(rows) <= LITERAL_BYTES;

/**
 * - `trusting`: rows that were new at the source are copied straight in, which fails if one is there after all.
 * - `merged`: one write for each row.
 * - `in order`: each change by itself, where a second unique index could object to that.
 * - `reinserted`: there, rows are deleted and inserted again, for values that one statement swapped at the source.
 */
export type Method = 'trusting' | 'merged' | 'in order' | 'reinserted';

/** Adds inserts, updates, deletes and copied rows of one shape to a draft. */
export function applyRows(draft: Draft, binding: Binding, changes: readonly Change[], method: Method): void {
  if (binding.rules.mode === 'append') append(new SetStatements(draft, binding), binding, changes);
  else new RowMirror(draft, binding, method).apply(binding.group ? clearGroups(draft, binding, changes) : changes);
}

/** Carries out the deletes, each of a whole group, and gives the rows that were written after their group's last. */
function clearGroups(draft: Draft, binding: Binding, changes: readonly Change[]): Change[] {
  if (binding.rules.onDropped === 'ignore') return changes.filter(({ after }) => after);
  const groupOf = ({ before, after }: Change): string => keyOf((after ?? before) as Row, binding.shape.group ?? []);
  const clearedAt = new Map(changes.flatMap((change, at) => (change.after ? [] : [[groupOf(change), at]])));
  const kept = changes.filter((change, at) => change.after && at > (clearedAt.get(groupOf(change)) ?? -1));
  const deletes = [...clearedAt.values()].map((at) => changes[at]);
  const rows = kept.map(({ after }) => after as Row);
  if (deletes.length > 0) new SetStatements(draft, binding).dropGroups(deletes, rows);
  return kept;
}

function append(many: SetStatements, { rules }: Binding, changes: readonly Change[]): void {
  const wanted = (change: Change): boolean =>
    change.op === 'update'
      ? mayUpdate(change, rules)
      : (change.op === 'delete' ? rules.onDropped : rules.onNew) !== 'ignore';
  const rows = changes
    .filter((change) => wanted(change) && change.half !== 'old')
    .map(({ before, after }) => (after ?? before) as Row);
  if (rows.length > 0) many.insert(rows);
}

class RowMirror {
  private readonly one: RowStatements;
  private readonly many: SetStatements;
  private readonly trustNew: boolean;
  private readonly mayReinsert: boolean;

  constructor(
    draft: Draft,
    private readonly binding: Binding,
    private readonly method: Method,
  ) {
    this.one = new RowStatements(draft.script, binding);
    this.many = new SetStatements(draft, binding);
    this.trustNew = method === 'trusting' && !binding.target.notesSeenKeys;
    this.mayReinsert = binding.fillsEveryColumn && hasDefaultRules(binding.rules) && !binding.target.keepsSourceOrder;
  }

  apply(changes: readonly Change[]): void {
    const { target, shape, rules, fillsEveryColumn } = this.binding;
    // An upsert is checked with the defaults of the table's own columns, so it must not have the last word on an update.
    const isLastWord = changes.length === 1 && !fillsEveryColumn;
    const keepsOrder = target.keepsRowOrder || isLastWord || (this.method === 'in order' && target.hasSecondUnique);
    const keysInRun = new Set<string>();
    let runStart = 0;
    const endRun = (at: number): void => {
      if (at > runStart) this.applyNet(changes.slice(runStart, at));
      runStart = at;
      keysInRun.clear();
    };

    changes.forEach((change, at) => {
      const { op, before, after } = change;
      const moves = changesKey(change);
      // A key change can pass as a delete and an insert only if no value would be lost between them.
      const mustMove = moves && (!this.mayReinsert || shape.events || hasUnchanged(after as Row));
      // Rows that are copied, inserted or deleted together may refer to each other, so they stay one statement.
      const joins = op === 'copy' || (op !== 'update' && !target.firesTriggers && target.enforcesForeignKeys);
      if (keepsOrder && at > runStart && changes[at - 1].op !== op) endRun(at);
      if (mustMove || (keepsOrder && !joins)) {
        endRun(at);
        if (moves || (op === 'update' && mayUpdate(change, rules))) this.update(after as Row, moves ? before : null);
        else this.applyNet([change]);
        runStart = at + 1;
      } else if (shape.events) {
        const key = keyOf((after ?? before) as Row, shape.key);
        if (keysInRun.has(key)) endRun(at);
        keysInRun.add(key);
      }
    });
    endRun(changes.length);

    const seen = target.notesSeenKeys ? changes.map(({ after }) => after).filter((row) => row !== null) : [];
    if (seen.length > 0) this.many.noteSeen(seen);
  }

  private update(row: Row, movedFrom: Row | null): void {
    const [addsNew, isPartial] = [this.binding.rules.onNew === 'insert', hasUnchanged(row)];
    // A patch sets unchanged columns too, which a trigger could tell.
    if (movedFrom || areFew([row]) || (isPartial && this.binding.target.firesTriggers)) this.one.update(row, movedFrom);
    else this.many.patch([row], addsNew && !isPartial);
    if (addsNew && isPartial) this.requirePresent([row]);
  }

  private applyNet(run: readonly Change[]): void {
    const { one, many, binding } = this;
    if (this.trustNew && hasDefaultRules(binding.rules) && seemAllNew(run))
      return this.writeWhole(
        [],
        run.map(({ after }) => after as Row),
      );

    const { deletes, patches, updates, inserts, insertsIfMissing, incomplete, expiries } = conflate(run, binding.rules);
    const reinserts = this.method === 'reinserted' && binding.target.hasSecondUnique && this.mayReinsert;
    const gone = reinserts ? deletes.concat(updates) : deletes;
    if (areFew(gone)) one.delete(gone);
    else many.delete(gone);

    if (areFew(patches, FEW_STATEMENTS)) for (const row of patches) one.update(row, null, false);
    else many.patch(patches);

    this.writeWhole(updates, inserts);
    this.upsert(insertsIfMissing, binding.onConflictKeep);
    this.requirePresent(incomplete);

    if (expiries.length <= FEW_STATEMENTS) for (const expiry of expiries) one.expire(expiry);
    else many.expire(expiries);
  }

  private writeWhole(updates: readonly Row[], inserts: readonly Row[]): void {
    const straight = this.trustNew && !areFew(inserts, FEW_TO_INSERT);
    this.upsert(straight ? updates : updates.concat(inserts), this.binding.onConflictUpdate);
    if (straight) this.many.insert(inserts);
  }

  /** Where the source lists no rows, no copy will bring one that an update could not add. */
  private requirePresent(rows: readonly Row[]): void {
    if (!this.binding.shape.unlisted) return;
    if (rows.length <= FEW_STATEMENTS) for (const row of rows) this.one.require(row);
    else this.many.require(rows);
  }

  private upsert(rows: readonly Row[], onConflict: string): void {
    if (areFew(rows)) this.one.upsert(rows, onConflict);
    else this.many.upsert(rows, onConflict);
  }
}
