import type { Column, TableName, TableShape } from './change';

/** Without whatever else the table has, for storing or sending. */
export const tableNameOf = ({ schema, name }: TableName): TableName => ({ schema, name });

/** For a person, and not for SQL. */
export const dottedName = ({ schema, name }: TableName): string => `${schema}.${name}`;

export const isSameTable = (first: TableName, second: TableName): boolean =>
  first.schema === second.schema && first.name === second.name;

export const keyNamesOf = ({ columns, key }: Pick<TableShape, 'columns' | 'key'>): string[] =>
  key.map((column) => columns[column].name);

/** As a user or a connector's author sees them. */
export const plainColumnsOf = ({ columns }: Pick<TableShape, 'columns'>): Pick<Column, 'name' | 'type'>[] =>
  columns.map(({ name, type }) => ({ name, type }));
