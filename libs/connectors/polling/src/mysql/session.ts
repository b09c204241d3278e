import { connect, type Socket } from 'node:net';
import { isLoopback, type ConnectionAttributes } from '@millrace/contracts';
import type { Endpoint } from '@millrace/postgres-client';
import type { Connection, ConnectionOptions, FieldPacket, Query } from 'mysql2';
import { mysqlEndpointOf } from './endpoint';
import { classify, lacksTls } from './errors';

const CONNECT_DEADLINE_MS = 10_000;
const DEADLINE_MS = 4 * 60_000;

/** Whatever shapes a value's text, or the reading of a statement, is the same on every connection. */
const SETTINGS = [
  `set names utf8mb4, time_zone = '+00:00', sql_mode = 'ALLOW_INVALID_DATES', autocommit = 1, sql_auto_is_null = 0,
     sql_select_limit = 18446744073709551615, max_sort_length = 4096, group_concat_max_len = 1073741824`,
  'set session transaction isolation level repeatable read, read only',
  // The server would not notice that a query has been given up. MariaDB reads the first comment, and MySQL the second.
  `set /*M! max_statement_time = ${DEADLINE_MS / 1000} */ /*!50708 max_execution_time = ${DEADLINE_MS} */`,
];

export type RawCells = readonly (Buffer | null)[];

function optionsOf(
  { host, port, database, user, password, tls, tlsOptions }: Endpoint,
  stream: Socket,
): ConnectionOptions {
  return {
    ...{ host, port, database, user, password, stream },
    ssl:
      tls === 'off'
        ? undefined
        : { ...tlsOptions, rejectUnauthorized: tls !== 'prefer', verifyIdentity: tls === 'verify' },
    // Without TLS, MySQL's login takes a key on the server's word, which only this machine's own can be trusted for.
    allowPublicKeyRetrieval: isLoopback(host),
    flags: ['-LOCAL_FILES'],
    connectTimeout: 0,
    rowsAsArray: true,
    ...{ supportBigNumbers: true, bigNumberStrings: true, dateStrings: true, jsonStrings: true },
  };
}

/** One connection that only reads, a statement at a time. Every call has a deadline and fails with a `MillraceError`. */
export class MysqlSession {
  private broken: Error | undefined;
  private onBroken: ((error: Error) => void) | undefined;

  private constructor(
    private readonly client: Connection,
    private readonly socket: Socket,
    readonly endpoint: Endpoint,
    private readonly signal: AbortSignal | undefined,
  ) {
    client.on('error', this.fail);
    signal?.addEventListener('abort', this.close);
  }

  static open(connection: ConnectionAttributes, signal?: AbortSignal): Promise<MysqlSession> {
    return MysqlSession.openAt(mysqlEndpointOf(connection), signal);
  }

  private static async openAt(endpoint: Endpoint, signal?: AbortSignal): Promise<MysqlSession> {
    const { createConnection } = (await import('mysql2')).default;
    signal?.throwIfAborted();
    const { host, port } = endpoint;
    // mysql2 does not tell TLS a host that is an address, so the certificate would be checked against "localhost".
    const socket = Object.assign(connect({ host, port, noDelay: true, keepAlive: true }), { _host: host });
    const session = new MysqlSession(createConnection(optionsOf(endpoint, socket)), socket, endpoint, signal);
    try {
      await session.within(CONNECT_DEADLINE_MS, (resolve) => session.client.once('connect', resolve));
      for (const sql of SETTINGS) await session.texts(sql);
      return session;
    } catch (error) {
      session.close();
      if (endpoint.tls !== 'prefer' || !lacksTls((error as Error).cause)) throw error;
      return MysqlSession.openAt({ ...endpoint, tls: 'off' }, signal);
    }
  }

  /** Gives each cell as the server's own bytes. */
  query(sql: string, onRow: (cells: RawCells) => void = () => undefined): Promise<FieldPacket[]> {
    return this.follow(() => this.client.query({ sql, typeCast: false }), onRow);
  }

  async texts(sql: string): Promise<(string | null)[][]> {
    const rows: (string | null)[][] = [];
    await this.query(sql, (cells) => rows.push(cells.map((cell) => cell && cell.toString())));
    return rows;
  }

  /** The server binds the values. A cell comes as bytes, as text, or as a number that is exact. */
  execute(
    sql: string,
    values: readonly (string | Buffer | null)[],
    onRow: (cells: readonly (Buffer | string | number | null)[], fields: readonly FieldPacket[]) => void,
  ): Promise<FieldPacket[]> {
    const typeCast: ConnectionOptions['typeCast'] = (field, next) =>
      ['GEOMETRY', 'VECTOR'].includes(field.type) ? field.buffer() : next();
    return this.follow(() => this.client.execute({ sql, typeCast }, [...values]), onRow);
  }

  readonly close = (): void => {
    this.signal?.removeEventListener('abort', this.close);
    // Says goodbye without waiting for an answer, which a dead link would never give.
    if (!this.broken) this.client.end(() => undefined);
    this.fail(new Error('the connection was closed'));
  };

  private readonly fail = (error: Error): void => {
    this.broken ??= error;
    this.onBroken?.(this.broken);
    this.socket.destroy();
  };

  private async follow<Cells>(
    start: () => Query,
    onRow: (cells: Cells, fields: FieldPacket[]) => void,
  ): Promise<FieldPacket[]> {
    let fields: FieldPacket[] | undefined;
    await this.within(DEADLINE_MS, (resolve, reject) => {
      start()
        .on('fields', (found: FieldPacket[] | undefined) => (fields = found))
        .on('result', (cells) => fields && onRow(cells as Cells, fields))
        .on('error', reject)
        .on('end', resolve);
    });
    return fields ?? [];
  }

  private async within(
    deadlineMs: number,
    begin: (resolve: () => void, reject: (error: Error) => void) => void,
  ): Promise<void> {
    const deadline = setTimeout(() => this.fail(new Error(`no answer came within ${deadlineMs / 1000} s`)), deadlineMs);
    try {
      await new Promise<void>((resolve, reject) => {
        if (this.broken) return reject(this.broken);
        this.onBroken = reject;
        begin(resolve, reject);
      });
    } catch (error) {
      throw classify(error, this.endpoint);
    } finally {
      clearTimeout(deadline);
    }
  }
}
