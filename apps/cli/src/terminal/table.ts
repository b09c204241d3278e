import stringWidth from 'string-width';
import { dim, joined, render, type Text } from './text';

/** A longer cell pushes its own row aside, and not the whole column. */
const WIDEST_COLUMN = 48;

export const widthOf = (text: Text): number => stringWidth(render(text));

export interface TableOptions {
  readonly header?: readonly string[];
  /** The columns, from 0, that hold numbers. */
  readonly alignRight?: readonly number[];
  readonly indent?: string;
}

export function table(rows: readonly (readonly Text[])[], options: TableOptions = {}): Text[] {
  const { header, alignRight = [], indent = '' } = options;
  const all = header ? [header.map(dim), ...rows] : rows;
  const measured = all.map((row) => row.map(widthOf));
  const widths: number[] = [];
  for (const row of measured)
    row.forEach((width, column) => (widths[column] = Math.max(widths[column] ?? 0, Math.min(width, WIDEST_COLUMN))));
  return all.map((row, index) => {
    const last = measured[index].findLastIndex((width) => width > 0);
    const cells = row.slice(0, last + 1).map((cell, column): Text => {
      const padding = ' '.repeat(Math.max(0, widths[column] - measured[index][column]));
      return alignRight.includes(column) ? [padding, cell] : [cell, column === last ? '' : padding];
    });
    return [indent, joined(cells, '  ')];
  });
}
