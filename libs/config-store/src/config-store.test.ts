import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test } from '@jest/globals';
import { DEFAULT_RULES, MillraceError } from '@millrace/contracts';
import { startPostgres } from '@millrace/local-servers';
import { createDatabase, startProxy, testPostgres, waitFor } from '@millrace/testing';
import { PRUNE_JOBS } from './housekeeping';
import { ConfigStore } from './index';

const KEY = 'the first key, of thirty-two characters';
const NEW_KEY = 'the second key, of thirty-two characters';
const SECRET = 'correct-horse';
const quiet = () => undefined;
const logger = { debug: quiet, info: quiet, warn: quiet, error: quiet };
const problem = new MillraceError('TABLE_MISSING', 'No table named \0.');

let database, store, cleanups;

async function open(options = {}) {
  const opened = await ConfigStore.open({ databaseUrl: database.url, secretKey: KEY, logger, ...options });
  cleanups.push(() => opened.close());
  return opened;
}

const connection = (id, attributes: object = { password: SECRET }) => {
  return { id, name: id, type: 'postgres', visible: {}, attributes, revision: 0 };
};
const sync = {
  name: 'copy',
  destinationType: 'postgres',
  connectionId: 'to',
  destination: {},
  sweep: false,
  triggers: 'skip',
  rules: DEFAULT_RULES,
  paused: false,
  lookup: null,
  hasSecrets: false,
};
const listener = {
  ...{
    id: 'l1',
    name: 'orders',
    generation: 1,
    generationCause: null,
    sourceType: 'postgres-cdc',
    connectionId: 'from',
  },
  ...{
    topic: { table: 't' },
    constants: {},
    syncName: 'copy',
    status: 'Enabled',
    active: true,
    started: true,
    problem: null,
  },
  ...{ autoOffsetReset: null, route: 'direct', heartbeatIntervalMs: 0, captureId: 'c1', topicId: null },
  ...{ ordering: null, layout: null, replay: null, heartbeatTopic: null },
};
const nothing = { connections: [], topics: [], syncs: [], listeners: [], tokens: [] };
const catalog = {
  ...nothing,
  connections: [connection('from'), connection('to')],
  syncs: [sync],
  listeners: [listener],
};
const spec = { kind: 'direct', id: 'pump', held: false, revision: 1, connectionIds: ['from', 'to'], listener, sync };
const save = (changes = {}, to = store) => to.admin.change(() => ({ ...catalog, ...changes }), 'ann');
const storedListener = async () => (await store.runtime.snapshot()).listeners[0];

beforeEach(async () => {
  database = await createDatabase((await testPostgres()).url);
  cleanups = [() => database.drop()];
});

afterEach(async () => {
  for (const cleanup of cleanups.reverse()) await cleanup();
});

describe('opening', () => {
  test('apps that start at once migrate once, and agree on the id', async () => {
    const stores = await Promise.all(Array.from({ length: 6 }, () => open()));
    expect(new Set(stores.map(({ runtime }) => runtime.storeId)).size).toBe(1);
    expect(stores[0].runtime.storeId).toMatch(/^[0-9a-f]{8}$/);
    expect(await database.query('select from millrace_store.migrations')).toHaveLength(2);
  });

  test('stops at a store from a newer release', async () => {
    await open();
    await database.query(`insert into millrace_store.migrations (timestamp, name) values (99, 'Later0000000000099')`);
    await expect(open()).rejects.toMatchObject({ code: 'STORE_TOO_NEW' });
  });

  test('tells a refusal from an outage', async () => {
    await expect(open({ databaseUrl: `${database.url}_missing` })).rejects.toMatchObject({ code: 'STORE_REFUSED' });
  });

  test('is unavailable while its server restarts, and then works again', async () => {
    const server = await startPostgres();
    cleanups.push(() => server.stop());
    store = await open({ databaseUrl: server.url });
    await save();
    await server.restart(async () => {
      const calls = [() => store.ping(), () => store.runtime.snapshot(), save, () => open({ databaseUrl: server.url })];
      for (const call of calls) await expect(call()).rejects.toMatchObject({ code: 'STORE_UNAVAILABLE' });
    });
    expect(await store.runtime.keepAlive('a', 1000, null)).toMatchObject({ revision: 1 });
    expect((await save(nothing)).listeners).toEqual([]);
  });

  test('a session that the server ends in the middle of a change loses that change alone', async () => {
    store = await open();
    const blocker = await database.connect();
    await blocker.query('begin; lock millrace_store.listeners');
    const outcome = save().catch((error) => error);
    const terminate = `select pg_terminate_backend(pid) from pg_stat_activity
      where datname = current_database() and wait_event_type = 'Lock'`;
    await waitFor('the change to wait', async () => (await database.query(terminate)).length);
    expect(await outcome).toMatchObject({ code: 'STORE_UNAVAILABLE' });
    await blocker.query('rollback');
    expect((await save()).listeners).toMatchObject([{ revision: 1 }]);
  });

  test('gives up on a server that has gone silent', async () => {
    const proxy = await startProxy(database.url);
    cleanups.push(() => proxy.close());
    store = await open({ databaseUrl: proxy.url });
    proxy.freeze();
    const calls = await Promise.allSettled([store.ping(), save(), open({ databaseUrl: proxy.url })]);
    expect(calls).toMatchObject(Array(3).fill({ reason: { code: 'STORE_UNAVAILABLE' } }));
    proxy.resume();
    expect(await store.runtime.keepAlive('a', 1000, null)).toMatchObject({ revision: 0 });
  });
});

describe('an open store', () => {
  beforeEach(async () => {
    store = await open();
    await save();
  });

  test('only a change raises the revision, and only on its rows', async () => {
    let announced = 0;
    store.onChange(() => announced++);
    await save();
    expect([announced, (await store.runtime.snapshot()).revision]).toEqual([0, 1]);
    await save({ syncs: [{ ...sync, sweep: true }] });
    expect(announced).toBe(1);
    expect(await store.runtime.snapshot()).toMatchObject({
      revision: 2,
      syncs: [{ sweep: true, revision: 2 }],
      listeners: [{ ...listener, revision: 1 }],
    });
  });

  test('writers in several processes lose no change', async () => {
    const stores = [store, await open()];
    const add = (index) => (old) => ({ ...old, connections: [...old.connections, connection(`c${index}`)] });
    await Promise.all(Array.from({ length: 20 }, (_, index) => stores[index % 2].admin.change(add(index), 'ann')));
    const { revision, connections } = await store.runtime.snapshot();
    expect([revision, connections.length]).toEqual([21, 22]);
  });

  test("a pump's verdict counts only on the config that it ran with", async () => {
    await save({ connections: [connection('from'), connection('to', { password: 'mended' })] });
    await store.runtime.disableListener('l1', 1, problem);
    expect(await storedListener()).toMatchObject({ status: 'Enabled', problem: null });
    await store.runtime.disableListener('l1', 2, problem);
    await store.runtime.deactivateListener('l1', 3, problem);
    await Promise.all([1, 2].map(() => store.runtime.startGeneration('l1', 4, problem)));
    const stored = { code: problem.code, message: problem.message };
    expect(await storedListener()).toMatchObject({ status: 'Disabled', active: false, problem: stored, generation: 2 });
  });

  test('a resize raises the revision of a topic and its listeners, and a rename only that of the store', async () => {
    const listeners = [{ ...listener, route: 'cluster', topicId: 't1' }];
    for (const [edit, revision, topicRevision] of [
      [{}, 2, 2],
      [{ name: 'quick' }, 3, 2],
      [{ name: 'quick', size: 'Large' }, 4, 4],
    ]) {
      await save({ topics: [{ id: 't1', name: 'fast', size: 'Small', ...edit }], listeners });
      expect(await store.runtime.snapshot()).toMatchObject({
        revision,
        topics: [{ ...edit, revision: topicRevision }],
        listeners: [{ topicId: 't1', revision: topicRevision }],
      });
    }
    expect((await save(nothing)).topics).toEqual([]);
  });

  test('a change and its entry in the log are saved together or not at all', async () => {
    await database.query('alter table millrace_store.changes add check (false) not valid');
    await expect(save(nothing)).rejects.toMatchObject({ code: 'STORE_UNAVAILABLE' });
    expect(await storedListener()).toMatchObject({ id: 'l1' });
  });

  test('peers are the live holders of one role', async () => {
    const { runtime } = store;
    await runtime.keepAlive('c', 60_000, 'listen');
    await runtime.keepAlive('gone', 0, 'listen');
    await runtime.keepAlive('other', 60_000, 'capture');
    expect(await runtime.keepAlive('none', 60_000, null)).toEqual({ revision: 1, peers: [] });
    expect((await runtime.keepAlive('b', 60_000, 'listen')).peers).toEqual(['b', 'c']);
    expect((await runtime.keepAlive('c', 60_000, 'listen')).peers).toEqual(['b', 'c']);
  });

  describe('a cut', () => {
    const topic = { id: 't1', partitions: 4 };
    const lanes = [1, 3].map((partition) => ({ partition, origin: 2 ** 40 }));
    const layout = { number: 1, topic, lanes, earlier: { changes: 0, warnings: { odd: '\0' } } };

    test('is a change of config, made once, that is not logged and ends with its generation', async () => {
      const { runtime, admin } = store;
      const logged = await admin.changes({ resources: ['listener'], limit: 9 });
      let announced = 0;
      store.onChange(() => announced++);
      const lease = await runtime.acquire(spec, 'a');
      await lease.cut(layout);
      await lease.cut({ ...layout, number: 2 });
      expect(await runtime.snapshot()).toMatchObject({ revision: 2, listeners: [{ layout, revision: 2 }] });
      expect([announced, await admin.changes({ resources: ['listener'], limit: 9 })]).toEqual([1, logged]);
      const current = [runtime.isCurrent('l1', 1), runtime.isCurrent('l1', 2), runtime.isCurrent('gone', 2)];
      expect(await Promise.all(current)).toEqual([false, true, false]);
      await runtime.startGeneration('l1', 2, problem);
      expect(await storedListener()).toMatchObject({ generation: 2, layout: null });
      expect(await runtime.lanesPerPartition(topic, 'l2')).toEqual({});
    });

    test('is refused to a holder that has a successor', async () => {
      const lease = await store.runtime.acquire(spec, 'a');
      await store.runtime.acquire(spec, 'b');
      await expect(lease.cut(layout)).rejects.toMatchObject({ code: 'LEASE_LOST' });
      expect(await storedListener()).toMatchObject({ layout: null, revision: 1 });
    });

    test("counts among other listeners' lanes, on that size of that topic", async () => {
      const { runtime } = store;
      await (await runtime.acquire(spec, 'a')).cut(layout);
      expect(await runtime.lanesPerPartition(topic, 'l2')).toEqual({ 1: 1, 3: 1 });
      expect(await runtime.lanesPerPartition(topic, 'l1')).toEqual({});
      expect(await runtime.lanesPerPartition({ ...topic, partitions: 8 }, 'l2')).toEqual({});
    });
  });

  test('keeps a dead letter once, a gap without a revision, and both only as long as their listener', async () => {
    const change = Buffer.from([0, 255]);
    const table = { schema: 's', name: 't' };
    const letter = { listenerId: 'l1', generation: 1, position: 'p', op: 'insert', table, problem, change };
    await Promise.all([store.runtime.saveDeadLetter(letter), store.runtime.saveDeadLetter(letter)]);
    await store.runtime.recordGap('l1', problem);
    expect(await store.runtime.keepAlive('a', 0, null)).toMatchObject({ revision: 1 });
    expect((await store.admin.listenerFacts(['l1'])).get('l1')).toMatchObject({
      deadLetters: 1,
      lastGap: { message: problem.message },
    });
    expect(await store.admin.deadLetters('l1', { after: '0', limit: 9, maxChangeBytes: 2 })).toMatchObject([
      { table, change },
    ]);
    await save({ listeners: [] });
    await store.runtime.saveDeadLetter(letter);
    expect(await database.query('select from millrace_store.dead_letters')).toEqual([]);
  });

  test("drops only the letters that a pump's earlier attempts copied past where it resumes", async () => {
    const letter = { listenerId: 'l1', generation: 1, op: 'copy', table: { schema: 's', name: 't' }, problem };
    const copiers = { a: ['ours', 1], b: ['ours', 1], c: ['ours', 3], d: ['other', 1], e: [] };
    for (const [position, [pumpId, token]] of Object.entries(copiers))
      await store.runtime.saveDeadLetter({
        ...letter,
        position,
        change: Buffer.of(1),
        copiedBy: pumpId && { pumpId, token },
      });
    await store.runtime.dropCopiedLetters('l1', { pumpId: 'ours', token: 2 }, 'a');
    const left = await database.query('select position from millrace_store.dead_letters order by 1');
    expect(left.map(({ position }) => position)).toEqual(['a', 'c', 'd', 'e']);
  });

  describe('leases', () => {
    const checkpoint = { position: 'p', written: 'p', cursor: { key: '\0' } };

    test('of many processes that race, one wins', async () => {
      const holders = ['a', 'b', 'c', 'd', 'e'];
      await Promise.all(holders.map((holder) => store.runtime.keepAlive(holder, 60_000)));
      const leases = await Promise.all(holders.map((holder) => store.runtime.acquire(spec, holder)));
      expect(leases.filter(Boolean)).toHaveLength(1);
      expect(await store.runtime.heldByOthers('z')).toEqual(new Set(['pump']));
      expect(await store.runtime.heldByOthers(holders[leases.findIndex(Boolean)])).toEqual(new Set());
    });

    test('a process that is alone with the store need not wait for one that was killed', async () => {
      await store.runtime.keepAlive('killed', 60_000);
      await store.runtime.acquire(spec, 'killed');
      await store.expireHolders();
      expect(await store.runtime.acquire(spec, 'next')).not.toBeNull();
    });

    test('once a holder expires, its successor gets the checkpoint and fences it', async () => {
      await store.runtime.keepAlive('a', 300);
      await store.runtime.keepAlive('b', 60_000);
      const first = await store.runtime.acquire(spec, 'a');
      await first.save(checkpoint);
      await first.report({ state: 'Running' });
      const second = await waitFor('the lease to expire', () => store.runtime.acquire(spec, 'b'));
      expect(second).toMatchObject({ checkpoint, status: { state: 'Running' } });
      expect(await store.runtime.progressOf(['other', 'pump'])).toEqual([
        { checkpoint: null, status: null },
        { checkpoint, status: { state: 'Running' } },
      ]);
      expect(second.token).toBeGreaterThan(first.token);

      await expect(first.save(checkpoint)).rejects.toMatchObject({ code: 'LEASE_LOST' });
      await expect(first.report({ state: 'Failed' })).rejects.toMatchObject({ code: 'LEASE_LOST' });
      await first.release();
      await first.remove();
      const report = { status: { state: 'Running' }, specRevision: 1, live: true, heldUntilMs: expect.any(Number) };
      expect(await store.admin.pumpReports(['pump', 'other'])).toEqual(new Map([['pump', report]]));
    });

    test('of saves that go together, only a stale one is refused', async () => {
      const [stale, current, other] = [
        await store.runtime.acquire(spec, 'a'),
        await store.runtime.acquire(spec, 'a'),
        await store.runtime.acquire({ ...spec, id: 'other' }, 'a'),
      ];
      const writes = [current.save(checkpoint), stale.save({ ...checkpoint, position: 'stale' })];
      writes.push(current.report({ state: 'Running' }), other.report({ state: 'Held' }));
      const outcomes = await Promise.allSettled(writes);
      expect(outcomes.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled', 'fulfilled']);
      expect(await store.runtime.progressOf(['pump', 'other'])).toEqual([
        { checkpoint, status: { state: 'Running' } },
        { checkpoint: null, status: { state: 'Held' } },
      ]);
    });

    test("a status with letters that the store's encoding lacks fails no save", async () => {
      const latin = await createDatabase((await testPostgres()).url, { options: `encoding 'LATIN1' locale 'C'` });
      cleanups.push(() => latin.drop());
      const { runtime } = await open({ databaseUrl: latin.url });
      const lease = await runtime.acquire({ ...spec, connectionIds: [] }, 'a');
      const status = { state: 'Held', waitingFor: 'é 注文 🙂 \\é \ud800' };
      await Promise.all([lease.save(checkpoint), lease.report(status)]);
      expect(await runtime.progressOf(['pump'])).toEqual([{ checkpoint, status }]);
    });

    test('a release or a ttl of 0 hands over at once, but never to an older spec', async () => {
      await Promise.all(['a', 'b'].map((holder) => store.runtime.keepAlive(holder, 60_000)));
      await (await store.runtime.acquire({ ...spec, revision: 2 }, 'a')).release();
      expect(await store.runtime.acquire(spec, 'b')).toBeNull();
      expect(await store.runtime.acquire({ ...spec, revision: 2 }, 'b')).not.toBeNull();
      await store.runtime.keepAlive('b', 0);
      expect(await store.runtime.acquire({ ...spec, revision: 2 }, 'a')).not.toBeNull();
    });

    test('tokens rise after a restore, and when the clock is behind', async () => {
      const { token } = await store.runtime.acquire(spec, 'a');
      await database.query('update millrace_store.leases set token = 1; select pg_sleep(0.002)');
      expect((await store.runtime.acquire(spec, 'a')).token).toBeGreaterThan(token);
      await database.query('update millrace_store.leases set token = $1', [2 * token]);
      expect((await store.runtime.acquire(spec, 'a')).token).toBe(2 * token + 1);
    });

    test('a deleted connection frees its name, and stays readable while a lease names it', async () => {
      const lease = await store.runtime.acquire(spec, 'a');
      await save({ ...nothing, connections: [{ ...connection('new'), name: 'from' }] });
      expect(await store.runtime.snapshot()).toMatchObject({ connections: [{ id: 'new' }], leased: [spec] });
      expect(await store.runtime.connectionAttributes('from')).toEqual({ password: SECRET });
      await lease.remove();
      expect(await database.query('select id from millrace_store.connections')).toEqual([{ id: 'new' }]);
      expect(await store.runtime.acquire(spec, 'a')).toBeNull();
    });
  });

  describe('secrets', () => {
    test('no table holds one, or the key, in the clear', async () => {
      await store.runtime.acquire(spec, 'a');
      const tables = await database.query(`select tablename from pg_tables where schemaname = 'millrace_store'`);
      const rows = tables.map(({ tablename }) => database.query(`select t::text from millrace_store.${tablename} t`));
      const dump = JSON.stringify(await Promise.all(rows));
      expect(dump).toContain('orders');
      for (const text of [SECRET, KEY]) {
        expect(dump).not.toContain(text);
        expect(dump).not.toContain(Buffer.from(text).toString('hex'));
      }
    });

    test('a wrong key is named as such', async () => {
      for (const previousSecretKey of [undefined, 'another']) {
        await expect(open({ secretKey: NEW_KEY, previousSecretKey })).rejects.toMatchObject({
          code: 'SECRET_KEY_WRONG',
        });
      }
    });

    test('a rotation, by several apps at once, leaves the old key of no use', async () => {
      await Promise.all([1, 2, 3].map(() => open({ secretKey: NEW_KEY, previousSecretKey: KEY })));
      const rotated = await open({ secretKey: NEW_KEY });
      expect(await rotated.runtime.connectionAttributes('to')).toEqual({ password: SECRET });
      await expect(open()).rejects.toMatchObject({ code: 'SECRET_KEY_WRONG' });
      await expect(save(nothing)).rejects.toMatchObject({ code: 'SECRET_KEY_ROTATED' });
    });

    test("a sync's are sealed, outlive a rotation, and open for no other settings", async () => {
      const secrets = { destination: { key: SECRET } };
      await save({ syncs: [{ ...sync, secrets }] });
      const { runtime } = await open({ secretKey: NEW_KEY, previousSecretKey: KEY });
      const [stored] = (await runtime.snapshot()).syncs;
      expect(JSON.stringify([stored, await database.query('table millrace_store.syncs')])).not.toContain(SECRET);
      expect(await runtime.revealSync(stored)).toMatchObject(secrets);
      await expect(runtime.revealSync({ ...stored, connectionId: 'from' })).rejects.toMatchObject({
        code: 'LEASE_LOST',
      });
    });

    test('a secretRef is read anew each time, from its folder alone', async () => {
      const folder = await mkdtemp(join(tmpdir(), 'millrace-secrets-'));
      cleanups.push(() => rm(folder, { recursive: true }));
      const secretsDir = join(folder, 'secrets');
      await mkdir(join(secretsDir, 'inner'), { recursive: true });
      await writeFile(join(folder, 'outside'), SECRET);
      await writeFile(join(secretsDir, 'large'), 'x'.repeat(70_000));
      const { runtime, admin } = await open({ secretsDir });

      await save({ connections: [connection('from', { tls: { key: { secretRef: 'key' } } }), connection('to')] });
      for (const [text, key] of [
        ['one\n', 'one'],
        ['\uFEFFtwo \r\n', 'two '],
      ]) {
        await writeFile(join(secretsDir, 'key'), text);
        expect(await runtime.connectionAttributes('from')).toEqual({ tls: { key } });
      }
      for (const secretRef of ['../outside', join(folder, 'outside'), '..', '', 'inner', 'large', 'missing']) {
        await expect(admin.readSecretRefs({ password: { secretRef } })).rejects.toMatchObject({
          code: 'SECRET_UNREADABLE',
        });
      }
      await expect(store.runtime.connectionAttributes('from')).rejects.toThrow('MILLRACE_SECRETS_DIR is not set');
    });
  });
});

test('the mask key outlives a rotation', async () => {
  store = await open();
  const rotated = await open({ secretKey: NEW_KEY, previousSecretKey: KEY });
  expect(Buffer.from(await rotated.runtime.maskKey(), 'base64')).toHaveLength(32);
  expect(await rotated.runtime.maskKey()).toBe(await store.runtime.maskKey());
});

test('ledgers are pruned up to the one that is kept, and go with their lease', async () => {
  store = await open();
  await save();
  const { runtime } = store;
  const lease = await runtime.acquire(spec, 'holder');
  const ids = [];
  for (const body of ['old', 'kept \0', 'new']) ids.push(await runtime.writeLedger('pump', body));
  const bodies = () => Promise.all(ids.map((id) => runtime.readLedger('pump', id)));
  await runtime.pruneLedgers('pump', ids[1]);
  expect(await bodies()).toEqual([null, 'kept \0', 'new']);
  await lease.remove();
  expect(await bodies()).toEqual([null, null, null]);
  await expect(runtime.writeLedger('pump', 'late')).rejects.toMatchObject({ code: 'LEASE_LOST' });
});

describe('jobs', () => {
  const request = { kind: 'tables', tables: null };
  const create = () => store.jobAdmin.create(listener, { kind: 'backfill', request }, {}, 'ann');
  const latest = async () => (await store.runtime.snapshot()).latestRequests.l1;
  async function take(holder, ttlMs = 60_000) {
    const [job] = await store.jobs.hold(holder, ttlMs, ['postgres-cdc']);
    return job && store.jobs.leaseOf(job, holder);
  }
  beforeEach(async () => {
    store = await open();
    await save();
    await create();
  });

  test('a job passes on when its lease runs out, and its earlier holder can then file nothing', async () => {
    const stale = await take('first', -1);
    const id = await stale.file([request], []);
    const successor = await take('second');
    expect(await take('first')).toBeUndefined();
    expect(await successor.read()).toMatchObject({ request: id });
    await expect(stale.file([request], [])).rejects.toMatchObject({ code: 'LEASE_LOST' });
    await expect(stale.finish({ result: {} })).rejects.toMatchObject({ code: 'LEASE_LOST' });
    expect(await latest()).toBe(id);
  });

  test('the latest request stays when requests are deleted, and goes with its generation', async () => {
    const lease = await take('holder');
    const id = await lease.file([request, request], []);
    expect(await store.runtime.copyRequests('l1', 1, id - 1)).toEqual([{ id, request }]);
    await lease.forgetRequests(id);
    expect([await store.runtime.copyRequests('l1', 1, 0), await latest()]).toEqual([[], id]);
    await store.runtime.startGeneration('l1', Infinity, problem);
    expect(await latest()).toBeUndefined();
  });

  test('a dead letter is sent again only once', async () => {
    const letter = { listenerId: 'l1', generation: 1, position: '1', op: 'insert', table: {}, problem };
    await store.runtime.saveDeadLetter({ ...letter, change: Buffer.of(1) });
    const lease = await take('holder');
    const id = await lease.file([request], ['1']);
    await expect(lease.file([request], ['1'])).rejects.toMatchObject({ code: 'LEASE_LOST' });
    expect(await store.runtime.copyRequests('l1', 1, 0)).toHaveLength(1);
    expect((await lease.letters({ ids: null, upTo: '1' }, '0')).letters).toMatchObject([{ id: '1', request: id }]);
  });

  test('a job is pruned long after its end, and never while it runs', async () => {
    const [recent, running] = [await create(), await create()];
    await database.query(`
      update millrace_store.jobs set created_at = now() - interval '1 year';
      update millrace_store.jobs set ended_at = now() - (32 - id * 1.5) * interval '1 day' where id < 3;
      ${PRUNE_JOBS}`);
    expect((await store.jobAdmin.list({ limit: 9 })).map(({ id }) => id)).toEqual([running, recent]);
  });
});
