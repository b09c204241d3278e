import { expect } from '@jest/globals';
import { waitFor, waitForListener, type ApiClient, type Database, type WaitOptions } from '@millrace/testing';
import { eventually } from './eventually';
import { checksumOf, differenceOf } from './table-contents';

export interface Ends {
  readonly source: Database;
  readonly table: string;
  readonly target: Database;
  readonly into: string;
}

/** One listener, as its user sees it. */
export class Listener {
  readonly path: string;

  constructor(
    readonly api: ApiClient,
    readonly name: string,
    readonly ends: Ends,
    readonly config: object,
  ) {
    this.path = `/v1/listeners/${name}`;
  }

  save() {
    return this.api.put<any>(this.path, this.config);
  }

  /** Tries to save it, and gives the problem that the API answers with. */
  async refusal() {
    const { status, body } = await this.api.request<any>('PUT', this.path, this.config);
    expect({ status, body }).toMatchObject({ status: 422, body: { detail: expect.any(String) } });
    expect(JSON.stringify(body)).not.toMatch(/\bat .*:\d+:\d+/);
    expect((await this.api.request('GET', this.path)).status).toBe(404);
    return body;
  }

  read() {
    return this.api.get<any>(this.path);
  }

  patch(change: object) {
    return this.api.patch<any>(this.path, change);
  }

  async deadLetters() {
    return (await this.api.get<any>(`${this.path}/dead-letters`)).items;
  }

  copied(options?: WaitOptions) {
    return waitForListener(this.api, this.name, { intervalMs: 200, ...options });
  }

  /** Waits until its status matches, and gives that status. */
  async shows(expected: Record<string, unknown>) {
    let status;
    await eventually("the listener's status", async () => {
      status = await this.read();
      expect(status).toMatchObject(expected);
    }).catch((error) => {
      throw new Error(`${error.message}\nStatus: ${JSON.stringify(status)}`);
    });
    return status;
  }

  /** Disables it, and waits until it has left the destination. It must be the only one that writes there. */
  async disable() {
    await this.patch({ status: 'Disabled' });
    await eventually('the listener to disconnect', async () =>
      expect(
        await this.ends.target.query(
          `select pid from pg_stat_activity where datname = current_database() and application_name like 'millrace\\_%'`,
        ),
      ).toEqual([]),
    );
  }

  enable() {
    return this.patch({ status: 'Enabled' });
  }

  /** Waits until the destination has a row that meets the SQL condition. */
  async delivers(condition: string, options?: WaitOptions) {
    const { target, into } = this.ends;
    await waitFor(
      `a row with ${condition} at the destination`,
      async () => (await target.query(`select from ${into} where ${condition} limit 1`)).length,
      { timeoutMs: 60_000, ...options },
    ).catch((error) => this.explain(error));
  }

  /** Waits until the two tables are equal, value for value as text. The source must be at rest. */
  async converges(options?: WaitOptions) {
    const { source, table, target, into } = this.ends;
    const wanted = await checksumOf(source, table);
    await eventually(
      'the tables to be equal',
      async () => expect(await checksumOf(target, into)).toEqual(wanted),
      options,
    ).catch(async (error) => this.explain(error, await differenceOf(this.ends).catch(String)));
  }

  /** Runs each step at the source, and waits for it to arrive before the next. */
  async follows(...steps: string[]) {
    for (const sql of steps) {
      await this.ends.source.query(sql);
      await this.converges();
    }
  }

  /** It runs on the position that it began with, and has lost and set aside nothing. */
  async isUnscathed() {
    await this.shows({ state: 'Running', active: true, generation: 1, lastGap: null, deadLetters: 0 });
  }

  private async explain(error: Error, detail = ''): Promise<never> {
    throw new Error(`${error.message}\n${detail}\nStatus: ${JSON.stringify(await this.read().catch(String))}`);
  }
}
