import { symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, expect } from '@jest/globals';
import { findPostgresTool, startPostgres, Watchdog, type LocalPostgres } from '@millrace/local-servers';
import { BUILT_APPS, openDatabase, startStandalone, type Database, type Standalone } from '@millrace/testing';
import { eventually } from '../support/eventually';

/** In an order in which each can be deleted. */
const RESOURCES = ['listeners', 'syncs', 'connections', 'topics', 'tokens'];

/** What the pages take turns on: standalone, and a PostgreSQL server whose names are the manual's. */
export class Stage {
  postgres: LocalPostgres;
  /** The database `postgres`, which is also the store. */
  server: Database;
  product: Standalone;
  /** For `PATH`. */
  programs: string[];
  private bin: ReturnType<typeof Watchdog.withTempFolder>;

  constructor() {
    beforeAll(() => this.start(), 20 * 60_000);
    afterAll(() => this.stop());
  }

  async clear() {
    const { api } = this.product;
    for (const resource of RESOURCES)
      for (const { name } of (await api.get<any>(`/v1/${resource}`)).items)
        await api.delete(`/v1/${resource}/${encodeURIComponent(name)}`);
    await eventually('deleted listeners to be cleared away', async () =>
      expect(await this.server.query('select id from millrace_store.leases')).toEqual([]),
    );
  }

  private async start() {
    this.bin = Watchdog.withTempFolder('bin');
    symlinkSync(join(BUILT_APPS, 'cli/main.js'), join(this.bin.folder, 'millrace'));
    this.programs = [this.bin.folder, dirname(await findPostgresTool('psql'))];
    this.postgres = await startPostgres({ settings: { fsync: 'off' } });
    this.server = openDatabase(this.postgres.url, 'postgres');
    await this.server.query(`create role app login superuser password 'secret'`);
    this.product = await startStandalone({
      MILLRACE_DATABASE_URL: this.postgres.url,
      MILLRACE_CONNECTORS: 'salesforce',
      MILLRACE_LISTENER_RETRY_SECONDS: '1',
    });
  }

  private async stop() {
    await Promise.all([this.product?.stop(), this.server?.close(), this.bin?.watchdog.close()]);
    await this.postgres?.stop();
  }
}
