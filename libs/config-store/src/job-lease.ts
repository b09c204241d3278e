import {
  type CopyRequest,
  type HeldJob,
  type JobLease,
  type JobOutcome,
  type JobState,
  type Json,
  type LetterChoice,
  type LetterPage,
  type Problem,
  type Settlement,
} from '@millrace/contracts';
import type { EntityManager } from 'typeorm';
import type { CatalogWriter } from './catalog-writer';
import { fileRequests } from './copy-requests';
import type { Database } from './database';
import { leaseLost } from './leases';
import { claimLetters, readLetterPage, settleLetters } from './dead-letters';

const jsonOf = (value: unknown): string | null => (value === null ? null : JSON.stringify(value));

export class PostgresJobLease implements JobLease {
  constructor(
    private readonly database: Database,
    private readonly writer: CatalogWriter,
    private readonly job: HeldJob,
    private readonly holderId: string,
  ) {}

  async read(): Promise<JobState> {
    const sql = 'SELECT job_order AS order, progress, request::float8 FROM millrace_store.jobs WHERE id = $1';
    const [state] = await this.database.query<JobState>(sql, [this.job.id]);
    if (!state?.order) throw leaseLost(`job ${this.job.id}`);
    return state;
  }

  report(progress: Json): Promise<void> {
    return this.database.read((manager) => this.set(manager, 'progress = $3', jsonOf(progress)));
  }

  stumble(problem: Problem | null): Promise<void> {
    return this.database.read((manager) => this.set(manager, 'problem = $3', jsonOf(problem)));
  }

  finish(outcome: JobOutcome): Promise<void> {
    const values =
      'result' in outcome ? ['Succeeded', jsonOf(outcome.result), null] : ['Failed', null, jsonOf(outcome.problem)];
    return this.database.read((manager) =>
      this.set(manager, 'state = $3, result = $4, problem = $5, ended_at = now(), job_order = NULL', ...values),
    );
  }

  /** Under the store's lock and with a new revision: ids then rise as they become visible, and every app hears of them. */
  async file(requests: readonly CopyRequest[], letterIds: readonly string[]): Promise<number> {
    let last = 0;
    await this.writer.revise(async (manager) => {
      last = await fileRequests(manager, this.job, requests);
      await this.set(manager, 'request = $3', last);
      await claimLetters(manager, this.job, letterIds, last);
      return true;
    });
    return last;
  }

  async forgetRequests(upToId: number): Promise<void> {
    const sql = 'DELETE FROM millrace_store.copy_requests WHERE listener_id = $1 AND id <= $2';
    await this.database.query(sql, [this.job.listenerId, upToId]);
  }

  letters(choice: LetterChoice, afterId: string): Promise<LetterPage> {
    return readLetterPage(this.database, this.job, choice, afterId);
  }

  settle(settlement: Settlement): Promise<void> {
    return this.database.transaction('READ COMMITTED', async ({ manager }) => {
      await this.set(manager, 'progress = $3', jsonOf(settlement.progress));
      await settleLetters(manager, this.job, settlement);
    });
  }

  private async set(manager: EntityManager, assignments: string, ...values: unknown[]): Promise<void> {
    const [, updated] = await manager.query<[unknown, number]>(
      `UPDATE millrace_store.jobs SET ${assignments} WHERE id = $1 AND holder_id = $2 AND state = 'Running'`,
      [this.job.id, this.holderId, ...values],
    );
    if (updated === 0) throw leaseLost(`job ${this.job.id}`);
  }
}
