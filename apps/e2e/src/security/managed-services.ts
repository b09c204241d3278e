import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { startPgBouncer, startPostgres } from '@millrace/local-servers';
import { Session } from '@millrace/postgres-client';
import { createDatabase, openDatabase, waitFor } from '@millrace/testing';
import { postgres } from './postgres';
import { expectRefusal } from './refusals';

const rds = `alter database :name set rds.logical_replication = off`;

/** What makes a database look like the service's, and a part of the fix for wal_level, REPLICATION, slots and a pooler. */
const SERVICES = [
  [
    'Amazon RDS',
    rds,
    [
      'rds.logical_replication to 1 in a custom DB parameter',
      'GRANT rds_replication TO "app"',
      'DB parameter group',
      'RDS Proxy',
    ],
  ],
  [
    'Amazon Aurora',
    `${rds}; create function aurora_version() returns text return '16.4.0'`,
    ['DB cluster parameter group', 'GRANT rds_replication TO "app"', 'the writer instance', 'RDS Proxy'],
  ],
  [
    'Cloud SQL',
    `alter database :name set cloudsql.logical_decoding = off`,
    ['cloudsql.logical_decoding to on', 'cloudsqlsuperuser', 'database flags', 'Managed Connection Pooling'],
  ],
  [
    'Supabase',
    `alter database :name set supautils.privileged_role = postgres`,
    [
      'wal_level = logical',
      'REPLICATION; as postgres',
      'supabase postgres-config update',
      'session pooler on port 5432',
    ],
  ],
  [
    "a server restored from a service's dump",
    'select',
    ['ALTER SYSTEM SET wal_level', 'Run ALTER ROLE "app" REPLICATION', 'restart the server', 'pool_mode = session'],
  ],
] as const;

export function managedServiceCases() {
  let server, pooler, admin;
  beforeAll(async () => {
    const settings = { fsync: 'off', wal_level: 'replica', max_replication_slots: '1', max_wal_senders: '1' };
    server = await startPostgres({ settings });
    pooler = await startPgBouncer({ serverUrl: server.url, settings: { pool_mode: 'transaction' } });
    admin = openDatabase(server.url, 'postgres');
    await admin.query(`
      create role rds_superuser; create role cloudsqlsuperuser; create role supabase_admin;
      create role app login password 'app'; create role reader login replication password 'reader';
      select pg_create_physical_replication_slot('the_only_one')`);
  }, 20 * 60_000);
  afterAll(() => Promise.all([admin?.close(), pooler?.stop(), server?.stop()]));

  const as = (user, url) => Object.assign(new URL(url), { username: user, password: user }).href;
  const fixesOf = async (connection) =>
    Object.fromEntries((await postgres.check(connection)).map(({ name, fix }) => [name, fix]));

  test.each(SERVICES)('fixes are worded for %s', async (name, disguise, [walLevel, replication, slots, pooling]) => {
    const database = await createDatabase(server.url);
    await database.query(disguise.replace(':name', database.name));
    await database.close();
    const { url } = database;

    const fixes = await fixesOf({ url: as('app', url) });
    expect(fixes).toMatchObject({
      wal_level: expect.stringContaining(walLevel),
      replication: expect.stringContaining(replication),
      slots: expect.stringContaining(slots),
    });
    expect(fixes.max_slot_wal_keep_size).toContain(disguise === 'select' ? 'ALTER SYSTEM' : `On ${name},`);
    expect((await fixesOf({ url: pooler.through(url) })).pooler).toContain(pooling);

    const onlySender = await Session.open({ url }, { replication: true });
    try {
      await expectRefusal(
        onlySender.query('CREATE_REPLICATION_SLOT more PHYSICAL'),
        'SLOTS_EXHAUSTED',
        new RegExp(slots),
      );
      expect((await fixesOf({ url })).replication).toContain(slots);
    } finally {
      onlySender.close();
    }
    await waitFor('the sender to end', async () => (await admin.query('table pg_stat_replication')).length === 0);
  });

  test('CREATE is asked of a source only where Millrace makes the publication', async () => {
    const url = as('reader', server.url);
    expect((await fixesOf({ url })).privileges).toContain('GRANT CREATE');
    expect(await fixesOf({ url, publication: { name: 'theirs', manage: false } })).not.toHaveProperty('privileges');
  });
}
