import {
  MillraceError,
  actionOf,
  problemOf,
  type Discovery,
  type FoundTable,
  type TableName,
} from '@millrace/contracts';
import { Session, showTable } from '@millrace/postgres-client';
import { OWN_TABLES, findTables, type CatalogTable } from '../catalog';
import { Publication } from './publication';
import { sourceSessionOptions } from './source-session';
import { OUR_SCHEMAS, asSourceTable, type SourceTable } from './source-table';
import { admit } from './table-access';
import { streamKeyOf } from './table-key';

const NAMES = `
  select n.nspname as schema, c.relname as name from pg_class c join pg_namespace n on n.oid = c.relnamespace
  where n.nspname !~ '^(pg_|information_schema$)' and ${OWN_TABLES}`;

/** A partitioned table has no figure of its own until someone analyzes it. */
function estimateOf(table: CatalogTable, partitions: readonly CatalogTable[] = []): number | null {
  const known = partitions.flatMap(({ estimatedRows }) => estimatedRows ?? []);
  return known.length > 0 ? known.reduce((sum, rows) => sum + rows) : table.estimatedRows;
}

/** By the same tests that a listener of each table would meet. */
async function describe(
  session: Session,
  publication: Publication,
  names: readonly TableName[],
): Promise<FoundTable[]> {
  const found = await findTables(session, names);
  const suitable = new Map<string, SourceTable>();
  const obstacles = new Map<string | undefined, unknown>();
  for (const table of found) {
    const { id, schema, name } = table;
    try {
      suitable.set(id, await asSourceTable(session, table, { schema, name, path: 'topic.tables' }));
    } catch (error) {
      if (!(error instanceof MillraceError) || actionOf(error) !== 'disable') throw error;
      obstacles.set(id, error);
    }
  }
  const { refusals } = await admit(session, publication, [...suitable.values()]);
  for (const { tableId, error } of refusals.toReversed()) obstacles.set(tableId, error);
  return found.map((table) => ({
    schema: table.schema,
    name: table.name,
    quotedName: showTable(table),
    columns: table.columns.filter(({ generated }) => !generated),
    key: streamKeyOf(table)?.columns ?? [],
    estimatedRows: estimateOf(table, suitable.get(table.id)?.partitions),
    replicaIdentity: table.identity,
    obstacle: obstacles.has(table.id) ? problemOf(obstacles.get(table.id)) : undefined,
    topic: { table: showTable(table) },
  }));
}

export const postgresDiscovery: Discovery = {
  sourceType: 'postgres-cdc',
  async open(connection, signal) {
    const session = await Session.open(connection, sourceSessionOptions(signal));
    // As for a listener that has made nothing yet.
    const publication = new Publication(session, { connection, resourceName: 'millrace_unmade' });
    return {
      names: async () => (await session.query<TableName>(NAMES)).filter(({ schema }) => !OUR_SCHEMAS.test(schema)),
      describe: (names) => describe(session, publication, names),
      close: session.close,
    };
  },
};
