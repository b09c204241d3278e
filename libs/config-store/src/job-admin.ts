import {
  type JobOrder,
  type Json,
  type JsonObject,
  type ListenerConfig,
  MillraceError,
  type Problem,
  problemOf,
} from '@millrace/contracts';
import type { CatalogWriter } from './catalog-writer';
import { type Deed, logDeed } from './change-log';
import type { Database } from './database';
import { failJobs } from './end-jobs';
import { CHOSEN_LETTERS } from './dead-letters';

const MAX_JOBS_PER_LISTENER = 4;

export interface StoredJob {
  readonly id: string;
  readonly kind: JobOrder['kind'];
  readonly listenerId: string;
  readonly listener: string;
  /** What was asked for, without the values of keys. */
  readonly asked: JsonObject;
  readonly by: string;
  readonly state: 'Running' | 'Succeeded' | 'Failed';
  readonly progress: Json;
  readonly result: Json;
  /** Why it failed, or is trying again. */
  readonly problem: Problem | null;
  readonly isHeld: boolean;
  readonly createdAt: Date;
  readonly endedAt: Date | null;
}

const COLUMNS = `id, kind, listener_id AS "listenerId", listener_name AS listener, asked, author AS by, state, progress, result,
  problem, coalesce(holder_id IS NOT NULL AND held_until > now(), false) AS "isHeld", created_at AS "createdAt", ended_at AS "endedAt"`;

/** What the API needs of the store for actions. Each is recorded in the change log, in its own transaction. */
export class JobAdmin {
  constructor(
    private readonly database: Database,
    private readonly writer: CatalogWriter,
  ) {}

  /** Gives its id. The new revision is what wakes the apps that run jobs. */
  async create(listener: ListenerConfig, order: JobOrder, asked: JsonObject, by: string): Promise<string> {
    let id = '';
    await this.writer.revise(async (manager) => {
      const [found] = await manager.query<{ running: number }[]>(
        `SELECT (SELECT count(*)::integer FROM millrace_store.jobs WHERE listener_id = $1 AND state = 'Running') AS running
         FROM millrace_store.listeners WHERE id = $1 AND generation = $2`,
        [listener.id, listener.generation],
      );
      if (!found) throw new MillraceError('EDIT_CONFLICT', 'The listener was deleted or started again meanwhile.');
      if (found.running >= MAX_JOBS_PER_LISTENER) {
        const message = `The listener "${listener.name}" has ${found.running} jobs running, which is the limit.`;
        throw new MillraceError('TOO_MANY_JOBS', message);
      }
      [{ id }] = await manager.query<{ id: string }[]>(
        `INSERT INTO millrace_store.jobs (listener_id, listener_name, generation, kind, job_order, asked, author)
         VALUES ($1, $2, $3, $4, $5, $6, $7) RETURNING id`,
        [listener.id, listener.name, listener.generation, order.kind, JSON.stringify(order), JSON.stringify(asked), by],
      );
      await logDeed(manager, { by, listener: listener.name, action: order.kind, details: { job: id, ...asked } });
      return true;
    });
    return id;
  }

  async get(id: string): Promise<StoredJob | undefined> {
    return (await this.database.query<StoredJob>(`SELECT ${COLUMNS} FROM millrace_store.jobs WHERE id = $1`, [id]))[0];
  }

  /** Newest first. */
  list({
    listenerId,
    olderThan,
    limit,
  }: {
    listenerId?: string;
    olderThan?: string;
    limit: number;
  }): Promise<StoredJob[]> {
    return this.database.query(
      `SELECT ${COLUMNS} FROM millrace_store.jobs
       WHERE ($1::text IS NULL OR listener_id = $1) AND ($2::bigint IS NULL OR id < $2) ORDER BY id DESC LIMIT $3`,
      [listenerId ?? null, olderThan ?? null, limit],
    );
  }

  cancel({ id, listener }: StoredJob, by: string): Promise<void> {
    return this.writer.revise(async (manager) => {
      const [{ filed }] = await manager.query<{ filed: boolean }[]>(
        'SELECT request IS NOT NULL AS filed FROM millrace_store.jobs WHERE id = $1',
        [id],
      );
      const rest = filed ? ' The listener still sends the rows that it had been asked for.' : '';
      const problem = problemOf(new MillraceError('JOB_CANCELLED', `The job was cancelled by "${by}".${rest}`));
      if ((await failJobs(manager, 'id', id, problem)) === 0)
        throw new MillraceError('JOB_ENDED', `The job ${id} has already ended.`);
      await logDeed(manager, { by, listener, action: 'cancel', details: { job: id } });
      return true;
    });
  }

  /** `ids` null: all. `found` has those of the ids that exist. */
  async countLetters(
    listenerId: string,
    ids: readonly string[] | null,
  ): Promise<{ count: number; newest: string; found: string[] }> {
    const [row] = await this.database.query<{ count: number; newest: string; found: string[] }>(
      `SELECT count(*)::integer, coalesce(max(id), 0) AS newest,
         coalesce(array_agg(id::text) FILTER (WHERE $2::bigint[] IS NOT NULL), '{}') AS found
       FROM millrace_store.dead_letters WHERE ${CHOSEN_LETTERS}`,
      [listenerId, ids],
    );
    return row;
  }

  /** Gives how many went. */
  discardLetters({ id, name }: ListenerConfig, ids: readonly string[] | null, by: string): Promise<number> {
    return this.database.transaction('READ COMMITTED', async ({ manager }) => {
      const sql = `DELETE FROM millrace_store.dead_letters WHERE ${CHOSEN_LETTERS}`;
      const [, letters] = await manager.query<[unknown, number]>(sql, [id, ids]);
      if (letters > 0) await logDeed(manager, { by, listener: name, action: 'discard', details: { letters } });
      return letters;
    });
  }

  record(deed: Deed): Promise<void> {
    return this.database.read((manager) => logDeed(manager, deed));
  }
}
