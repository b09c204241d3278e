import { randomUUID } from 'node:crypto';
import { startPostgres } from '@millrace/local-servers';
import { createDatabase, startProxy, tableChecksum, waitFor, type Database, type TcpProxy } from '@millrace/testing';
import { CREATE_ORDERS, ORDER_COLUMNS } from './orders';

type Settings = Readonly<Record<string, string>>;

const SETTINGS = {
  shared_buffers: '512MB',
  track_commit_timestamp: 'on',
  // The benchmark vacuums and checkpoints between runs, so that neither falls inside one.
  autovacuum: 'off',
  checkpoint_timeout: '1d',
  max_wal_size: '64GB',
  // Both ends must sit out a frozen WAL sender.
  wal_sender_timeout: '0',
  wal_receiver_timeout: '0',
  // A new subscription would otherwise wait up to 5 s for its worker.
  wal_retrieve_retry_interval: '50ms',
};

const DRAIN_TIMEOUT_MS = 10 * 60_000;

/** New servers for one contender, so that none inherits another's caches, WAL files or warm broker. */
export class Arena {
  private readonly cleanups: (() => Promise<unknown>)[] = [];
  private readonly abandoned = new AbortController();
  private moveTarget?: (url: string) => Promise<unknown>;
  private proxy?: TcpProxy;
  source!: Database;
  target!: Database;

  /** Runs `use` with an empty table `orders` on each of two PostgreSQL servers, then stops all that was started. */
  static async with<T>(use: (arena: Arena) => Promise<T>, settings: Settings = SETTINGS): Promise<T> {
    const arena = new Arena();
    try {
      const starting = ['source', 'target'].map((name) => arena.startDatabase(name, settings));
      [arena.source, arena.target] = await Promise.all(starting);
      return await use(arena);
    } finally {
      for (const cleanup of arena.cleanups.reverse()) await cleanup();
    }
  }

  /** Stops a server or a contender at the end, latest first. */
  host<Guest extends { stop(): Promise<unknown> }>(guest: Guest): Guest {
    this.atEnd(() => guest.stop());
    return guest;
  }

  atEnd(cleanup: () => Promise<unknown>): void {
    this.cleanups.push(cleanup);
  }

  /** Gives up waiting for changes once a process that carries them has ended. */
  dependOn(name: string, exited: Promise<unknown>): void {
    void exited.then(() => this.abandoned.abort(new Error(`${name} ended`)));
  }

  /** A contender says how it is sent to another address of the target. */
  onTargetMove(move: (url: string) => Promise<unknown>): void {
    this.moveTarget = move;
  }

  /** From the first call on, the contender reaches the target only through this proxy. */
  async proxyToTarget(): Promise<TcpProxy> {
    if (this.proxy) return this.proxy;
    if (!this.moveTarget) throw new Error('The contender cannot be sent through a proxy');
    const proxy = (this.proxy = await startProxy(this.target.url));
    // It goes last, so that the contender can stop in peace.
    this.cleanups.unshift(() => proxy.close());
    const sessions = await this.target.query<{ pid: number }>(
      `select pid from pg_stat_activity where application_name <> ''`,
    );
    await this.moveTarget(proxy.url);
    await waitFor('the contender to leave its direct connections', async () => {
      const left = await this.target.query('select from pg_stat_activity where pid = any ($1)', [
        sessions.map(({ pid }) => pid),
      ]);
      return left.length === 0;
    });
    return proxy;
  }

  /** Runs SQL on the source without waiting for the disk at each commit. The next fence does. */
  async generate(sql: string): Promise<void> {
    const session = await this.source.connect();
    // A loop plans each statement once, and so while the table is still small.
    await session.query(`
      set synchronous_commit = off; set plan_cache_mode = force_generic_plan; set enable_seqscan = off; set jit = off`);
    await session.query(sql);
    await session.end();
  }

  /** Commits a change to row 0, and gives the wait for it to reach the target. */
  async fence(): Promise<() => Promise<unknown>> {
    const note = randomUUID();
    await this.source.query(
      `insert into orders (id, customer_id, status, amount, note, created_at) values (0, 0, 'fence', 0, $1, now())
       on conflict (id) do update set note = $1`,
      [note],
    );
    return () =>
      this.untilFound('the last change to reach the target', `select from orders where id = 0 and note = '${note}'`);
  }

  /** Waits as long as a load may take. */
  until<T>(what: string, condition: () => Promise<T>, intervalMs = 15): ReturnType<typeof waitFor<T>> {
    return waitFor(what, condition, { timeoutMs: DRAIN_TIMEOUT_MS, intervalMs, signal: this.abandoned.signal });
  }

  async untilFound(what: string, sql: string, database = this.target): Promise<void> {
    await this.until(what, async () => (await database.query(sql)).length);
  }

  async untilSlotsAreGone(): Promise<void> {
    await this.until(
      "the source's slots to be dropped",
      async () => (await this.source.query('select from pg_replication_slots')).length === 0,
    );
  }

  async catchUp(): Promise<void> {
    const arrival = await this.fence();
    await arrival();
  }

  /** Empties both tables, since not every contender carries a truncate. */
  async empty(): Promise<void> {
    await this.onBoth('truncate orders');
    await this.catchUp();
  }

  async onBoth(sql: string): Promise<void> {
    await Promise.all([this.source.query(sql), this.target.query(sql)]);
  }

  /** Each table is SQL. */
  async checkTables(table = 'orders', columns = ORDER_COLUMNS, atSource = table): Promise<void> {
    const checksums = [tableChecksum(this.target, table, columns), tableChecksum(this.source, atSource, columns)];
    const [target, source] = (await Promise.all(checksums)).map((checksum) => JSON.stringify(checksum));
    if (target !== source) throw new Error(`The tables differ: the source has ${source}, and the target ${target}`);
  }

  async untilEqual(table: string): Promise<void> {
    await waitFor(`the tables ${table} to be equal`, () => this.checkTables(table).then(() => true));
  }

  private async startDatabase(name: string, settings: Settings): Promise<Database> {
    const server = this.host(await startPostgres({ settings }));
    const database = await createDatabase(server.url, { name });
    this.atEnd(() => database.close());
    await database.query(CREATE_ORDERS);
    return database;
  }
}
