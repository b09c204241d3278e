import { type RowValues, valueIn } from '@millrace/api-client';

/** Null is NULL, and undefined a value that is not known. */
export type Cell = string | null | undefined;

/** One column of a row, or one setting, before and after a change. */
export interface Pair {
  readonly name: string;
  readonly before: Cell;
  readonly after: Cell;
  readonly isChanged: boolean;
  readonly isKey?: boolean;
  /** Only the start of its values is known. */
  readonly isShortened?: boolean;
}

export interface RowChange {
  readonly columns: readonly string[];
  readonly key?: readonly string[];
  readonly shortened?: readonly string[];
  readonly before: RowValues | null;
  readonly after: RowValues | null;
}

/** A value counts as changed only where both sides of it are known. */
export function pairsOfRow(change: RowChange): Pair[] {
  return change.columns.map((name) => {
    const [before, after] = [valueIn(change.before, name), valueIn(change.after, name)];
    const isChanged = before !== undefined && after !== undefined && before !== after;
    return {
      name,
      before,
      after,
      isChanged,
      isKey: change.key?.includes(name),
      isShortened: change.shortened?.includes(name),
    };
  });
}
