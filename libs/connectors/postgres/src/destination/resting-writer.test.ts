import { expect, test } from '@jest/globals';
import { positionOf } from '@millrace/contracts';
import { UNCROWDED } from '@millrace/pipeline';
import { changeOf, createDatabase, DestinationFeed, testPostgres, textTable, waitFor } from '@millrace/testing';
import { postgresDestination } from './connector';

test('in a crowd writers share connections and give up idle ones, and go on where they were unless they have been replaced', async () => {
  const database = await createDatabase((await testPostgres()).url);
  const feeds = Array.from(
    { length: UNCROWDED + 1 },
    (_, at) => new DestinationFeed(postgresDestination, database.url, `writer ${at}`),
  );
  const insert = (at, id) => feeds[at].send([textTable(`t${at}`, ['id']), { op: 'insert', after: [id] }]);
  const writers = `select from pg_stat_activity where datname = current_database() and application_name like 'millrace\\_%'`;
  try {
    for (const at of feeds.keys()) await insert(at, 'before');
    await waitFor('every writer to rest', async () => (await database.query(writers)).length === 0);
    for (const at of feeds.keys()) if (at !== 1) await insert(at, 'after');
    expect(await database.query(writers)).toHaveLength(1);
    expect(await database.query('select id from t0 order by id')).toEqual([{ id: 'after' }, { id: 'before' }]);

    await database.query(`update millrace.marks set token = token + 1 where writer = 'writer 1'`);
    await expect(insert(1, 'stale')).rejects.toMatchObject({ code: 'LEASE_LOST' });
    expect(await database.query('select id from t1')).toEqual([{ id: 'before' }]);
  } finally {
    for (const feed of feeds) await feed.close();
    await database.drop();
  }
});

test("in a crowd, what one writer's trigger does to its session does not reach the next writer", async () => {
  const database = await createDatabase((await testPostgres()).url);
  await database.query(`
    create table t0 (id text primary key);
    create function hook() returns trigger language plpgsql as $$ begin set timezone = 'Asia/Tokyo'; return new; end $$;
    create trigger hook before insert on t0 for each row execute function hook();
    create table t1 (id text primary key, zone text default current_setting('timezone'))`);
  const feeds = Array.from(
    { length: UNCROWDED + 1 },
    (_, at) => new DestinationFeed(postgresDestination, database.url, `writer ${at}`, { sync: { triggers: 'fire' } }),
  );
  const insert = (at, id) => feeds[at].send([textTable(`t${at}`, ['id']), { op: 'insert', after: [id] }]);
  try {
    for (const at of feeds.keys()) await insert(at, 'before');
    for (const at of [0, 1]) await insert(at, 'after');
    expect(await database.query('select distinct zone from t1')).toEqual([{ zone: 'UTC' }]);
  } finally {
    for (const feed of feeds) await feed.close();
    await database.drop();
  }
});

test('in a crowd, a writer whose row is rejected does not keep its connection until its next turn', async () => {
  const database = await createDatabase((await testPostgres()).url);
  await database.query('create table t (id int primary key)');
  // With no check for triggers after it, the write stays its session's last query.
  const { context } = new DestinationFeed(postgresDestination, database.url, '', { sync: { triggers: 'fire' } });
  const changes = [changeOf(textTable('t', ['id']), 1, { op: 'insert', after: ['no number'] })];
  const delivery = { changes, after: '', through: positionOf(changes[0]), cursor: null };
  const writers = [];
  try {
    while (writers.length <= UNCROWDED) {
      const writer = { id: 'writer', generation: 1, pumpId: `lane ${writers.length}`, token: 1 };
      writers.push(await postgresDestination.open({ ...context, writer, signal: new AbortController().signal }));
    }
    for (const writer of writers) await expect(writer.write(delivery)).rejects.toMatchObject({ code: 'ROW_REJECTED' });
    const failed = `select from pg_stat_activity where datname = current_database() and query like '%no' || ' number%'`;
    expect(await database.query(failed)).toHaveLength(1);
  } finally {
    for (const writer of writers) await writer.close();
    await database.drop();
  }
});
