import { afterAll, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import { ConfigStore } from '@millrace/config-store';
import { postgresConnectors } from '@millrace/connector-postgres';
import { MillraceError, problemOf } from '@millrace/contracts';
import { ApiClient, createDatabase, testPostgres } from '@millrace/testing';
import { NestFactory } from '@nestjs/core';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { AdminApiModule, mountAdminApi } from './index';

// No app runs these jobs: the tests hold them instead.

const TOKEN = 'an admin token of thirty-two characters';
const quiet = () => undefined;
const logger = { debug: quiet, info: quiet, warn: quiet, error: quiet };
const LISTENER = '/v1/listeners/shop';

let home, shop, warehouse, store, app, api, listenerId;

async function refusal(action, body?) {
  const before = await api.get('/v1/jobs?limit=1');
  const reply = await api.request('POST', `${LISTENER}/${action}`, body);
  expect(await api.get('/v1/jobs?limit=1')).toEqual(before);
  return reply.body;
}

async function leaseOf({ id }) {
  const job = (await store.jobs.hold('holder', 60_000, ['postgres-cdc'])).find((held) => held.id === id);
  return store.jobs.leaseOf(job, 'holder');
}

async function saveLetters(count) {
  const problem = new MillraceError('ROW_REJECTED', 'Too long.');
  const letter = { listenerId, generation: 1, op: 'insert', table: { schema: 'public', name: 'orders' }, problem };
  for (let at = 0; at < count; at++)
    await store.runtime.saveDeadLetter({ ...letter, position: `${at}`, change: Buffer.of() });
  return (await store.admin.deadLetters(listenerId, { after: '0', limit: count, maxChangeBytes: 0 })).map(
    ({ id }) => id,
  );
}

beforeAll(async () => {
  const { url } = await testPostgres();
  [home, shop, warehouse] = await Promise.all([1, 2, 3].map(() => createDatabase(url)));
  await shop.query(`
    create table orders (id bigint primary key); create table "Lines" (id uuid, paid bool, primary key (id, paid));
    create table log (line text); create table events (id int primary key)`);
  store = await ConfigStore.open({ databaseUrl: home.url, secretKey: TOKEN, logger });
  const options = { store, connectors: postgresConnectors, adminToken: TOKEN, namespace: 'mill', workerThreads: 3 };
  const module = AdminApiModule.register({ ...options, defaultTopicPartitions: 3, topology: 'standalone' });
  app = await NestFactory.create(module, { bodyParser: false, logger: ['error'] });
  mountAdminApi(app);
  await app.listen(0, '127.0.0.1');
  api = new ApiClient(await app.getUrl(), TOKEN);
  await api.put('/v1/connections/shop', { type: 'postgres', url: shop.url });
  await api.put('/v1/connections/warehouse', { type: 'postgres', url: warehouse.url });
  await api.put('/v1/syncs/copy', { destination: { type: 'postgres', connection: 'warehouse' } });
});

async function newListener() {
  await api.request('DELETE', LISTENER);
  const tables = [
    'orders',
    '"Lines"',
    { name: 'log', keyless: 'append' },
    { name: 'events', filter: `@Op = 'insert'` },
  ];
  const body = { eventConnectorType: 'postgres-cdc', connectionAttributes: { connection: 'shop' }, topic: { tables } };
  listenerId = (await api.put(LISTENER, { ...body, dataSyncConfig: 'copy', status: 'Enabled' })).id;
}

afterAll(async () => {
  await app.close();
  await store.close();
  await Promise.all([home, shop, warehouse].map((database) => database.drop()));
});

describe('bad input', () => {
  beforeAll(newListener);

  test.each([
    ['backfill', { table: 'orders' }, 'table', /Did you mean "tables"/],
    ['backfill', { tables: [] }, 'tables', /Left out: all/],
    ['backfill', { tables: ['ordres'] }, 'tables.0', /does not have.*public.orders/],
    ['backfill', { tables: ['Lines'] }, 'tables.0', /double quotes/],
    ['backfill', { tables: ['a.b.c'] }, 'tables.0', /as in SQL/],
    [
      'backfill',
      { tables: ['orders', 'log', 'events'] },
      'tables.1',
      /public.log has no key.*public.events is under an event filter/,
    ],
    ['backfill', { keys: [1] }, 'tables', /one table/],
    ['backfill', { tables: ['orders'], keys: Array(10_001).fill(1) }, 'keys', /At most 10000/],
    ['backfill', { tables: ['orders'], keys: [1, 'one'] }, 'keys', /id is of type bigint.*"one"/],
    ['backfill', { tables: ['orders'], keys: ["1'); drop table orders; --"] }, 'keys', /bigint/],
    ['backfill', { tables: ['orders'], keys: [1, null] }, 'keys.1', /for id/],
    ['backfill', { tables: ['orders'], keys: [{ id: 1, note: 'a' }] }, 'keys.0', /names note/],
    ['backfill', { tables: ['"Lines"'], keys: [1] }, 'keys.0', /needs 2.*"id": ..., "paid": .../],
    ['backfill?dryRun=true', {}, 'dryRun', /not a parameter/],
    ['verify', { repair: 'perhaps' }, 'repair', /true or false/],
    ['verify', { tables: ['nothing.*'] }, 'tables.0', /does not have/],
    ['sequences', { tables: ['orders'] }, 'tables', /Leave it out/],
    ['dead-letters/discard', { ids: [] }, 'ids', /Left out: all/],
    ['dead-letters/discard', { id: 1 }, 'id', /Did you mean "ids"/],
    ['reset', { to: '01/02/2020' }, 'to', /ambiguous.*2020-02-01/],
    ['reset', { to: '5 minutes ago' }, 'to', /direct route.*Backfill/],
  ])('%s, case %#, is refused', async (action, body, path, words) => {
    const { status, detail, fix, ...problem } = await refusal(action, body);
    expect([status, problem.path]).toEqual([422, path]);
    expect(`${detail} ${fix}`).toMatch(words);
  });

  test.each([
    ['/v1/syncs/copy', { onDropped: 'Expire' }, '{"expire": "deleted_at"}'],
    ['/v1/syncs/copy', { auditTable: 'trail' }, 'as destination.auditTable'],
    ['/v1/syncs/copy', { filter: '[id] > 1' }, "the listener's topic.filter"],
    [LISTENER, { filter: '[id] > 1' }, 'as topic.filter'],
    [LISTENER, { auditTable: 'trail' }, "the sync's destination.auditTable"],
  ])('%s with %j is told what to write', async (path, patch, fix) => {
    expect((await api.request('PATCH', path, patch)).body).toMatchObject({
      status: 422,
      fix: expect.stringContaining(fix),
    });
  });
});

describe('jobs', () => {
  beforeEach(newListener);

  test("keys are filed in the source's own text, and are shown to nobody", async () => {
    const id = 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11';
    const keys = [{ paid: true, id: id.toUpperCase() }, [id, 'yes']];
    const job = await api.post(`${LISTENER}/backfill`, { tables: ['"Lines"'], keys });
    expect((await (await leaseOf(job)).read()).order.request.keys).toEqual([[id, 't']]);
    const big = await api.post(`${LISTENER}/backfill`, '{"tables": ["orders"], "keys": [9007199254740993]}');
    expect((await (await leaseOf(big)).read()).order.request.keys).toEqual([['9007199254740993']]);

    const { items } = await api.get('/v1/changes?limit=2');
    expect(items[1]).toMatchObject({ by: 'admin', name: 'shop', action: 'backfill', after: { job: job.id, keys: 2 } });
    expect(JSON.stringify([items, await api.get('/v1/jobs')])).not.toMatch(/a0eebc99|9007199254740993/i);
  });

  test('a pattern passes over the tables that cannot be copied again', async () => {
    const { request } = await api.post(`${LISTENER}/backfill`, { tables: ['public.*'] });
    expect(request.tables.sort()).toEqual(['public.Lines', 'public.orders']);
  });

  test('a viewer sees counts, but neither sample keys nor an error that may quote a row', async () => {
    const viewer = new ApiClient(api.url, (await api.put('/v1/tokens/viewer', { role: 'viewer' })).token);
    const [found, failed] = [await api.post(`${LISTENER}/verify`), await api.post(`${LISTENER}/verify`)];
    const tally = { missing: 1, samples: { missing: [{ key: 'private' }] } };
    await (await leaseOf(found)).finish({ result: { ...tally, tables: [tally] } });
    await (await leaseOf(failed)).finish({ problem: problemOf(new MillraceError('DATABASE_ERROR', 'private')) });
    expect(JSON.stringify(await api.get(`${LISTENER}/jobs`)).match(/private/g)).toHaveLength(4);
    const seen = await viewer.get(`${LISTENER}/jobs`);
    expect(seen.items).toMatchObject([
      { state: 'Failed', code: 'DATABASE_ERROR' },
      { state: 'Succeeded', result: { missing: 1 } },
    ]);
    expect(JSON.stringify(seen)).not.toContain('private');
  });

  test('a listener runs four jobs at once, and a cancelled one makes room', async () => {
    const replies = await Promise.all([1, 2, 3, 4, 5].map(() => api.request('POST', `${LISTENER}/verify`)));
    expect(replies.map(({ status }) => status).sort()).toEqual([202, 202, 202, 202, 409]);
    const cancel = `/v1/jobs/${replies.find(({ status }) => status === 202).body.id}/cancel`;
    expect(await api.post(cancel)).toMatchObject({ state: 'Failed', code: 'JOB_CANCELLED' });
    expect((await api.request('POST', cancel)).body).toMatchObject({ status: 409, code: 'JOB_ENDED' });
    expect(await api.post(`${LISTENER}/verify`)).toMatchObject({ state: 'Running' });
    for (const id of ['0', 'x', '9'.repeat(30)]) expect((await api.request('GET', `/v1/jobs/${id}`)).status).toBe(404);
  });

  test('a job waits for a listener that is disabled later, and fails with one that is reset or deleted', async () => {
    const path = `/v1/jobs/${(await api.post(`${LISTENER}/backfill`)).id}`;
    await api.patch(LISTENER, { status: 'Disabled' });
    expect(await api.get(path)).toMatchObject({ state: 'Running', message: expect.stringContaining('Disabled') });
    expect(await refusal('backfill')).toMatchObject({ status: 409, code: 'LISTENER_STOPPED' });
    await api.post(`${LISTENER}/reset`);
    expect(await api.get(path)).toMatchObject({ state: 'Failed', message: expect.stringContaining('it was reset') });

    await api.patch(LISTENER, { status: 'Enabled' });
    const { id } = await api.post(`${LISTENER}/backfill`);
    await api.delete(LISTENER);
    expect(await api.get(`/v1/jobs/${id}`)).toMatchObject({
      code: 'JOB_OUTDATED',
      message: expect.stringContaining('deleted'),
    });
  });

  test('dead letters are discarded by one, by some or all, and an unknown id discards none', async () => {
    const ids = await saveLetters(5);
    expect(await refusal('dead-letters/discard', { ids: [ids[0], 'x'] })).toMatchObject({
      status: 404,
      detail: expect.stringMatching(/letter x\.$/),
    });
    await api.delete(`${LISTENER}/dead-letters/${ids[0]}`);
    expect(await refusal(`dead-letters/${ids[0]}/replay`)).toMatchObject({ status: 404 });
    expect(await api.post(`${LISTENER}/dead-letters/discard`, { ids: [Number(ids[1])] })).toEqual({ discarded: 1 });
    expect(await api.post(`${LISTENER}/dead-letters/discard`)).toEqual({ discarded: 3 });
    expect((await api.get('/v1/changes?limit=1')).items).toMatchObject([{ action: 'discard', after: { letters: 3 } }]);
  });

  test('the OpenAPI document describes these answers', async () => {
    const { paths, components } = await api.get('/openapi.json');
    const ajv = new Ajv2020({ strict: false, validateFormats: false });
    const actions = ['backfill', 'verify', 'sequences', 'dead-letters/replay', 'dead-letters/discard'];
    for (const [method, path] of [
      ...actions.map((action) => ['post', `listeners/{name}/${action}`]),
      ['get', 'jobs'],
      ['get', 'changes'],
    ]) {
      const { status, body } = await api.request(method.toUpperCase(), `/v1/${path.replace('{name}', 'shop')}`);
      const { schema } = paths[`/v1/${path}`][method].responses[status].content['application/json'];
      ajv.validate({ ...schema, components }, body);
      expect({ path, errors: ajv.errors }).toEqual({ path, errors: null });
    }
  });
});
