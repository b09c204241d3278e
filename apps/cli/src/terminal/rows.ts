import { type RowValues, valueIn } from '@millrace/api-client';
import { table } from './table';
import { cyan, dim, green, joined, red, type Text, yellow } from './text';

const LONGEST_VALUE = 120;

/** Text that could be taken for something else is quoted. */
function valueOf(value: string | null | undefined, isShortened = false): Text {
  if (value === undefined) return dim('(not sent)');
  if (value === null) return dim('NULL');
  const shown = value.slice(0, LONGEST_VALUE).replace(/[\ud800-\udbff]$/, '');
  const quoted = /^$|^NULL$|^\(not sent\)$|^[\s"]|\s$/.test(shown) ? `"${shown}"` : shown;
  return isShortened || shown !== value ? [quoted, dim('…')] : quoted;
}

export const keyOf = (row: RowValues, columns = Object.keys(row)): Text =>
  joined(
    columns.map((column) => [`${column}=`, valueOf(valueIn(row, column))]),
    ' ',
  );

export interface RowChange {
  readonly before: RowValues | null;
  readonly after: RowValues | null;
  readonly columns?: readonly string[];
  readonly shortened?: readonly string[];
}

/** A line for each column. Where the value changed, the old one stands beside the new. */
export function changeLines({ before, after, columns, shortened = [] }: RowChange): Text[] {
  const rows = (columns ?? Object.keys({ ...before, ...after })).flatMap((column): Text[][] => {
    const [old, now] = [before, after].map((row) => valueIn(row, column));
    const show = (value: typeof old): Text => valueOf(value, shortened.includes(column));
    if (!after) return old === undefined ? [] : [[dim(column), show(old)]];
    const hasChanged = old !== undefined && now !== undefined && old !== now;
    return [
      [dim(column), hasChanged ? [red(show(old)), ' → ', green(show(now))] : show(now === undefined ? old : now)],
    ];
  });
  return table(rows, { indent: '    ' });
}

const OP_STYLES: Record<string, typeof green> = { insert: green, update: yellow, delete: red, truncate: red };

export const opOf = (op: string): Text => (OP_STYLES[op] ?? cyan)(op);
