import { MillraceError, problemOf, type Discovery, type FoundTable, type TableName } from '@millrace/contracts';
import { serverErrorOf } from './errors';
import { MysqlSession } from './session';
import { mappingOf, quoteName, quoteText } from './types';

const OF_USERS = `table_schema not in ('mysql', 'information_schema', 'performance_schema', 'sys')`;

const shown = (name: string): string => (/^[a-z_][a-z0-9_]*$/.test(name) ? name : quoteName(name));

function noKey(table: string): MillraceError {
  return new MillraceError('TABLE_HAS_NO_KEY', `The table ${table} has no primary key.`, {
    fix: "Give it one, or name the columns that tell its rows apart in the listener's topic.key.",
  });
}

/** Its topic lacks a `cursorColumn` unless the server itself stamps one at each write. */
async function describe(session: MysqlSession, { schema, name }: TableName): Promise<FoundTable> {
  const where = `table_schema = ${quoteText(schema)} and table_name = ${quoteText(name)}`;
  const fromClause = `${quoteName(schema)}.${quoteName(name)}`;
  const quotedName = `${shown(schema)}.${shown(name)}`;
  const [[rows] = [null]] = await session.texts(`select table_rows from information_schema.tables where ${where}`);
  const stamps = await session.texts(
    `select column_name from information_schema.columns where ${where} and lower(extra) like '%on update current_timestamp%'`,
  );
  const keyRows = await session.texts(
    `select column_name from information_schema.statistics where ${where} and index_name = 'PRIMARY' order by seq_in_index`,
  );
  const [key, [stamp]] = [keyRows, stamps].map((found) => found.map(([column]) => column as string));
  const found = {
    ...{ schema, name, quotedName, key },
    estimatedRows: rows === null ? null : Number(rows),
    topic: { cursorConfiguration: { fromClause, cursorColumn: stamp && quoteName(stamp) } },
  };
  try {
    const fields = await session.query(`select * from ${fromClause} limit 0`);
    const columns = fields.map((field) => ({ name: field.name, type: mappingOf(field).type }));
    return { ...found, columns, obstacle: key.length > 0 ? undefined : problemOf(noKey(quotedName)) };
  } catch (error) {
    if (!serverErrorOf(error)) throw error;
    return { ...found, columns: [], obstacle: problemOf(error) };
  }
}

export const mysqlDiscovery: Discovery = {
  sourceType: 'polling',
  async open(connection, signal) {
    const session = await MysqlSession.open(connection, signal);
    return {
      async names() {
        const rows = await session.texts(
          `select table_schema, table_name from information_schema.tables
           where table_type = 'BASE TABLE' and (table_schema = database() or database() is null and ${OF_USERS})`,
        );
        return rows.map(([schema, name]) => ({ schema, name }) as TableName);
      },
      async describe(names) {
        const found: FoundTable[] = [];
        for (const name of names) found.push(await describe(session, name));
        return found;
      },
      close: session.close,
    };
  },
};
