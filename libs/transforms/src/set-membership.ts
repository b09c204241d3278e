import { changesKey } from '@millrace/conflation';
import type { Change, Row, TableShape } from '@millrace/contracts';
import type { Filter } from '@millrace/filter-language';
import { lacksAny, onlyKeyOf } from '@millrace/values';

/** Follows rows into and out of a set filter's set: one that enters is an insert, and one that leaves is a delete. */
export class SetMembership {
  private readonly readsOnlyKey: boolean;

  constructor(
    private readonly filter: Filter,
    table: TableShape,
    private readonly ignoresDeletes: boolean,
  ) {
    this.readsOnlyKey = filter.reads.after.every((column) => table.key.includes(column));
  }

  select(change: Change): Change | null {
    const { op, before, after } = change;
    if (op === 'insert' || op === 'copy') return this.filter.matchesRow(after as Row) ? change : null;
    if (op !== 'update' && op !== 'delete') return change;

    // Values that are still missing could not be fetched: the row has gone since, and that change is yet to come.
    const isIn = after !== null && !lacksAny(after, this.filter.reads.after) && this.filter.matchesRow(after);
    const wasIn = this.wasIn(change, isIn);
    const uncertain = wasIn === undefined;
    if (!isIn) {
      if (wasIn === false || (uncertain && this.ignoresDeletes)) return null;
      if (op === 'delete' && !uncertain) return change;
      const { table, transaction, index } = change;
      return {
        op: 'delete',
        table,
        transaction,
        index,
        before: before ?? onlyKeyOf(after as Row, table),
        after: null,
        uncertain,
      };
    }
    if (wasIn === false) return { ...change, op: 'insert', before: null };
    if (!uncertain || !changesKey(change)) return change;
    return this.ignoresDeletes ? { ...change, before: null } : { ...change, uncertain };
  }

  /** Undefined where the source did not send the old values. */
  wasIn({ before }: Change, isIn: boolean): boolean | undefined {
    if (before === null) return this.readsOnlyKey ? isIn : undefined;
    if (lacksAny(before, this.filter.reads.after)) return undefined;
    try {
      return this.filter.matchesRow(before);
    } catch {
      // That version was set aside, so the destination may still have the one before it.
      return true;
    }
  }
}
