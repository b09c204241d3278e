import { MillraceError, problemOf, type ConnectionAttributes, type Json } from '@millrace/contracts';
import { OneAtATime } from '@millrace/pipeline';
import { quoteName, Session, sqlStateOf } from '@millrace/postgres-client';
import type { Keeper } from './keeper';

const DEADLINE_MS = 30_000;
const SETTINGS = {
  // Ends the turn of an instance that is frozen, or whose machine has gone. A live one confirms every second.
  idle_session_timeout: '60s',
  // The source is told that it may discard whatever comes before a saved position.
  synchronous_commit: 'on',
};
/** A missing privilege, and a database that is read-only. */
const REFUSALS: unknown[] = ['42501', '25006'];

/** Writes through the session that holds the lock, so an instance that has been replaced can write nothing. */
export class PostgresKeeper implements Keeper {
  private readonly schema: string;
  private readonly table: string;
  private exists = { schema: false, table: false };
  private readonly queries = new OneAtATime();

  private constructor(
    private readonly session: Session,
    name: string,
  ) {
    this.schema = quoteName(`millrace_runner_${name}`);
    this.table = `${this.schema}.state`;
  }

  static async take(connection: ConnectionAttributes, name: string): Promise<Keeper | null> {
    const session = await Session.open(connection, { applicationName: 'millrace-runner', settings: SETTINGS });
    const keeper = new PostgresKeeper(session, name);
    const isTaken = await keeper
      .lock()
      .catch((error: unknown) => keeper.close().then(() => Promise.reject(error as Error)));
    if (!isTaken) await keeper.close();
    return isTaken ? keeper : null;
  }

  async keys(): Promise<string[]> {
    const rows = this.exists.table ? await this.query<{ key: string }>(`select key from ${this.table}`) : [];
    return rows.map(({ key }) => key);
  }

  async read(key: string): Promise<Json> {
    if (!this.exists.table) return null;
    const [row] = await this.query<{ value: Json }>(`select value from ${this.table} where key = $1`, [key]);
    return row?.value ?? null;
  }

  async write(key: string, value: Json): Promise<void> {
    if (!this.exists.table) {
      // IF NOT EXISTS would ask for the right to create schemas even where an administrator has made this one.
      const schema = this.exists.schema ? '' : `create schema ${this.schema};`;
      await this.query(`${schema} create table ${this.table} (key text primary key, value json not null)`);
      this.exists = { schema: true, table: true };
    }
    await this.query(`insert into ${this.table} values ($1, $2) on conflict (key) do update set value = $2`, [
      key,
      JSON.stringify(value),
    ]);
  }

  async delete(key: string): Promise<void> {
    await this.query(`delete from ${this.table} where key = $1`, [key]);
  }

  async confirm(): Promise<void> {
    await this.query('select');
  }

  async erase(): Promise<void> {
    if (this.exists.table) await this.query(`drop table ${this.table}`);
    const sql = `select from pg_namespace where oid = to_regnamespace($1) and pg_has_role(nspowner, 'usage')`;
    if ((await this.query(sql, [this.schema])).length > 0) await this.query(`drop schema ${this.schema}`);
  }

  close(): Promise<void> {
    return Promise.resolve(this.session.close());
  }

  private async lock(): Promise<boolean> {
    const lock = 'select pg_try_advisory_lock(hashtextextended($1, 0)) as taken';
    const [{ taken }] = await this.query<{ taken: boolean }>(lock, [this.schema]);
    const look = 'select to_regnamespace($1) is not null as schema, to_regclass($2) is not null as table';
    if (taken) [this.exists] = await this.query<typeof this.exists>(look, [this.schema, this.table]);
    return taken;
  }

  /** One at a time, as a session takes them. */
  private query<Row extends object>(sql: string, parameters: unknown[] = []): Promise<Row[]> {
    const rows = this.queries.run(() => this.session.query<Row>(sql, parameters, DEADLINE_MS));
    return rows.catch((error: unknown) => {
      if (!REFUSALS.includes(sqlStateOf(error))) throw error;
      const cause = `The runner cannot keep its position in the schema ${this.schema}: ${problemOf(error).message}`;
      throw new MillraceError('RUNNER_STATE_UNUSABLE', cause, {
        fix: 'Create that schema and let its user own it, or set state to a folder or to the URL of another database.',
      });
    });
  }
}
