import { type JobStore, type Logger, messageOf, type MillraceError, type RuntimeStore } from '@millrace/contracts';
import { AdminStore } from './admin-store';
import { CatalogWriter } from './catalog-writer';
import { ConnectorCalls } from './connector-calls';
import { ConnectorTypes } from './connector-types';
import { Database, type StoreServer } from './database';
import { PRUNE_CALLS, PRUNE_CHANGES, PRUNE_HOLDERS, PRUNE_JOBS, PURGE_CONNECTIONS } from './housekeeping';
import { JobAdmin } from './job-admin';
import { PostgresJobStore } from './job-store';
import { PostgresRuntimeStore } from './postgres-runtime-store';
import { type Keys, type PreparedStore, prepareStore } from './prepare-store';
import { SignIns } from './sign-ins';
import { PRUNE_TAILS, Tails } from './tails';

export interface ConfigStoreOptions extends Keys, StoreServer {
  /** Where `{"secretRef": NAME}` finds its file. */
  readonly secretsDir?: string;
  readonly logger: Logger;
}

const HOUSEKEEPING_INTERVAL_MS = 60_000;

export class ConfigStore {
  /** For the supervisor and its pumps. */
  readonly runtime: RuntimeStore;
  readonly jobs: JobStore;
  /** For the API. */
  readonly admin: AdminStore;
  readonly jobAdmin: JobAdmin;
  readonly signIns: SignIns;
  readonly tails: Tails;
  /** For connector apps. */
  readonly connectorTypes: ConnectorTypes;
  readonly connectorCalls: ConnectorCalls;

  private readonly logger: Logger;
  private readonly subscribers = new Set<() => unknown>();
  private readonly housekeeping = setInterval(() => void this.keepHouse(), HOUSEKEEPING_INTERVAL_MS).unref();

  /** There are two pools so that no burst of requests can keep a lease from being renewed. */
  private constructor(
    private readonly runtimePool: Database,
    private readonly adminPool: Database,
    prepared: PreparedStore,
    { secretsDir, logger }: ConfigStoreOptions,
  ) {
    const writer = new CatalogWriter(adminPool, prepared.cipher, () => this.announce());
    this.connectorTypes = new ConnectorTypes(writer);
    this.connectorCalls = new ConnectorCalls(adminPool, prepared.cipher);
    this.tails = new Tails(adminPool, prepared.cipher);
    this.runtime = new PostgresRuntimeStore(runtimePool, prepared, writer, secretsDir, this.connectorCalls, this.tails);
    this.admin = new AdminStore(adminPool, writer, secretsDir);
    this.jobs = new PostgresJobStore(runtimePool, adminPool, writer);
    this.jobAdmin = new JobAdmin(adminPool, writer);
    this.signIns = new SignIns(adminPool);
    this.logger = logger;
  }

  /**
   * Connects and migrates. `STORE_UNAVAILABLE` is worth another try; `STORE_REFUSED`, `STORE_TOO_NEW` and
   * `SECRET_KEY_WRONG` are not.
   */
  static async open(options: ConfigStoreOptions): Promise<ConfigStore> {
    const runtimePool = new Database(options, options.logger);
    const adminPool = new Database(options, options.logger);
    try {
      const prepared = await adminPool.open(() => prepareStore(adminPool, options, options.logger));
      await runtimePool.open(() => runtimePool.query(PRUNE_HOLDERS));
      return new ConfigStore(runtimePool, adminPool, prepared, options);
    } catch (error) {
      await Promise.all([runtimePool.close(), adminPool.close()]);
      throw error;
    }
  }

  /** Calls back after each change of config that this process commits. Gives the way to stop. */
  onChange(callback: () => unknown): () => void {
    this.subscribers.add(callback);
    return () => void this.subscribers.delete(callback);
  }

  /** Calls back if a newer release migrates the store. Every call fails from then on, and changes nothing. */
  onTooNew(callback: (error: MillraceError) => void): void {
    this.runtimePool.onTooNew = this.adminPool.onTooNew = callback;
  }

  /** Only for the one process that can open this store, which then need not wait out the leases of one that was killed. */
  async expireHolders(): Promise<void> {
    await this.runtimePool.query('UPDATE millrace_store.holders SET expires_at = least(expires_at, clock_timestamp())');
  }

  async ping(): Promise<void> {
    await this.runtimePool.query('SELECT 1');
  }

  async close(): Promise<void> {
    clearInterval(this.housekeeping);
    await Promise.all([this.runtimePool.close(), this.adminPool.close()]);
  }

  private announce(): void {
    for (const callback of this.subscribers) {
      new Promise((resolve) => resolve(callback())).catch((error: unknown) =>
        this.logger.warn({ cause: messageOf(error) }, 'A change of config was saved, but not announced'),
      );
    }
  }

  /** A lease can also stop naming a connection by being taken with another spec, which purges nothing itself. */
  private async keepHouse(): Promise<void> {
    await this.adminPool
      .query(PURGE_CONNECTIONS)
      .then(() => this.adminPool.query(PRUNE_CHANGES))
      .then(() => this.adminPool.query(PRUNE_JOBS))
      .then(() => this.adminPool.query(PRUNE_CALLS))
      .then(() => this.adminPool.query(PRUNE_TAILS))
      .catch((error: unknown) => this.logger.debug({ cause: messageOf(error) }, 'The store was not tidied'));
  }
}
