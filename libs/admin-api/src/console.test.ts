import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { allOf, MillraceClient, signInLink } from '@millrace/api-client';
import { ConfigStore } from '@millrace/config-store';
import { postgresConnectors } from '@millrace/connector-postgres';
import { ApiClient, createDatabase, testPostgres } from '@millrace/testing';
import { NestFactory } from '@nestjs/core';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { AdminApiModule, mountAdminApi } from './index';

const TOKEN = 'an admin token of thirty-two characters';
const quiet = () => undefined;
const logger = { debug: quiet, info: quiet, warn: quiet, error: quiet };
const COPY = { destination: { type: 'postgres', connection: 'warehouse' } };

let home, shop, warehouse, store, consoleDir, url, client: MillraceClient;
const apps = [];

async function serve(settings = {}) {
  const options = { store, connectors: postgresConnectors, adminToken: TOKEN, namespace: 'mill', workerThreads: 3 };
  const module = AdminApiModule.register({
    ...options,
    defaultTopicPartitions: 3,
    topology: 'standalone',
    consoleDir,
    ...settings,
  });
  const app = await NestFactory.create<any>(module, { bodyParser: false, logger: ['error'] });
  apps.push(app);
  mountAdminApi(app);
  await app.listen(0, '127.0.0.1');
  return app.getUrl();
}

const as = (token?: string) => new MillraceClient({ url, token });
const issue = async (role, name = role) => as((await client.tokens.put(name, { role })).token);
const sessionOf = async (owner: MillraceClient) => (await as().signIn((await owner.createSignInCode()).code)).token;
const listenerOf = (topic, connection = 'shop') => ({
  eventConnectorType: 'postgres-cdc',
  connectionAttributes: { connection },
  topic,
});

beforeAll(async () => {
  const server = await testPostgres();
  [home, shop, warehouse] = await Promise.all([1, 2, 3].map(() => createDatabase(server.url)));
  await shop.query(`
    create table orders (id bigint primary key, status text, amount numeric, email text, card text);
    insert into orders select 9007199254740992 + n, case when n % 2 = 0 then 'paid' else 'draft' end, 1.10 * n, 'a@b.c', '4111'
      from generate_series(1, 30) n;
    analyze orders;
    create table log (line text); insert into log values ('first');
    create table "Order.Lines" (id int primary key) partition by range (id);
    create table lines_1 partition of "Order.Lines" default;
    create unlogged table scratch (id int primary key);
    create view recent as select * from orders`);
  consoleDir = await mkdtemp(join(tmpdir(), '.console-'));
  await mkdir(join(consoleDir, 'assets'));
  for (const file of ['index.html', 'icon.svg', 'assets/main-1a2b.js']) await writeFile(join(consoleDir, file), file);
  store = await ConfigStore.open({ databaseUrl: home.url, secretKey: TOKEN, logger });
  url = await serve();
  client = as(TOKEN);
  await client.connections.put('shop', { type: 'postgres', url: shop.url });
  await client.connections.put('warehouse', { type: 'postgres', url: warehouse.url });
  await client.syncs.put('copy', COPY);
  await client.listeners.put('orders', {
    ...listenerOf({ tables: ['orders', '"Order.Lines"'] }),
    dataSyncConfig: 'copy',
  });
});

afterAll(async () => {
  for (const app of apps) await app.close();
  await store?.close();
  await Promise.all([home, shop, warehouse].map((database) => database?.drop()));
  await rm(consoleDir, { recursive: true });
});

describe('signing in', () => {
  test('a link holds no lasting token, works once, and gives a session that signing out ends', async () => {
    const link = new URL(await signInLink(client));
    const code = new URLSearchParams(link.hash.slice(1)).get('code');
    expect(link.href).toBe(`${url}/#code=${code}`);
    await expect(as(code).me()).rejects.toMatchObject({ code: 'UNAUTHORIZED' });

    const attempts = await Promise.allSettled([1, 2, 3].map(() => as().signIn(code)));
    const [{ token }, ...others] = attempts.flatMap((each) => (each.status === 'fulfilled' ? each.value : []));
    expect(others).toEqual([]);
    await expect(as().signIn(code)).rejects.toMatchObject({ status: 401, code: 'SIGN_IN_EXPIRED' });
    await expect(as().signIn(token)).rejects.toMatchObject({ code: 'SIGN_IN_EXPIRED' });
    expect(await as(token).me()).toEqual({
      name: 'admin',
      role: 'admin',
      topology: 'standalone',
      version: expect.stringMatching(/^\d+\./),
    });
    expect(JSON.stringify(await home.query('select * from millrace_store.sign_ins'))).not.toContain(token);
    await expect(as(token).createSignInCode()).rejects.toMatchObject({ code: 'FORBIDDEN' });

    await as(token).signOut();
    await expect(as(token).me()).rejects.toMatchObject({ code: 'UNAUTHORIZED' });
  });

  test("a session follows its token's role, and ends when that is replaced", async () => {
    const session = as(await sessionOf(await issue('operator', 'ada')));
    await client.tokens.patch('ada', { role: 'viewer' });
    expect(await session.me()).toMatchObject({ name: 'ada', role: 'viewer' });
    await issue('viewer', 'ada');
    await expect(session.me()).rejects.toMatchObject({ code: 'UNAUTHORIZED' });

    const rotated = new MillraceClient({
      url: await serve({ adminToken: `${TOKEN}!` }),
      token: await sessionOf(client),
    });
    await expect(rotated.me()).rejects.toMatchObject({ code: 'UNAUTHORIZED' });
  });

  test('codes and sessions expire', async () => {
    const [{ code }, token] = [await client.createSignInCode(), await sessionOf(client)];
    await home.query(`update millrace_store.sign_ins set expires_at = now()`);
    await expect(as().signIn(code)).rejects.toMatchObject({ code: 'SIGN_IN_EXPIRED' });
    await expect(as(token).me()).rejects.toMatchObject({ code: 'UNAUTHORIZED' });
  });
});

describe("the console's files", () => {
  const open = async (path, accept = 'text/html,*/*') => {
    const response = await fetch(url + path, { headers: { accept } });
    return { status: response.status, text: await response.text(), ...Object.fromEntries(response.headers) };
  };

  test('every address of a page gives the page, under a strict policy', async () => {
    for (const path of ['/', '/new', '/listeners/public.orders/tail', '/listeners/a%2Fb%25']) {
      expect(await open(path)).toMatchObject({
        status: 200,
        text: 'index.html',
        'cache-control': 'no-cache',
        'x-content-type-options': 'nosniff',
      });
    }
    const policy = (await open('/'))['content-security-policy'];
    expect(policy).toMatch(/^default-src 'none'.*frame-ancestors 'none'/);
    expect(policy).not.toMatch(/unsafe|http|\*/);
  });

  test('assets are cached for good, and what is missing is not answered with the page', async () => {
    expect((await open('/assets/main-1a2b.js', '*/*'))['cache-control']).toContain('immutable');
    expect(await open('/icon.svg', 'image/*')).toMatchObject({ text: 'icon.svg', 'cache-control': 'no-cache' });
    expect(await open('/assets/gone.js')).toMatchObject({ status: 404 });
    expect(await open('/gone.js', '*/*')).toMatchObject({ status: 404 });
    expect(await open('/v1/listeners')).toMatchObject({ status: 401, 'cache-control': 'no-store' });
    expect((await open('/docs')).text).toContain('swagger');
  });
});

describe('discovery', () => {
  test("a connection's tables come with their columns, and with why one cannot be synced", async () => {
    const { items, total, eventConnectorType } = await client.connectionTables('shop');
    expect({ total, eventConnectorType }).toEqual({ total: 4, eventConnectorType: 'postgres-cdc' });
    expect(items).toMatchObject([
      { quotedName: 'public."Order.Lines"', topic: { table: 'public."Order.Lines"' }, obstacle: null },
      { name: 'log', key: [], obstacle: { code: 'TABLE_HAS_NO_KEY', fix: expect.stringContaining('ADD PRIMARY KEY') } },
      { name: 'orders', key: ['id'], estimatedRows: 30, replicaIdentity: 'default', obstacle: null },
      { name: 'scratch', obstacle: { fix: 'Run ALTER TABLE public.scratch SET LOGGED;' } },
    ]);
    expect(items[2].columns.slice(0, 2)).toEqual([
      { name: 'id', type: 'bigint' },
      { name: 'status', type: 'text' },
    ]);
  });

  test('tables are searched in any letter case, and paged', async () => {
    const found = await allOf((page) => client.connectionTables('shop', { ...page, limit: 1, search: 'IC.ORDER' }));
    expect(found.map(({ name }) => name)).toEqual(['Order.Lines', 'orders']);
    expect((await client.listenerTables('orders', { search: 'lines' })).items).toEqual([
      { schema: 'public', name: 'Order.Lines', columns: [{ name: 'id', type: 'integer' }], key: ['id'] },
    ]);
  });

  test('an admin checks and lists a connection that is not saved, and no stored secret goes to a new host', async () => {
    const draft = { type: 'postgres', url: shop.url };
    const namesFor = async (purpose) =>
      (await client.checkConnection('new', { draft, for: purpose })).checks.map(({ name }) => name);
    expect(await namesFor('postgres-cdc')).toContain('wal_level');
    expect(await namesFor('destination')).toEqual(['reachable', 'version', 'privileges']);
    await expect(namesFor('source')).rejects.toMatchObject({ path: 'for' });
    expect(await client.connectionTables('new', { draft })).toMatchObject({ total: 4 });
    await expect(client.connections.get('new')).rejects.toMatchObject({ code: 'NOT_FOUND' });

    const shown = await client.connections.get('shop');
    expect(await client.checkConnection('shop', { draft: shown })).toMatchObject({ ok: true });
    const moved = { ...shown, url: Object.assign(new URL(shown.url as string), { hostname: 'localhost' }).href };
    await expect(client.checkConnection('shop', { draft: moved })).rejects.toMatchObject({ code: 'SECRET_REQUIRED' });
    await expect((await issue('operator')).checkConnection('new', { draft })).rejects.toMatchObject({
      code: 'FORBIDDEN',
    });
  });

  test("a filter's error is given with its place", async () => {
    const columns = [{ name: 'amount', type: 'numeric' }];
    expect(await client.checkFilter({ filter: 'CHANGED([amount])', columns })).toEqual({ kind: 'event', error: null });
    const filter = `'😀' = '' OR [amuont] > 1`;
    expect(await client.checkFilter({ filter })).toEqual({ kind: 'set', error: null });
    const { error } = await client.checkFilter({ filter, columns });
    expect([filter.slice(error.start, error.end), error.fix]).toEqual(['[amuont]', expect.stringContaining('amount')]);
    await expect(client.checkFilter({ filter, columns: ['amount'] as any })).rejects.toMatchObject({
      path: 'columns.0',
    });
  });
});

describe('a preview', () => {
  const INTO = { destination: { ...COPY.destination, schema: 'previewed' } };

  test('shows rows as the destination would get them, and the SQL, and makes nothing', async () => {
    const [{ id: lastChange }] = (await client.changes()).items;
    const table = { name: 'orders', filter: `[status] = 'paid'`, mask: { email: 'redact' }, excludeColumns: ['card'] };
    const mappings = [
      { source: 'id', target: 'id' },
      { source: 'email', target: 'contact' },
      { expression: '[amount] * 2', target: 'doubled' },
    ];
    const preview = await client.preview({
      connections: { draft: { type: 'postgres', url: shop.url } },
      listener: listenerOf({ tables: [table] }, 'draft'),
      sync: { ...INTO, mappings },
    });
    expect(preview.tables).toMatchObject([{ table: 'public.orders', key: ['id'], scanned: 20, note: null }]);
    expect(preview.tables[0].rows).toHaveLength(10);
    expect(preview.tables[0].rows[0]).toEqual({ id: '9007199254740994', contact: 'REDACTED', doubled: '4.40' });
    expect(preview.destinationSql.join()).toMatch(/create table.*doubled/is);
    expect(preview.sourceSql.join()).toMatch(/publication/i);

    expect((await client.changes()).items[0].id).toBe(lastChange);
    expect(await shop.query('select from pg_publication')).toEqual([]);
    expect(await warehouse.query(`select from pg_namespace where nspname in ('previewed', 'millrace')`)).toEqual([]);
  });

  test('reads a keyless table, and no row for a filter of events', async () => {
    const tables = [
      { name: 'log', keyless: 'append' },
      { name: 'orders', filter: `@Op = 'insert'` },
    ];
    const preview = await client.preview({ listener: listenerOf({ tables }), sync: INTO });
    expect(Object.fromEntries(preview.tables.map(({ table, rows }) => [table, rows]))).toEqual({
      'public.log': [{ line: 'first' }],
      'public.orders': null,
    });
  });

  test('without a sync, tries the source alone', async () => {
    const connections = { draft: { type: 'postgres', url: shop.url } };
    const listener = listenerOf({ table: 'orders', filter: 'amount > 32', fields: [{ column: 'id' }] }, 'draft');
    expect(await client.preview({ listener, connections })).toMatchObject({
      destinationSql: [],
      tables: [{ scanned: 30, rows: [{ id: '9007199254741022' }] }],
    });
    const operator = await issue('operator');
    await expect(operator.preview({ listener, connections })).rejects.toMatchObject({ code: 'FORBIDDEN' });
    await expect(operator.preview({ listener: listenerOf({ tables: ['orders', 'log'] }) })).rejects.toMatchObject({
      code: 'TABLE_HAS_NO_KEY',
      path: 'listener.topic.tables.1',
    });
    const unsound = { draft: { ...connections.draft, tls: { ca: 'no certificate' } } };
    await expect(client.preview({ listener, connections: unsound })).rejects.toMatchObject({
      status: 422,
      path: 'connections.draft.tls.ca',
    });
  });

  test('refuses what saving would, by the paths of its own body', async () => {
    const refused = (body, by = client) => expect(by.preview(body)).rejects;
    const listener = listenerOf({ table: 'orders' });
    await refused({ listener: listenerOf({ table: 'ordres' }), sync: INTO }).toMatchObject({
      code: 'TABLE_MISSING',
      path: 'listener.topic.table',
    });
    await refused({ listener, sync: { ...INTO, mode: 'both' } }).toMatchObject({ path: 'sync.mode' });
    await refused({ listener, sync: INTO, table: 'public.log' }).toMatchObject({ path: 'table' });
    await refused({ listener, sync: COPY }).toMatchObject({ code: 'DUPLICATE_LISTENER' });
    expect(
      (await client.preview({ name: 'orders', listener: { ...listener, dataSyncConfig: 'copy' } })).tables,
    ).toHaveLength(1);
    const connections = { draft: { type: 'postgres', url: shop.url } };
    await refused({ listener, sync: INTO, connections }, await issue('operator')).toMatchObject({ code: 'FORBIDDEN' });
  });
});

test("a listener's answer has its way, and its problem with the fix apart, which a viewer may not read if it quotes a row", async () => {
  const { id, flow } = await client.listeners.get('orders');
  expect(flow).toEqual({
    source: { type: 'postgres-cdc', connection: 'shop', label: 'public.orders and 1 more' },
    topic: null,
    destination: { type: 'postgres', connection: 'warehouse', label: null },
    paused: false,
  });
  const problem = { code: 'ROW_REJECTED', message: 'The card 4111 is refused.', fix: 'Change 4111.' };
  await store.runtime.disableListener(id, Infinity, problem);
  expect((await client.listeners.all())[0].problem).toEqual(problem);
  const [seen] = await (await issue('viewer')).listeners.all();
  expect(seen.problem.code).toBe('ROW_REJECTED');
  expect(JSON.stringify(seen)).not.toContain('card 4111');
  expect(seen.problem.fix).not.toContain('4111');
});

test('only so many listeners are tailed at once, and a cursor must be one that the tail gave', async () => {
  for (let at = 0; at < 20; at++) await store.tails.watch(`other ${at}`);
  await expect(client.tail('orders')).rejects.toMatchObject({ status: 429, code: 'TOO_MANY_TAILS' });
  await expect(client.tail('orders', { cursor: 'nonsense' })).rejects.toMatchObject({ status: 400, path: 'cursor' });
});

test('the OpenAPI document describes these answers', async () => {
  const api = new ApiClient(url, TOKEN);
  const { paths, components } = await api.get<any>('/openapi.json');
  const ajv = new Ajv2020({ strict: false, validateFormats: false });
  for (const [method, path, name, sent] of [
    ['get', 'me'],
    ['post', 'sign-in-codes'],
    ['post', 'session', '', { code: (await client.createSignInCode()).code }],
    ['get', 'connections/{name}/tables', 'shop'],
    ['get', 'listeners/{name}/tables', 'orders'],
    ['post', 'listeners/{name}/try-filter', 'orders', { filter: '[id] > 1' }],
    ['post', 'filters/check', '', { filter: '[id] >' }],
    ['post', 'preview', '', { name: 'orders', listener: listenerOf({ table: 'orders' }), sync: COPY }],
  ] as any) {
    const { status, body } = await api.request(method.toUpperCase(), `/v1/${path.replace('{name}', name)}`, sent);
    ajv.validate(
      { ...paths[`/v1/${path}`][method].responses[status].content['application/json'].schema, components },
      body,
    );
    expect({ path, errors: ajv.errors }).toEqual({ path, errors: null });
  }
});
