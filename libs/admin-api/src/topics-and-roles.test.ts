import { afterAll, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import { ConfigStore } from '@millrace/config-store';
import { postgresConnectors } from '@millrace/connector-postgres';
import { MillraceError } from '@millrace/contracts';
import { encodeChanges } from '@millrace/frames';
import { plan } from '@millrace/planner';
import { ApiClient, createDatabase, testPostgres } from '@millrace/testing';
import { rowOf } from '@millrace/values';
import { Controller, Get } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { AdminApiModule, mountAdminApi } from './index';

const TOKEN = 'an admin token of thirty-two characters';
const SECRET = 'hunter2secret';
const quiet = () => undefined;
const logger = { debug: quiet, info: quiet, warn: quiet, error: quiet };
const cleanups = [];

let home, shop, warehouse, store, api, standalone, workers;

@Controller()
class LaterController {
  @Get(['v1/later', 'healthz'])
  get() {
    return {};
  }
}

async function startReplica(options) {
  store = await ConfigStore.open({ databaseUrl: home.url, secretKey: TOKEN, logger });
  const settings = { adminToken: TOKEN, namespace: 'mill', defaultTopicPartitions: 100, workerThreads: 3 };
  const module = AdminApiModule.register({ store, connectors: postgresConnectors, ...settings, ...options });
  const app = await NestFactory.create(
    { module: class App {}, imports: [module], controllers: [LaterController] },
    { bodyParser: false, logger: ['error'] },
  );
  mountAdminApi(app);
  await app.listen(0, '127.0.0.1');
  cleanups.push(store.close.bind(store), () => app.close());
  return new ApiClient(await app.getUrl(), TOKEN);
}

const listenerBody = (table, fields = {}) => ({
  eventConnectorType: 'postgres-cdc',
  connectionAttributes: { connection: 'shop' },
  topic: { table },
  dataSyncConfig: 'copy',
  ...fields,
});
const putListener = (name, fields?) => api.put(`/v1/listeners/${name}`, listenerBody(name, fields));
const putTopic = (name, size = 'Small') => api.put(`/v1/topics/${encodeURIComponent(name)}`, { size });
const snapshot = () => store.runtime.snapshot();
const specs = async () => plan(await snapshot(), 'cluster').filter(({ kind }) => kind !== 'capture');
const issue = async (role, name = `some-${role}`) =>
  new ApiClient(api.url, (await api.put(`/v1/tokens/${name}`, { role })).token);
const changes = async (client = api) => (await client.get('/v1/changes')).items;
const redisDown = () => Promise.reject(new MillraceError('REDIS_UNAVAILABLE', 'Down.'));

function serve(...topicIds) {
  const expiresAt = new Date().toISOString();
  const threads = topicIds.map((topicId, index) => ({ id: `t${index}`, topicId, partitions: [index], expiresAt }));
  workers = async () => [{ id: 'w', threads }];
}

async function refusal(method, path, body?, client = api) {
  const { revision } = await snapshot();
  const reply = await client.request(method, `/v1/${path}`, body);
  expect(reply.body).toMatchObject({ status: reply.status, detail: expect.any(String), fix: expect.any(String) });
  expect(await snapshot()).toMatchObject({ revision });
  return reply.body;
}

/** Does what the listener's own pump would. */
async function cut(name) {
  const spec = (await specs()).find(({ kind, listener }) => kind === 'listen' && listener.name === name);
  const layout = {
    ...{ number: 1, request: '', topic: spec.assigned, ordering: 'total', why: 'One lane.', startsAt: '' },
    ...{ lanes: [{ partition: 0, origin: 0 }], untilCopied: false, earlier: { changes: 0, warnings: {} } },
  };
  await (await store.runtime.acquire(spec, 'pumps')).cut(layout);
  return layout;
}

beforeAll(async () => {
  const { url } = await testPostgres();
  [home, shop, warehouse] = await Promise.all([1, 2, 3].map(() => createDatabase(url)));
  cleanups.push(() => Promise.all([home, shop, warehouse].map((database) => database.drop())));
  await shop.query(
    ['a', 'b', 'c', 'd'].map((name) => `create table ${name} (id int primary key, note text);`).join(''),
  );
  await warehouse.query('create table d (id int primary key, note text unique)');
  standalone = await startReplica({ topology: 'standalone' });
  api = await startReplica({ topology: 'cluster', workers: () => workers() });
});

beforeEach(async () => {
  workers = async () => [];
  await store.admin.change(() => ({ connections: [], topics: [], syncs: [], listeners: [], tokens: [] }), 'test');
  await api.put('/v1/connections/shop', { type: 'postgres', url: shop.url });
  await api.put('/v1/connections/warehouse', { type: 'postgres', url: warehouse.url });
  await api.put('/v1/syncs/copy', { destination: { type: 'postgres', connection: 'warehouse' } });
  await home.query('truncate millrace_store.changes');
});

afterAll(async () => {
  for (const cleanup of cleanups.reverse()) await cleanup();
});

describe('topics', () => {
  test.each([
    ['small', 'Small', 1],
    ['MEDIUM', 'Medium', 2],
    ['Large', 'Large', 4],
    ['Extra-large', 'Extra-Large', 8],
    ['extra large', 'Extra-Large', 8],
  ])('the size %s is %s', async (given, size, partitions) => {
    const view = await putTopic('fast', given);
    expect(view).toMatchObject({ size, partitions, threads: 0, listeners: [], starved: false });
    expect(await api.put('/v1/topics/fast', view)).toEqual(view);
  });

  test.each(['XL', '', 4, ['Small'], null])('the size %j is refused with the choices', async (size) => {
    expect(await refusal('PUT', 'topics/fast', { size })).toMatchObject({
      path: 'size',
      detail: expect.stringContaining('Small, Medium, Large, Extra-Large'),
    });
  });

  test('names that look alike have Kafka topics of their own, and are paged around the default', async () => {
    const names = ['A b', 'a b', 'a.b', 'a_b', 'größe', '注文'];
    for (const name of names) await putTopic(name);
    for (const limit of [1, 2, 4, 5, 7]) {
      const items = [];
      for (let page = { next: '' }; page.next !== null; items.push(...page.items)) {
        page = await api.get(`/v1/topics?limit=${limit}&cursor=${page.next}`);
      }
      expect(items.map(({ name }) => name)).toEqual([...names, 'default'].sort());
      expect(new Set(items.map(({ kafkaTopic }) => kafkaTopic).filter((name) => /^[\w.]+$/.test(name))).size).toBe(7);
    }
    expect((await standalone.get('/v1/topics')).items.map(({ name }) => name)).toEqual(names);
  });

  test('the default topic is read-only', async () => {
    await putListener('a', { status: 'Enabled', assignedTopic: 'DEFAULT' });
    await putListener('b', { route: 'direct', assignedTopic: null });
    expect(await api.get('/v1/topics/Default')).toMatchObject({
      ...{ name: 'default', size: null, partitions: 100, kafkaTopic: 'mill.worker.default' },
      ...{ listeners: ['a'], starved: true },
    });
    for (const method of ['PUT', 'PATCH', 'DELETE']) {
      expect((await refusal(method, 'topics/Default', { size: 'Small' })).detail).toContain('reserved');
    }
  });

  test('a rename is nothing to pumps, and a resize is later work', async () => {
    const { kafkaTopic } = await putTopic('fast');
    await putListener('a', { status: 'Enabled', assignedTopic: 'fast' });
    await cut('a');
    const before = await specs();
    expect(await api.patch('/v1/topics/fast', { name: 'très vite' })).toMatchObject({ kafkaTopic, listeners: ['a'] });
    expect(await specs()).toEqual(before);
    expect(await api.get('/v1/listeners/a')).toMatchObject({
      assignedTopic: 'très vite',
      lanes: { topic: 'très vite' },
    });
    expect(await refusal('GET', 'topics/fast')).toMatchObject({ status: 404 });

    await api.patch('/v1/topics/très vite', { name: 'fast', size: 'Large' });
    const [listen] = await specs();
    expect(listen).toMatchObject({ assigned: { partitions: 4 }, listener: { generation: 1 } });
    expect(listen.revision).toBeGreaterThan(before[0].revision);
  });

  test.each(['taken', 'Default', '', ' a', 'a\n', '..', '\ud800', 'x'.repeat(201), 7, {}])(
    'a rename to %j is refused',
    async (name) => {
      await Promise.all([putTopic('fast'), putTopic('taken')]);
      expect(await refusal('PATCH', 'topics/fast', { name })).toMatchObject({ status: 422, path: 'name' });
    },
  );

  test('a listener moves with its position and its layout, and holds its topic until then', async () => {
    await putTopic('fast');
    expect(await refusal('PUT', 'listeners/a', listenerBody('a', { assignedTopic: 'fsat' }))).toMatchObject({
      path: 'assignedTopic',
      fix: 'Did you mean "fast"?',
    });
    await putListener('a', { status: 'Enabled', assignedTopic: 'fast' });
    const layout = await cut('a');
    expect(await refusal('DELETE', 'topics/fast')).toMatchObject({
      status: 409,
      detail: expect.stringContaining('listener "a"'),
    });
    await putListener('a', { ordering: 'KEY' });
    expect((await snapshot()).listeners).toMatchObject([{ topicId: null, ordering: 'key', generation: 1, layout }]);
    await api.delete('/v1/topics/fast');
    expect(await api.get('/v1/listeners/a')).toMatchObject({ lanes: { topic: null, cutting: true } });
    expect(await api.post('/v1/listeners/a/reset')).toMatchObject({ generation: 2, lanes: null });
  });

  test('ordering by key is refused where the destination has a constraint across rows', async () => {
    await putTopic('fast', 'Large');
    await putListener('d', { assignedTopic: 'fast' });
    expect(await refusal('PATCH', 'listeners/d', { ordering: 'key' })).toMatchObject({ status: 422 });
  });

  test('a thread is left for the default topic', async () => {
    for (const name of ['a', 'b', 'c', 'd']) {
      await putTopic(name);
      await putListener(name, { assignedTopic: name });
    }
    const enable = { status: 'Enabled' };
    const replies = await Promise.all(
      ['a', 'b', 'c'].map((name) => api.request('PATCH', `/v1/listeners/${name}`, enable)),
    );
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 200, 422]);

    workers = redisDown;
    expect(await refusal('PATCH', 'listeners/d', enable)).toMatchObject({
      code: 'TOO_FEW_THREADS',
      detail: expect.stringMatching(/"d".* 3 user-defined topics .* need 4 threads.*MILLRACE_WORKER_THREADS.* 3\./),
    });
    serve(null, null);
    expect((await refusal('PATCH', 'listeners/d?dryRun=true', enable)).detail).toContain('live workers have 2');
    const inUse = replies.find(({ status }) => status === 200).body.name;
    await api.patch('/v1/listeners/d?dryRun=true', { ...enable, assignedTopic: inUse });
    await api.patch('/v1/listeners/d?dryRun=true', { ...enable, route: 'direct' });
    await standalone.patch('/v1/listeners/d?dryRun=true', enable);
    serve(null, null, null, null);
    expect(await api.patch('/v1/listeners/d', enable)).toMatchObject(enable);
  });

  test('lag counts only the listeners that have changes waiting', async () => {
    await putTopic('fast');
    await store.runtime.keepAlive('pumps', 60_000, null);
    for (const [name, delivered, lagMs] of [
      ['a', 2, 30],
      ['b', 5, 70],
      ['c', 9, 900],
    ]) {
      await putListener(name, { status: 'Enabled', assignedTopic: 'fast' });
      await cut(name);
      for (const spec of (await specs()).filter(({ listener }) => listener.name === name)) {
        const changes = spec.kind === 'listen' ? 9 : delivered;
        const lease = await store.runtime.acquire(spec, 'pumps');
        await lease.report({ state: 'Running', changes, written: String(changes), lagMs });
      }
    }
    expect((await api.get('/v1/topics')).items.map(({ lag }) => lag)).toEqual([
      { changes: 0, ms: 0 },
      { changes: 11, ms: 70 },
    ]);
  });

  test('threads and starvation follow the workers, and are unknown while Redis is down', async () => {
    await putTopic('fast', 'Medium');
    await putListener('a', { status: 'Enabled', assignedTopic: 'fast' });
    const [{ id }] = (await snapshot()).topics;
    serve('default');
    expect(await api.get('/v1/topics/fast')).toMatchObject({ threads: 0, starved: true });
    expect(await standalone.get('/v1/topics/fast')).toMatchObject({ threads: 0, starved: false });
    serve(id, id, 'default', null);
    expect(await api.get('/v1/topics/fast')).toMatchObject({ threads: 2, starved: false });
    const [{ threads }] = (await api.get('/v1/workers')).items;
    expect(threads.map(({ topic }) => topic)).toEqual(['fast', 'fast', 'default', null]);
    expect(await standalone.get('/v1/workers')).toEqual({ items: [], next: null });
    workers = redisDown;
    expect(await api.get('/v1/topics/fast')).toMatchObject({ threads: null, starved: null });
    expect(await refusal('GET', 'workers')).toMatchObject({ status: 503, code: 'REDIS_UNAVAILABLE' });
  });
});

describe('tokens', () => {
  test('a token is shown once, is stored hashed, and changes at once on every replica', async () => {
    expect(await api.put('/v1/tokens/ci?dryRun=true', { role: 'Admin' })).toEqual({ name: 'ci', role: 'admin' });
    const { token } = await issue('viewer', 'ci');
    const statusOf = async (bearer) =>
      (await new ApiClient(standalone.url, bearer).request('GET', '/v1/tokens')).status;
    expect(await statusOf(token)).toBe(403);
    expect(await api.patch('/v1/tokens/ci', { role: 'admin' })).toEqual({ name: 'ci', role: 'admin' });
    expect(await statusOf(token)).toBe(200);
    expect((await api.get('/v1/tokens')).items).toEqual([{ name: 'ci', role: 'admin' }]);
    const rows = await home.query('select t.hash, c::text from millrace_store.tokens t, millrace_store.changes c');
    expect(JSON.stringify(rows)).not.toContain(token.slice(4));
    expect(JSON.stringify(await changes())).not.toContain(rows[0].hash);
    expect(await statusOf(rows[0].hash)).toBe(401);

    const second = await issue('admin', 'ci');
    expect([await statusOf(token), await statusOf(second.token)]).toEqual([401, 200]);
    await api.delete('/v1/tokens/ci');
    expect(await statusOf(second.token)).toBe(401);
  });

  test.each([
    ['Admin', { role: 'viewer' }, 'name'],
    ['millrace', { role: 'viewer' }, 'name'],
    ['ci', { role: 'root' }, 'role'],
    ['ci', {}, 'role'],
    ['ci', { role: 'viewer', token: SECRET }, 'token'],
  ])('%s with %j is refused', async (name, body, path) => {
    expect(await refusal('PUT', `tokens/${name}`, body)).toMatchObject({ status: 422, path });
  });

  test('every route lets in the roles that it should, and no others', async () => {
    const roles = ['viewer', 'operator', 'admin'];
    const clients = await Promise.all(roles.map((role) => issue(role)));
    const needs = (method, path) => {
      if (/tokens|later/.test(path)) return 'admin';
      if (/\/(tail|tables)$/.test(path)) return method === 'get' ? 'operator' : 'admin';
      if (method === 'get' || /session|sign-in/.test(path)) return 'viewer';
      return /listeners|syncs|check|filters|jobs|preview|config/.test(path) ? 'operator' : 'admin';
    };
    const { paths } = await api.get('/openapi.json');
    expect(Object.keys(paths)).toContain('/v1/tokens/{name}');
    for (const [path, methods] of Object.entries({ ...paths, '/v1/later': { get: {} } })) {
      for (const method of Object.keys(methods)) {
        const needed = needs(method, path);
        for (const [rank, client] of clients.entries()) {
          const { status, body } = await client.request(method.toUpperCase(), path.replace('{name}', 'none'));
          const refused = status === 403 && body.detail.includes(`needs the role ${needed}`);
          expect({ method, path, rank, refused }).toEqual({
            method,
            path,
            rank,
            refused: rank < roles.indexOf(needed),
          });
        }
      }
    }
    expect(await new ApiClient(api.url).request('GET', '/healthz')).toMatchObject({ status: 200 });
  });

  test('an operator manages a listener with inline attributes, but not those', async () => {
    const operator = await issue('operator');
    const view = await putListener('a', { connectionAttributes: { url: shop.url } });
    await operator.put('/v1/listeners/a', view);
    await operator.patch('/v1/listeners/a', { status: 'Enabled', topic: { table: 'b' } });
    await operator.put('/v1/listeners/c', listenerBody('c'));
    for (const [name, connectionAttributes] of [
      ['a', { url: shop.url }],
      ['a', { password: null }],
      ['a', { url: null, connection: 'shop' }],
      ['c', { connection: null, url: shop.url }],
    ]) {
      expect(await refusal('PATCH', `listeners/${name}`, { connectionAttributes }, operator)).toMatchObject({
        status: 403,
        path: 'connectionAttributes',
      });
    }
    expect(await refusal('PUT', 'listeners/copied?dryRun=true', view, operator)).toMatchObject({ status: 403 });
    await operator.delete('/v1/listeners/a');
  });

  test("a viewer sees no row's values", async () => {
    const { id } = await putListener('a', { route: 'direct', status: 'Enabled' });
    const table = { id: '1', schema: 'public', name: 'a', columns: [{ name: 'id', type: 'text' }], key: [0] };
    const transaction = { position: 'p', id: '1', committedAtMicros: 0 };
    const row = rowOf([SECRET]);
    const change = { op: 'update', table, transaction, index: 1, before: row, after: row };
    await store.runtime.saveDeadLetter({
      ...{ listenerId: id, generation: 1, position: 'p', op: 'update', table },
      problem: new MillraceError('ROW_REJECTED', `Not a number: ${SECRET}.`, { fix: `Correct ${SECRET}.` }),
      change: encodeChanges({ after: '', through: 'p', changes: [change] }),
    });
    const read = async (role) => (await (await issue(role)).get('/v1/listeners/a/dead-letters')).items;
    expect(await read('operator')).toMatchObject([{ row: { id: SECRET } }]);
    const letters = await read('viewer');
    expect(letters).toMatchObject([{ code: 'ROW_REJECTED', row: null, before: null, reason: null }]);

    await store.runtime.keepAlive('pumps', 60_000, null);
    const lease = await store.runtime.acquire((await specs())[0], 'pumps');
    const viewer = await issue('viewer');
    for (const code of ['DATABASE_ERROR', 'ROW_REJECTED', 'PARENT_ROW_MISSING']) {
      await lease.report({ state: 'Failed', problem: { code, message: `No ${SECRET}.`, fix: '' } });
      expect((await api.get('/v1/listeners/a')).message).toContain(SECRET);
      const seen = [letters, await viewer.get('/v1/listeners'), await viewer.get('/v1/listeners/a')];
      expect(JSON.stringify(seen)).not.toContain(SECRET);
    }
  });
});

describe('the log of changes', () => {
  test('says who changed what, newest first', async () => {
    const operator = await issue('operator', 'ann');
    await putTopic('fast');
    const { id } = await operator.put(
      '/v1/listeners/a',
      listenerBody('a', { assignedTopic: 'fast', status: 'Enabled' }),
    );
    await cut('a');
    await putTopic('fast');
    await api.delete('/v1/listeners/a?dryRun=true');
    await api.patch('/v1/topics/fast', { name: 'quick', size: 'Large' });
    await store.runtime.disableListener(id, (await snapshot()).revision, new MillraceError('TABLE_MISSING', SECRET));
    await operator.delete('/v1/listeners/a');

    const items = await changes();
    expect(items).toMatchObject([
      { by: 'ann', resource: 'listener', name: 'a', action: 'delete', after: null },
      { by: 'millrace', before: { status: 'Enabled' }, after: { status: 'Disabled', code: 'TABLE_MISSING' } },
      { by: 'admin', before: { name: 'fast', size: 'Small' }, after: { name: 'quick', size: 'Large' } },
      { by: 'ann', action: 'create', before: null, after: { assignedTopic: 'fast', dataSyncConfig: 'copy' } },
      { resource: 'topic', action: 'create' },
      { resource: 'token', after: { name: 'ann', role: 'operator' } },
    ]);
    expect(JSON.stringify(items)).not.toContain(SECRET);
    expect(Date.now() - Date.parse(items[0].at)).toBeLessThan(60_000);
    expect(await changes(operator)).toEqual(items.slice(0, -1));
    const { next } = await api.get('/v1/changes?limit=4');
    expect(await api.get(`/v1/changes?cursor=${next}`)).toEqual({ items: items.slice(4), next: null });
    expect(await refusal('GET', 'changes?cursor=YQ')).toMatchObject({ status: 400 });
  });

  test('has a change of a secret, without the secret', async () => {
    const url = `postgres://app:${SECRET}@${new URL(shop.url).host}/none`;
    await api.put('/v1/connections/spare', { type: 'postgres', url });
    await api.patch('/v1/connections/spare', { password: `${SECRET}2` });
    await putListener('a', { connectionAttributes: { url: shop.url } });
    const { password } = new URL(shop.url);
    await api.patch('/v1/listeners/a', { connectionAttributes: { password } });
    const items = await changes();
    expect(items.map(({ action, name }) => `${action} ${name}`)).toEqual([
      'update a',
      'create a',
      'update spare',
      'create spare',
    ]);
    expect(JSON.stringify(items)).not.toContain(SECRET);
    expect(JSON.stringify(items)).not.toMatch(/password|:\/\/\w+:/);
  });
});

test('the OpenAPI document describes these answers', async () => {
  await putTopic('fast');
  await putListener('a', { status: 'Enabled', assignedTopic: 'fast', ordering: 'total' });
  await cut('a');
  serve('default', null);
  const { paths, components } = await api.get('/openapi.json');
  const ajv = new Ajv2020({ strict: false, validateFormats: false });
  for (const [method, path, sent] of [
    ['put', 'tokens/{name}', { role: 'viewer' }],
    ...['topics', 'tokens', 'workers', 'changes', 'listeners', 'listeners/{name}/explain'].map((path) => ['get', path]),
  ]) {
    const { status, body } = await api.request(method.toUpperCase(), `/v1/${path.replace('{name}', 'a')}`, sent);
    ajv.validate(
      { ...paths[`/v1/${path}`][method].responses[status].content['application/json'].schema, components },
      body,
    );
    expect({ path, errors: ajv.errors }).toEqual({ path, errors: null });
  }
});
