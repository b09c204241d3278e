import { OneAtATime } from '@millrace/pipeline';
import type { Database } from './database';

interface Entry {
  readonly id: string;
  readonly token: string;
  checkpoint?: string;
  status?: string;
}

const WRITE = `
  UPDATE millrace_store.leases
  SET checkpoint = coalesce(given.checkpoint::json, leases.checkpoint), status = coalesce(given.status::json, leases.status)
  FROM unnest($1::text[], $2::bigint[], $3::text[], $4::text[]) AS given (id, token, checkpoint, status)
  WHERE leases.id = given.id AND leases.token = given.token
  RETURNING leases.id || ' ' || leases.token AS key`;
const COLUMNS = ['id', 'token', 'checkpoint', 'status'] as const;

/** A letter that the store's encoding lacks would fail the whole statement, and so the other pumps too. */
const asciiJsonOf = (value: object): string =>
  JSON.stringify(value).replace(/[\x80-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** Saves checkpoints and statuses. Those that come while a statement is under way go together in the next. */
export class ProgressWriter {
  private waiting: { entries: Map<string, Entry>; written: Promise<ReadonlySet<string>> } | undefined;
  /** Two at once could deadlock. */
  private readonly statements = new OneAtATime();

  constructor(private readonly database: Database) {}

  /** False if the lease no longer has that token. */
  async write(id: string, token: string, column: 'checkpoint' | 'status', value: object): Promise<boolean> {
    const key = `${id} ${token}`;
    const { entries, written } = (this.waiting ??= this.gather());
    entries.set(key, { ...entries.get(key), id, token, [column]: asciiJsonOf(value) });
    return (await written).has(key);
  }

  private gather(): NonNullable<ProgressWriter['waiting']> {
    const entries = new Map<string, Entry>();
    const written = this.statements.run(() => {
      this.waiting = undefined;
      return this.send([...entries.values()]);
    });
    return { entries, written };
  }

  private async send(entries: readonly Entry[]): Promise<ReadonlySet<string>> {
    const columns = COLUMNS.map((column) => entries.map((entry) => entry[column]));
    return new Set((await this.database.query<{ key: string }>(WRITE, columns)).map(({ key }) => key));
  }
}
