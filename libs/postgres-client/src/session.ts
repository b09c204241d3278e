import type { Socket } from 'node:net';
import type { ConnectionAttributes, MillraceError } from '@millrace/contracts';
import pg from 'pg';
import { announcedPidOf, connect, socketOf, type ConnectOptions } from './connect';
import { endpointOf, type Endpoint } from './connection-url';
import { greet, type Ask } from './greeting';
import { SELF_HOSTED, type Hosting } from './hosting';
import { pinSettings } from './pinned-settings';
import { claimSession, guardOf, sharedSessionError } from './pooled-session';
import type { Script } from './script';
import { Spares, reuseLeftMs } from './spares';
import { classify } from './sql-errors';

const DEADLINE_MS = 5 * 60_000;
const OPENING_DEADLINE_MS = 30_000;
const REUSE_DEADLINE_MS = 3_000;

export interface SessionOptions extends Partial<ConnectOptions> {
  readonly settings?: Readonly<Record<string, string>>;
}

export interface TaskOptions extends Pick<SessionOptions, 'signal' | 'settings'> {
  /** Logs in anew, for a task that must meet the server as it is now. */
  readonly fresh?: boolean;
}

/** One connection. Every call has a deadline and fails with a `MillraceError`; aborting the signal closes it. */
export class Session {
  private static readonly spares = new Spares<Session>();

  readonly openedAt = performance.now();
  hosting: Hosting = SELF_HOSTED;
  isPooled = false;
  /** Runs ahead of whatever carries users' values. */
  private guard = '';

  private constructor(
    private ownClient: pg.Client | undefined,
    readonly endpoint: Endpoint,
    private signal: AbortSignal | undefined,
  ) {
    signal?.addEventListener('abort', this.close);
  }

  /** Refuses a pooler that would share the session, before any setting could reach its other clients. */
  static async open(connection: ConnectionAttributes, options: SessionOptions = {}): Promise<Session> {
    const session = await Session.connect(endpointOf(connection), options);
    try {
      const { pid, hosting } = await greet(session.ask);
      session.hosting = hosting;
      session.isPooled = pid !== announcedPidOf(session.client);
      // A pooler may also turn a replication connection into an ordinary one, on which this command fails.
      if (session.isPooled) await (options.replication ? session.ask('IDENTIFY_SYSTEM') : session.claim());
      await session.ask(pinSettings(options.settings));
    } catch (error) {
      session.close();
      throw error;
    }
    return session;
  }

  private static async connect(endpoint: Endpoint, options: SessionOptions): Promise<Session> {
    return new Session(await connect(endpoint, { applicationName: 'millrace', ...options }), endpoint, options.signal);
  }

  /** For a short task, which may get the connection that the one before it used, wiped clean. */
  static async with<T>(
    connection: ConnectionAttributes,
    options: TaskOptions,
    work: (session: Session) => Promise<T>,
  ): Promise<T> {
    const key = JSON.stringify(endpointOf(connection));
    const spare = options.fresh ? undefined : await Session.spares.take(key)?.reuse(options);
    const session = spare ?? (await Session.open(connection, options));
    try {
      const result = await work(session);
      await session.putAside(key);
      return result;
    } catch (error) {
      session.close();
      throw error;
    }
  }

  /** Moves its connection to a new session, which is idle unless it has a signal. This one has none until it takes one over. */
  handOver(signal?: AbortSignal): Session {
    const heir = new Session(undefined, this.endpoint, signal);
    heir.moveFrom(this);
    return heir;
  }

  /** Goes on with another session's connection. That session is then over. */
  takeOver(donor: Session): void {
    this.moveFrom(donor);
    donor.close();
  }

  get socket(): Socket {
    return socketOf(this.client);
  }

  /** For catalogs and bookkeeping. Users' values go through `run` and `copyOut`, where nothing parses them. */
  async query<R extends object>(sql: string, parameters: unknown[] = [], deadlineMs = DEADLINE_MS): Promise<R[]> {
    const result = await this.within(deadlineMs, this.client.query<R>(sql, parameters));
    return result.rows;
  }

  async queryOne<R extends object>(sql: string, parameters: unknown[] = []): Promise<R> {
    return (await this.query<R>(sql, parameters))[0];
  }

  /** Runs a user's SQL, which the server takes only if it is one statement. Values are bound, and cells stay text. */
  statement(
    text: string,
    values: readonly (string | null)[] = [],
    onRow?: (cells: (string | null)[]) => void,
  ): Promise<pg.FieldDef[]> {
    const config = {
      text,
      values: [...values],
      rowMode: 'array',
      queryMode: 'extended',
      types: { getTypeParser: () => String },
    };
    const done = new Promise<pg.FieldDef[]>((resolve, reject) => {
      const query = new pg.Query<(string | null)[]>(config as pg.QueryConfig);
      query.on('row', (cells) => onRow?.(cells));
      query.on('end', ({ fields }) => resolve(fields)).on('error', reject);
      this.client.query(query);
    });
    return this.within(DEADLINE_MS, done);
  }

  /** Runs the script as one transaction, in one round trip. */
  run(script: Script, deadlineMs = DEADLINE_MS): Promise<void> {
    return this.submit(deadlineMs, () => {
      this.socket.cork();
      for (const message of script.messages(this.guard)) this.socket.write(message);
      this.socket.uncork();
    });
  }

  /** Each line, with its newline, is valid only during the call. */
  copyOut(sql: string, onLine: (line: Buffer) => void): Promise<void> {
    return this.submit(DEADLINE_MS, (connection) => connection.query(this.guard + sql), onLine);
  }

  classify(error: unknown): MillraceError {
    return classify(error, this.endpoint, this.hosting);
  }

  readonly close = (): void => {
    this.signal?.removeEventListener('abort', this.close);
    if (!this.ownClient) return;
    // Says goodbye without waiting for an answer, which a dead link would never give.
    void this.client.end();
    this.socket.destroy();
  };

  private get client(): pg.Client {
    if (!this.ownClient) throw new Error('The session has handed over its connection.');
    return this.ownClient;
  }

  private moveFrom(donor: Session): void {
    [this.ownClient, donor.ownClient] = [donor.client, undefined];
    [this.hosting, this.isPooled, this.guard] = [donor.hosting, donor.isPooled, donor.guard];
    if (!this.signal) this.socket.unref();
    else if (this.signal.aborted) this.close();
    else this.socket.ref();
  }

  private readonly ask: Ask = (sql) => this.query(sql, [], OPENING_DEADLINE_MS);

  private async putAside(key: string): Promise<void> {
    // Wiping would end the claim on a pooler's session.
    if (this.isPooled || reuseLeftMs(this) <= 0 || !(await this.survives('discard all'))) return this.close();
    this.signal?.removeEventListener('abort', this.close);
    this.socket.unref();
    Session.spares.keep(key, this);
  }

  private async reuse({ signal, settings }: TaskOptions): Promise<Session | undefined> {
    this.socket.ref();
    this.signal = signal;
    signal?.addEventListener('abort', this.close);
    if (!signal?.aborted && (await this.survives(pinSettings(settings)))) return this;
    this.close();
    return undefined;
  }

  /** Whether an idle connection still answers. */
  survives(sql: string): Promise<boolean> {
    return this.query(sql, [], REUSE_DEADLINE_MS).then(
      () => true,
      () => false,
    );
  }

  private async claim(): Promise<void> {
    const visitor = await Session.connect(this.endpoint, { signal: this.signal });
    const identity = await claimSession(this.ask, visitor.ask).finally(visitor.close);
    if (identity === null) throw sharedSessionError(this.endpoint, this.hosting);
    this.guard = guardOf(identity);
  }

  private submit(
    deadlineMs: number,
    send: (connection: pg.Connection) => void,
    onLine?: (line: Buffer) => void,
  ): Promise<void> {
    const ignore = (): void => undefined;
    const done = new Promise<void>((resolve, reject) => {
      const submittable = {
        submit: send,
        handleError: reject,
        handleReadyForQuery: () => resolve(),
        handleCopyData: ({ chunk }: { chunk: Buffer }) => onLine?.(chunk),
        handleCopyInResponse: ignore,
        handleRowDescription: ignore,
        handleDataRow: ignore,
        handleCommandComplete: ignore,
      };
      this.client.query(submittable);
    });
    return this.within(deadlineMs, done);
  }

  private async within<T>(deadlineMs: number, request: Promise<T>): Promise<T> {
    const giveUp = (): void => void this.socket.destroy(new Error(`no answer came within ${deadlineMs / 1000} s`));
    const deadline = setTimeout(giveUp, deadlineMs);
    try {
      return await request;
    } catch (error) {
      throw this.classify(error);
    } finally {
      clearTimeout(deadline);
    }
  }
}
