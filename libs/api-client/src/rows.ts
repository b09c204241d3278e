import type { DeadLetter, RowValues } from './types/rows';

/** A column may have the name of something that every object has, such as `constructor`. */
export const valueIn = (row: RowValues | null, column: string): RowValues[string] =>
  row && Object.hasOwn(row, column) ? row[column] : undefined;

/** A dead letter's old and new row, as a change in a tail has them. */
export const rowsOfLetter = ({ op, row, before }: DeadLetter): Record<'before' | 'after', RowValues | null> =>
  op === 'delete' ? { before: row, after: null } : { before, after: row };
