import { type Logger, messageOf, MillraceError } from '@millrace/contracts';
import { clientConfigOf, endpointOf, lacksTls, tlsFailureAt, type Endpoint } from '@millrace/postgres-client';
import { tlsVariables, type TlsOptions } from '@millrace/tls';
import pg from 'pg';
import { DataSource, type EntityManager, QueryFailedError, type QueryRunner } from 'typeorm';
import { ENTITIES } from './entities';
import { MIGRATIONS } from './migrations';
import { requireKnownStore, SESSION_NAME } from './store-version';

export interface StoreServer {
  readonly databaseUrl: string;
  readonly databaseTls?: TlsOptions;
}

const TLS_VARIABLES = tlsVariables('MILLRACE_DATABASE');
const CONNECT_DEADLINE_MS = 5_000;
const STATEMENT_DEADLINE_MS = 15_000;
const POOL_SIZE = 5;
/** For a migration that could not end our connections, as one under another user cannot. */
const VERSION_RECHECK_MS = 5_000;

/** SQLSTATEs that waiting will not mend: a refused login, a missing database, a missing privilege. */
const REFUSALS = /^(28|3D000|42501)/;

/** A pool of connections to the store. Whatever goes wrong with the server comes out as a `MillraceError`. */
export class Database {
  private readonly source: DataSource;
  private readonly endpoint: Endpoint;
  /** Read when the pool is made. */
  private readonly poolConfig: pg.PoolConfig;
  private opening = true;
  private readonly versionCheckedAt = new WeakMap<pg.Client, number>();
  /** Called each time that it refuses to work on a store that a newer release has migrated. */
  onTooNew: (error: MillraceError) => void = () => undefined;

  constructor({ databaseUrl: url, databaseTls }: StoreServer, logger: Logger, migrations = MIGRATIONS) {
    this.endpoint = endpointOf({ url, tls: { ...databaseTls } }, TLS_VARIABLES);
    this.poolConfig = {
      ...clientConfigOf(this.endpoint),
      keepAlive: true,
      statement_timeout: STATEMENT_DEADLINE_MS,
      // For a server that has gone silent, and so cannot enforce the one above.
      query_timeout: STATEMENT_DEADLINE_MS + 1_000,
      // A frozen process must not hold the lock on the config for ever.
      idle_in_transaction_session_timeout: STATEMENT_DEADLINE_MS,
    };
    this.source = new DataSource({
      type: 'postgres',
      driver: pg,
      schema: 'millrace_store',
      entities: ENTITIES,
      migrations,
      installExtensions: false,
      applicationName: SESSION_NAME,
      poolSize: POOL_SIZE,
      connectTimeoutMS: CONNECT_DEADLINE_MS,
      poolErrorHandler: (error) => logger.debug({ cause: messageOf(error) }, 'An idle connection to the store ended'),
      extra: this.poolConfig,
    });
  }

  /** Connects, and runs `prepare`. Only meanwhile is a refusal final: later it is one more outage to wait out. */
  async open<T>(prepare: () => Promise<T>): Promise<T> {
    await this.connect().catch((error: unknown) => {
      throw this.translate(error);
    });
    const prepared = await prepare();
    this.opening = false;
    return prepared;
  }

  async close(): Promise<void> {
    if (this.source.isInitialized) await this.source.destroy();
  }

  query<Row>(sql: string, parameters: unknown[] = []): Promise<Row[]> {
    return this.withRunner(async (runner) => (await runner.query(sql, parameters, true)).records as Row[]);
  }

  read<T>(work: (manager: EntityManager) => Promise<T>): Promise<T> {
    return this.withRunner((runner) => work(runner.manager));
  }

  transaction<T>(
    isolation: 'READ COMMITTED' | 'REPEATABLE READ',
    work: (runner: QueryRunner) => Promise<T>,
  ): Promise<T> {
    return this.withRunner(async (runner) => {
      await runner.startTransaction(isolation);
      try {
        const result = await work(runner);
        await runner.commitTransaction();
        return result;
      } catch (error) {
        if (!(error instanceof QueryFailedError || runner.isReleased)) await runner.rollbackTransaction();
        throw error;
      }
    });
  }

  private async connect(): Promise<void> {
    try {
      await this.source.initialize();
    } catch (error) {
      if (!lacksTls(error) || this.endpoint.tls !== 'prefer') throw error;
      this.poolConfig.ssl = false;
      await this.source.initialize();
    }
  }

  private async withRunner<T>(work: (runner: QueryRunner) => Promise<T>): Promise<T> {
    const runner = this.source.createQueryRunner();
    let client: pg.Client | undefined;
    try {
      client = (await runner.connect()) as pg.Client;
      if (!this.opening) await this.checkVersion(runner, client);
      return await work(runner);
    } catch (error) {
      if (error instanceof MillraceError && error.code === 'STORE_TOO_NEW') this.onTooNew(error);
      if (client && !runner.isReleased && !(error instanceof QueryFailedError)) throw error;
      // The connection may still be waiting for an answer, so it must not be reused. Ending it also rolls back.
      void client?.end();
      throw this.translate(error);
    } finally {
      await runner.release();
    }
  }

  private async checkVersion(runner: QueryRunner, client: pg.Client): Promise<void> {
    if (performance.now() - (this.versionCheckedAt.get(client) ?? -Infinity) < VERSION_RECHECK_MS) return;
    await requireKnownStore(runner);
    this.versionCheckedAt.set(client, performance.now());
  }

  /** Keeps the message alone: a failed query carries its parameters. */
  private translate(error: unknown): MillraceError {
    const cause: unknown = error instanceof QueryFailedError ? error.driverError : error;
    const failure = tlsFailureAt(cause, TLS_VARIABLES);
    if (failure) {
      const code = this.opening ? 'STORE_REFUSED' : 'STORE_UNAVAILABLE';
      return new MillraceError(code, `TLS to the store failed. ${failure.cause}`, { fix: failure.fix });
    }
    return this.opening && cause instanceof pg.DatabaseError && REFUSALS.test(cause.code ?? '')
      ? new MillraceError('STORE_REFUSED', `The store's server refused Millrace: ${cause.message}`)
      : new MillraceError('STORE_UNAVAILABLE', `The store is unavailable: ${messageOf(cause)}`);
  }
}
