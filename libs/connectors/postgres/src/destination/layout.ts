import { keyNamesOf, type Column, type SyncRules, type TableName, type TableShape } from '@millrace/contracts';
import { quoteName, quoteNames, quoteTable } from '@millrace/postgres-client';

/** How PostgreSQL spells a type that has been dropped since. */
export const UNKNOWN_TYPE = '???';

export const creatableType = (type: string): string => (type === UNKNOWN_TYPE ? 'text' : type);

/** The columns that a table must have, and its key if it needs one. */
export interface Layout {
  readonly columns: readonly Column[];
  readonly key: readonly string[];
  /** Set if no row is ever added to it. */
  readonly onlyUpdated?: boolean;
}

export function layoutOf(shape: TableShape, { mode, onDropped }: SyncRules): Layout {
  const stamp =
    typeof onDropped === 'object'
      ? [{ name: onDropped.expire, type: 'timestamp with time zone', calculated: true }]
      : [];
  const key = mode === 'append' ? [] : keyNamesOf(shape);
  return { columns: [...shape.columns, ...stamp], key, onlyUpdated: mode === 'enrich' };
}

/** Run it only after its `Groundwork`. `collated` names text columns that are to sort by their bytes. */
export function createTableSql(name: TableName, { columns, key }: Layout, collated: readonly string[] = []): string {
  const parts = columns.map(
    (column) =>
      `${quoteName(column.name)} ${creatableType(column.type)}${collated.includes(column.name) ? ' COLLATE "C"' : ''}`,
  );
  if (key.length > 0) parts.push(`PRIMARY KEY (${quoteNames(key)})`);
  return `CREATE TABLE ${quoteTable(name)} (${parts.join(', ')});`;
}
