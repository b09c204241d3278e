import type { Page, TableQuery } from '@millrace/api-client';
import { dottedName, type TableName } from '@millrace/contracts';
import { DEFAULT_LIMIT, readPage } from '../resources/page';

/** No name holds a NUL. */
export const keyOfTable = ({ schema, name }: TableName): string => `${schema}\0${name}`;

/** One page, in order of name, of those that match the search. */
export async function pageOfTables<Table extends TableName>(
  tables: readonly Table[],
  { search = '', limit = DEFAULT_LIMIT, cursor }: TableQuery,
): Promise<Page<Table> & { total: number }> {
  const wanted = search.trim().toLowerCase();
  const matching = tables
    .filter((table) => dottedName(table).toLowerCase().includes(wanted))
    .sort((a, b) => (keyOfTable(a) < keyOfTable(b) ? -1 : 1));
  const page = await readPage<Table>(
    { limit, cursor },
    {
      keys: /\0/,
      keyOf: keyOfTable,
      read: (after = '', count) =>
        Promise.resolve(matching.filter((table) => keyOfTable(table) > after).slice(0, count)),
    },
  );
  return { ...page, total: matching.length };
}
