import { MillraceError, takeKey, type Json, type SourceInput } from '@millrace/contracts';
import { dialectOf } from '../dialects';
import { attributesOf } from './connection-string';

const CONNECTION_TYPES = new Map([
  ['postgres', 'postgres'],
  ['postgresql', 'postgres'],
  ['mysql', 'mysql'],
  ['mariadb', 'mysql'],
]);
const UNSUPPORTED = new Map([
  ['tsql', 'SQL Server'],
  ['sqlserver', 'SQL Server'],
  ['mssql', 'SQL Server'],
  ['db2', 'DB2'],
  ['oracle', 'Oracle'],
]);

function connectionTypeOf(databaseType: Json): string {
  const name = typeof databaseType === 'string' ? databaseType.toLowerCase().replace(/[\s_-]/g, '') : '';
  const type = CONNECTION_TYPES.get(name);
  if (type) return type;
  const path = 'connectionAttributes.databaseType';
  const product = UNSUPPORTED.get(name);
  if (!product)
    throw new MillraceError('INVALID_CONFIG', `${path} is no known database.`, {
      path,
      fix: 'Use PostgreSQL, MySQL or MariaDB.',
    });
  throw new MillraceError(
    'INVALID_CONFIG',
    `${path} is ${databaseType as string}, and Millrace cannot poll ${product}.`,
    {
      path,
      fix: `Polling reads PostgreSQL, MySQL and MariaDB. For ${product}, have Debezium write its changes to Kafka and read them by a kafka listener with messageFormat debezium, or write a connector: millrace new connector NAME --source.`,
    },
  );
}

/** Reads `databaseType` and `connectionString` as a connection's own attributes. */
export function translateCinchy({ topic, attributes }: SourceInput): SourceInput {
  const [databaseType, others] = takeKey(attributes, 'databaseType');
  const [connectionString, rest] = takeKey(others, 'connectionString');
  const type = databaseType === undefined ? undefined : connectionTypeOf(databaseType);
  if (takeKey(rest, 'connection')[0] !== undefined && connectionString === undefined)
    return { topic, attributes: rest };

  const own = connectionString === undefined ? rest : { ...rest, ...attributesOf(connectionString, type) };
  const [[given, untyped], [url]] = [takeKey(own, 'type'), takeKey(own, 'url')];
  const chosen = type ?? given ?? (typeof url === 'string' ? dialectOf({ url }).connectionType : undefined);
  return { topic, attributes: chosen === undefined ? own : { ...untyped, type: chosen } };
}
