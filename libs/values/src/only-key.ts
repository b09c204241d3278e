import type { Row, TableShape } from '@millrace/contracts';
import { readValue, rowOf } from './row';

/** The same row, with no value but its key's. */
export function onlyKeyOf(row: Row, { columns, key }: Pick<TableShape, 'columns' | 'key'>): Row {
  return rowOf(columns.map((_, column) => (key.includes(column) ? readValue(row, column) : undefined)));
}
