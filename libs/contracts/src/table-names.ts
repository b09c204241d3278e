import type { TableName } from './change';

/** For a person, and not for SQL. */
export const dottedName = ({ schema, name }: TableName): string => `${schema}.${name}`;

export const isSameTable = (first: TableName, second: TableName): boolean =>
  first.schema === second.schema && first.name === second.name;
