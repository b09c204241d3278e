import { dottedName, type Row, type TableShape } from '@millrace/contracts';
import { TEXT_CELL, TEXT_START, cellAt, cellEnd } from '@millrace/values';
import { invalid } from '../config';
import type { Header } from './format';
import { PLAIN_TYPES } from './plain-types';

/** Gives the bytes of the column's text, or of a bytea itself. Null if it is NULL or was not sent. */
export function columnReader(table: TableShape, name: string, field: string): (row: Row) => Buffer | null {
  const names = table.columns.map((column) => column.name);
  const column = names.indexOf(name);
  if (column < 0) {
    const message = `${dottedName(table)} has no column ${name} that reaches the destination.`;
    throw invalid(field, message, `Choose from ${names.join(', ')}. Letter case counts.`);
  }
  const isBinary = table.columns[column].type === 'bytea';
  return (row) => {
    const cell = cellAt(row, column);
    if (row[cell] !== TEXT_CELL) return null;
    const text = row.subarray(cell + TEXT_START, cellEnd(row, cell));
    return isBinary ? (PLAIN_TYPES.bytea.read(text.toString()) as Buffer) : text;
  };
}

export function columnHeader(table: TableShape, name: string, field: string): Header {
  const read = columnReader(table, name, field);
  return { name, valueOf: ({ before, after }) => ((after ?? before) ? read((after ?? before) as Row) : null) };
}
