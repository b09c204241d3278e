import { allOf, type DiscoveredTable, type MillraceClient, sqlWord } from '@millrace/api-client';
import { MillraceError, type JsonObject } from '@millrace/contracts';
import type { End } from './ends';

export interface Request {
  readonly table?: readonly string[];
  readonly filter?: string;
}

export interface LeftOut {
  readonly table: string;
  readonly message: string;
  readonly fix: string;
}

export interface Choice {
  /** By the name of the listener. */
  readonly topics: Readonly<Record<string, JsonObject>>;
  readonly tables: readonly string[];
  readonly leftOut: readonly LeftOut[];
}

export const sourceTypeOf = ({ connection }: End): string =>
  connection.type === 'postgres' ? 'postgres-cdc' : connection.type;

const discover = (client: MillraceClient, { connection: draft }: End): Promise<DiscoveredTable[]> =>
  allOf((page) => client.connectionTables('source', { ...page, draft }));

/** A filter that cannot be read is wrong for every table, and is not a reason to leave them out. */
async function requireReadable(client: MillraceClient, filter: string): Promise<void> {
  const { error } = await client.checkFilter({ filter });
  if (error) throw new MillraceError('BAD_USAGE', `--filter: ${error.message}`, { fix: error.fix });
}

async function everyTable(client: MillraceClient, source: End, filter: string | undefined): Promise<Choice> {
  const [taken, leftOut]: [DiscoveredTable[], (LeftOut & { schema: string })[]] = [[], []];
  for (const table of await discover(client, source)) {
    const { quotedName, schema, columns } = table;
    const obstacle = table.obstacle ?? (filter ? (await client.checkFilter({ filter, columns })).error : null);
    if (obstacle) leftOut.push({ table: quotedName, schema, message: obstacle.message, fix: obstacle.fix });
    else taken.push(table);
  }
  // By patterns, so that tables which are made later are taken too.
  const schemas = new Set(taken.map(({ schema }) => schema));
  const tables = [...schemas].map((schema) => `${sqlWord(schema)}.*`);
  const excluded = leftOut.filter(({ schema }) => schemas.has(schema)).map(({ table }) => table);
  return {
    topics: { sync: { tables, excludeTables: excluded.length > 0 ? excluded : undefined, filter } },
    tables: taken.map(({ quotedName }) => quotedName),
    leftOut: leftOut.map(({ table, message, fix }) => ({ table, message, fix })),
  };
}

/** A MongoDB listener follows one collection. */
async function collections(client: MillraceClient, source: End, { table, filter }: Request): Promise<Choice> {
  const database = source.path;
  if (!database)
    throw new MillraceError('BAD_USAGE', 'The source names no database.', {
      fix: 'Put it after the host: mongodb://host/shop.',
    });
  const found = (await discover(client, source)).filter(({ schema }) => schema === database);
  const absent = table?.find((name) => !found.some((each) => each.name === name));
  if (absent !== undefined) {
    throw new MillraceError('BAD_USAGE', `The database ${database} has no collection ${absent}.`, {
      fix: "Give --table a collection's own name, in its own letter case.",
    });
  }
  const tables = table ?? found.filter(({ obstacle }) => !obstacle).map(({ name }) => name);
  return {
    topics: Object.fromEntries(
      tables.map((collection) => [`${database}.${collection}`, { database, collection, filter }]),
    ),
    tables,
    leftOut: table ? [] : found.flatMap(({ name, obstacle }) => (obstacle ? { table: name, ...obstacle } : [])),
  };
}

export async function chooseTables(client: MillraceClient, source: End, { table, filter }: Request): Promise<Choice> {
  const tables = table && [...new Set(table)];
  if (filter) await requireReadable(client, filter);
  if (source.connection.type === 'mongodb') return collections(client, source, { table: tables, filter });
  return tables ? { topics: { sync: { tables, filter } }, tables, leftOut: [] } : everyTable(client, source, filter);
}
