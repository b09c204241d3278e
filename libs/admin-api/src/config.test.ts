import { afterAll, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import { builtInConnectors } from '@millrace/built-in-connectors';
import { ConfigStore } from '@millrace/config-store';
import { freePort } from '@millrace/local-servers';
import { ApiClient, createDatabase, testPostgres } from '@millrace/testing';
import { NestFactory } from '@nestjs/core';
import { Ajv } from 'ajv';
import { AdminApiModule, mountAdminApi } from './index';

const TOKEN = 'an admin token of thirty-two characters';
const SECRET = 'hunter2secret';
const SIGNING = `whsec_${Buffer.from(SECRET.repeat(3)).toString('base64')}`;
const quiet = () => undefined;
const logger = { debug: quiet, info: quiet, warn: quiet, error: quiet };

let home, shop, other, warehouse, downUrl, store, app, api;

const postgres = (url) => ({ type: 'postgres', url });
const sync = (destination = {}, rules = {}) => ({
  destination: { type: 'postgres', connection: 'warehouse', ...destination },
  ...rules,
});
const listener = (table, fields = {}) => ({
  eventConnectorType: 'postgres-cdc',
  connectionAttributes: { connection: 'shop' },
  topic: { table },
  dataSyncConfig: 'copy',
  status: 'Enabled',
  ...fields,
});
const hook = (fields = {}) => ({ type: 'http', url: 'https://hooks.example.com', ...fields });
const webhook = (fields = {}) => ({ destination: { type: 'http', connection: 'hook', ...fields } });
const base = (more: any = {}) => ({
  connections: { shop: postgres(shop.url), warehouse: postgres(warehouse.url), ...more.connections },
  topics: { fast: { size: 'Small' }, ...more.topics },
  syncs: { copy: sync(), ...more.syncs },
  listeners: { orders: listener('orders', { assignedTopic: 'fast' }), ...more.listeners },
});

const revision = async () => (await store.runtime.snapshot()).revision;
const stored = async (name) => (await store.runtime.snapshot()).listeners.find((each) => each.name === name);
const summary = ({ changes }) =>
  changes.map(({ action, resource, name, effects }) =>
    [action, resource, name, ...effects.map(({ kind }) => kind)].join(' '),
  );

async function send(call, config, options = {}, client = api) {
  const before = await revision();
  const reply = await client.request('POST', `/v1/config/${call}`, { config, ...options });
  expect(JSON.stringify(reply.body)).not.toMatch(new RegExp(`${SECRET}|${SIGNING}`));
  if (call === 'plan' || reply.status !== 200) expect(await revision()).toBe(before);
  return reply.body;
}
const plan = (config, options?, client?) => send('plan', config, options, client);
const apply = (config, options?, client?) => send('apply', config, options, client);
const faults = async (config, options?) =>
  (await apply(config, options)).errors.map(({ code, path }) => `${code} ${path}`);

beforeAll(async () => {
  const { url } = await testPostgres();
  [home, shop, other, warehouse] = await Promise.all([1, 2, 3, 4].map(() => createDatabase(url)));
  const tables = ['orders', 'items', 'users'].map(
    (name) => `create table ${name} (id int primary key, note text); alter table ${name} replica identity full;`,
  );
  await Promise.all([shop, other].map((source) => source.query(tables.join(''))));
  downUrl = `postgres://app@127.0.0.1:${await freePort()}/shop`;
  store = await ConfigStore.open({ databaseUrl: home.url, secretKey: TOKEN, logger });
  const settings = { store, adminToken: TOKEN, defaultTopicPartitions: 3, namespace: 'mill', workerThreads: 3 };
  const module = AdminApiModule.register({ ...settings, connectors: builtInConnectors, topology: 'cluster' });
  app = await NestFactory.create(module, { bodyParser: false, logger: ['error'] });
  mountAdminApi(app);
  await app.listen(0, '127.0.0.1');
  api = new ApiClient(await app.getUrl(), TOKEN);
});

beforeEach(() =>
  store.admin.change(() => ({ connections: [], topics: [], syncs: [], listeners: [], tokens: [] }), 'test'),
);

afterAll(async () => {
  await app.close();
  await store.close();
  await Promise.all([home, shop, other, warehouse].map((database) => database.drop()));
});

describe('a whole config', () => {
  test('is planned without saving, applied in one revision with a record of each part, and then changes nothing', async () => {
    const planned = await plan(base());
    expect(summary(planned)).toEqual([
      'create connection shop',
      'create connection warehouse',
      'create topic fast',
      'create sync copy',
      'create listener orders',
    ]);
    const before = await revision();
    expect(await apply(base(), { fingerprint: planned.fingerprint })).toEqual(planned);
    expect(await api.get('/v1/listeners/orders')).toMatchObject({ status: 'Enabled', assignedTopic: 'fast' });
    const { items } = await api.get('/v1/changes?limit=5');
    expect(items.map(({ by, action, name }) => `${by} ${action} ${name}`).sort()).toEqual(
      ['copy', 'fast', 'orders', 'shop', 'warehouse'].map((name) => `admin create ${name}`),
    );
    expect(await apply(base(), { prune: true })).toMatchObject({ changes: [], unchanged: 5, warnings: [] });
    expect(await revision()).toBe(before + 1);
  });

  test('gives every fault at once, those of the servers too, and none that only follows from another', async () => {
    const config = base({
      connections: { broken: { type: 'postgress' }, ftp: postgres('ftp://db/shop') },
      topics: { default: { size: 'Small' } },
      syncs: {
        astray: sync({ connection: 'broken' }),
        mapped: sync({ table: 'm' }, { mappings: [{ source: 'nope', target: 'x' }] }),
      },
      listeners: {
        'a.b': listener('users', { rout: 'direct', dataSyncConfig: 'cpy' }),
        follower: listener('users', { dataSyncConfig: 'astray' }),
        unread: listener('users', { connectionAttributes: { connection: 'ftp' } }),
        missing: listener('nothing'),
        twin: listener('orders'),
        mapped: listener('items', { dataSyncConfig: 'mapped' }),
        empty: null,
      },
    });
    expect((await faults(config)).sort()).toEqual([
      'DUPLICATE_LISTENER listeners.twin.dataSyncConfig',
      'INVALID_CONFIG connections.broken.type',
      'INVALID_CONFIG connections.ftp.url',
      'INVALID_CONFIG listeners.a.b.dataSyncConfig',
      'INVALID_CONFIG listeners.a.b.rout',
      'INVALID_CONFIG listeners.empty',
      'INVALID_CONFIG syncs.mapped.mappings.0.source',
      'INVALID_CONFIG topics.default.name',
      'TABLE_MISSING listeners.missing.topic.table',
    ]);
  });

  test('is refused once its plan has become another', async () => {
    await apply(base());
    const config = base({ topics: { fast: { size: 'Large' } } });
    const { fingerprint } = await plan(config, { prune: true });
    await api.put('/v1/topics/new', { size: 'Small' });
    expect(await apply(config, { prune: true, fingerprint })).toMatchObject({ status: 409, code: 'PLAN_CHANGED' });
    expect(summary(await apply(config, { fingerprint }))).toEqual(['update topic fast']);
  });

  test('prunes only when asked, never what is still named, and may give a table to another listener at once', async () => {
    await apply(base({ listeners: { inline: listener('items', { connectionAttributes: { url: shop.url } }) } }));
    const { connections, syncs } = base();
    const listeners = { renamed: listener('orders') };
    expect(await faults({ listeners })).toEqual(['DUPLICATE_LISTENER listeners.renamed.dataSyncConfig']);
    expect((await apply({ connections, listeners }, { prune: true })).fix).toMatch(/Add it under syncs: pruning/);
    expect(summary(await apply({ connections, syncs, listeners }, { prune: true }))).toEqual([
      'create listener renamed',
      'delete topic fast delete',
      'delete listener inline delete',
      'delete listener orders delete',
    ]);
    expect((await store.admin.catalog()).connections).toHaveLength(2);
  });

  test('keeps the limit on topics in use', async () => {
    const topics = { a: { size: 'Small' }, b: { size: 'Small' } };
    const listeners = { a: listener('items', { assignedTopic: 'a' }), b: listener('users', { assignedTopic: 'b' }) };
    expect(await faults(base({ topics, listeners }))).toEqual([
      expect.stringMatching(/^TOO_FEW_THREADS .*assignedTopic$/),
    ]);
  });

  test('lets new connections to one database share a capture, which stays with the one that does not move', async () => {
    const from = (table, connection) => listener(table, { connectionAttributes: { connection } });
    const configWith = (shopUrl, twinUrl) =>
      base({
        connections: { shop: postgres(shopUrl), twin: postgres(twinUrl), other: postgres(other.url) },
        listeners: { items: from('items', 'twin'), users: from('users', 'other') },
      });
    const captures = () =>
      Promise.all(['orders', 'items', 'users'].map(async (name) => (await stored(name)).captureId));
    await apply(configWith(shop.url, shop.url));
    const [shared, ofTwin, ofOther] = await captures();
    expect([ofTwin === shared, ofOther === shared]).toEqual([true, false]);

    const moved = await apply(configWith(other.url, `${shop.url}?sslmode=disable`));
    expect(summary(moved).at(-1)).toBe('update listener orders position recopy');
    expect((await captures()).map((id) => id === shared)).toEqual([false, true, false]);
  });

  test('is saved unchecked, with a warning, while a server is down', async () => {
    const { warnings } = await apply(base({ connections: { shop: postgres(downUrl) } }));
    expect(warnings).toEqual([expect.stringMatching(/not been checked: "orders"/)]);
  });

  test('reads keys in any letter case, takes any name, and states its limits', async () => {
    const Listeners = {
      constructor: {
        EVENTCONNECTORTYPE: 'postgres-cdc',
        Heartbeat: { IntervalMS: '500' },
        ...listener('items', { eventConnectorType: undefined }),
      },
    };
    await apply(base());
    expect(summary(await apply({ Listeners }))).toEqual(['create listener constructor']);
    expect((await apply((await api.get('/v1/config')).config)).changes).toEqual([]);
    expect(await faults({ listener: {}, syncs: [] })).toEqual(['INVALID_CONFIG listener', 'INVALID_CONFIG syncs']);
    const many = Object.fromEntries(Array.from({ length: 10_001 }, (_, at) => [`${at}`.padStart(150, 'x'), {}]));
    expect((await plan({ topics: many })).detail).toBe('topics has more than 10000 entries.');
  });
});

describe('the plan', () => {
  const orders = (fields) => ({ listeners: { orders: listener('orders', { assignedTopic: 'fast', ...fields }) } });
  const filtered = (filter) => orders({ topic: { table: 'orders', filter } });

  test('marks what re-copies or gives up a position, also through a sync or a connection', async () => {
    await apply(base());
    const marksOf = async (config) =>
      summary(await plan(config))
        .at(-1)
        .replace('update listener orders', '')
        .trim();
    const cases = [
      [filtered('id > 5'), 'recopy'],
      [filtered("@Op = 'insert'"), ''],
      [orders({ topic: { tables: ['orders', 'items'] } }), ''],
      [orders({ assignedTopic: null, heartbeat: { intervalMs: 0 } }), ''],
      [orders({ topic: { table: 'items' } }), 'position recopy'],
      [orders({ route: 'direct', autoOffsetReset: 'Latest' }), 'position'],
      [{ syncs: { copy: sync({}, { mappings: [{ source: 'id', target: 'id' }] }) } }, 'recopy'],
      [{ syncs: { copy: sync({ table: 'elsewhere' }) } }, 'position recopy'],
      [{ syncs: { copy: sync({}, { paused: true }) } }, 'update sync copy'],
      [{ connections: { warehouse: postgres(other.url) } }, 'recopy'],
    ];
    for (const [config, marks] of cases) expect([config, await marksOf(config)]).toEqual([config, marks]);
  });

  test('shows each field before and after, and of a secret only that it changed', async () => {
    await apply({ connections: { hook: hook({ headers: { A: SECRET, B: SECRET }, timeoutMs: 5 }) } });
    const edited = hook({
      url: `https://me:${SECRET}@hooks.example.com`,
      headers: { A: `${SECRET}2`, B: null },
      maxConcurrency: 2,
    });
    expect((await plan({ connections: { hook: edited } })).changes[0].fields).toEqual([
      { path: 'url', before: 'https://hooks.example.com', after: 'https://me@hooks.example.com', secret: 'added' },
      { path: 'maxConcurrency', after: 2 },
      { path: 'timeoutMs', before: 5 },
      { path: 'headers.A', secret: 'changed' },
      { path: 'headers.B', secret: 'removed' },
    ]);
  });
});

describe('secrets', () => {
  const withSecrets = () =>
    base({
      connections: { hook: hook({ url: `https://me:${SECRET}@hooks.example.com`, headers: { 'X-Key': SECRET } }) },
      syncs: { notify: webhook({ signingSecret: SIGNING }) },
      listeners: {
        inline: listener('items', { connectionAttributes: { url: downUrl, password: SECRET }, status: 'Disabled' }),
      },
    });

  test('are named by an export, which has none, fits the schema, and applies as it is', async () => {
    expect((await apply(withSecrets())).errors).toBeUndefined();
    const { config, secrets } = await api.get('/v1/config');
    expect(JSON.stringify(config)).not.toMatch(/hunter2|whsec/);
    expect(config.syncs.copy).toEqual(sync());
    expect(secrets).toEqual(
      expect.arrayContaining([
        { path: ['connections', 'hook', 'url'], inUrl: true },
        { path: ['connections', 'hook', 'headers', 'X-Key'], inUrl: false },
        { path: ['syncs', 'notify', 'destination', 'signingSecret'], inUrl: false },
        { path: ['listeners', 'inline', 'connectionAttributes', 'password'], inUrl: false },
      ]),
    );
    expect(await apply(config, { prune: true })).toMatchObject({ changes: [], unchanged: 8 });

    const fits = new Ajv({ strict: false }).compile(await api.get('/v1/config/schema'));
    const variables = {
      topics: { t: { size: '${SIZE}' } },
      connections: { c: hook({ timeoutMs: '${MS}', password: { secretRef: 'a' } }) },
    };
    for (const good of [config, withSecrets(), variables]) expect([fits(good), fits.errors]).toEqual([true, null]);
    for (const bad of [
      { listeners: { a: listener('t', { topic: { tabel: 't' } }) } },
      { listeners: { a: listener('t', { status: 'On' }) } },
      { syncs: { a: sync({ signingSecret: 'x' }) } },
      { connections: { a: { type: 'kafka' } } },
    ])
      expect([bad, fits(bad)]).toEqual([bad, false]);
  });

  test('follow no connection to another host, unless the config gives them again', async () => {
    await apply({ connections: { hook: hook() }, syncs: { notify: webhook({ signingSecret: SIGNING }) } });
    const connections = { hook: hook({ url: 'https://elsewhere.example.com' }) };
    expect(await faults({ connections })).toEqual(['SECRET_REQUIRED connections.hook.url']);
    expect(await faults({ connections, syncs: { notify: webhook() } })).toEqual([
      'SECRET_REQUIRED syncs.notify.destination.signingSecret',
    ]);
    expect(summary(await apply({ connections, syncs: { notify: webhook({ signingSecret: SIGNING }) } }))).toEqual([
      'update connection hook',
    ]);
  });

  test('cannot be guessed by an operator, who may apply an export but change only its syncs and listeners', async () => {
    await apply(withSecrets());
    const operator = new ApiClient(api.url, (await api.put('/v1/tokens/ci', { role: 'operator' })).token);
    const { config } = await operator.get('/v1/config');
    const edited = { ...config, syncs: { ...config.syncs, more: sync() } };
    expect(summary(await apply(edited, { prune: true }, operator))).toEqual(['create sync more']);
    for (const [refused, path, prune] of [
      [{ connections: { hook: withSecrets().connections.hook } }, 'connections.hook'],
      [{ topics: { fast: { size: 'Large' } } }, 'topics.fast'],
      [{ listeners: withSecrets().listeners }, 'listeners.inline.connectionAttributes'],
      [{ ...config, topics: {}, listeners: {} }, 'topics', true],
    ])
      expect(await plan(refused, { prune }, operator)).toMatchObject({ status: 403, path });
  });

  test('of a sync get an operator the same plan for a right guess as for a wrong one', async () => {
    const signed = (signingSecret) => ({ syncs: { notify: webhook({ signingSecret }) } });
    const listeners = { down: listener('items', { connectionAttributes: { url: downUrl }, dataSyncConfig: 'notify' }) };
    await apply({ connections: { hook: hook() }, ...signed(SIGNING), listeners });
    const operator = new ApiClient(api.url, (await api.put('/v1/tokens/ci', { role: 'operator' })).token);
    const right = await plan(signed(SIGNING), {}, operator);
    expect(right.changes).toMatchObject([{ fields: [{ path: 'destination.signingSecret', secret: 'changed' }] }]);
    expect(await plan(signed(SIGNING.replace('whsec_a', 'whsec_b')), {}, operator)).toEqual(right);
    expect((await plan(signed(undefined), {}, operator)).changes).toEqual([]);
    expect((await plan(signed(SIGNING))).changes).toEqual([]);

    const before = await revision();
    expect(await apply(signed(SIGNING), { fingerprint: right.fingerprint }, operator)).toEqual(right);
    expect(await revision()).toBe(before);
  });
});

describe('a stopped listener', () => {
  const problem = { code: 'TABLE_MISSING', message: 'It is gone.', fix: 'Make it.' };

  test.each([
    ['disableListener', { status: 'Disabled' }],
    ['deactivateListener', { active: false }],
  ])('stays so after %s until its config is edited, and is exported as it was meant', async (stop, stopped) => {
    const config = base({ listeners: { orders: listener('orders', { active: true }) } });
    await apply(config);
    await store.runtime[stop]((await stored('orders')).id, await revision(), problem);
    expect(await apply(config)).toMatchObject({
      changes: [],
      warnings: [expect.stringContaining('stopped itself (TABLE_MISSING)')],
    });
    expect(await stored('orders')).toMatchObject({ ...stopped, problem });
    expect((await api.get('/v1/config')).config.listeners.orders).toEqual(listener('orders'));

    const edited = { ...config, syncs: { copy: sync({}, { triggers: 'fire' }) } };
    expect(summary(await apply(edited))).toEqual(['update sync copy', 'update listener orders resume']);
    expect(await stored('orders')).toMatchObject({ status: 'Enabled', active: true, problem: null });
  });

  test('that an operator stopped is marked as resumed, or left alone on request', async () => {
    await apply(base());
    await api.patch('/v1/listeners/orders', { status: 'Disabled' });
    await api.patch('/v1/syncs/copy', { paused: true });
    const kept = await apply(base(), { keepStopped: true });
    expect([kept.changes, kept.warnings.length]).toEqual([[], 2]);
    expect(summary(await apply(base()))).toEqual(['update sync copy resume', 'update listener orders resume']);
  });
});
