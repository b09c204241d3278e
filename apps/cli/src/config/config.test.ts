import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { freePort } from '@millrace/local-servers';
import { ApiClient, AppProcess, createDatabase, testPostgres, waitFor } from '@millrace/testing';
import { runCli } from '../testing/run-cli';

const TOKEN = 't'.repeat(32);
const CONFIG = `connections:
  shop:
    type: postgres
    url: \${SHOP_URL}
  warehouse:
    type: postgres
    url: \${WAREHOUSE_URL}
  hook:
    type: http
    url: https://hooks.example.com
    bearerToken: \${HOOK_TOKEN:-hunter2}
syncs:
  copy:
    destination: { type: postgres, connection: warehouse }
listeners:
  orders:
    eventConnectorType: postgres-cdc
    connectionAttributes: { connection: shop }
    topic:
      table: orders
      filter: id < \${LIMIT:-3}
    dataSyncConfig: copy
    status: Enabled
`;

let home, shop, warehouse, cwd, app, api, variables;

const millrace = (line, { env = {}, ...options }: any = {}) =>
  runCli(line.split(' '), {
    cwd,
    env: { ...variables, MILLRACE_URL: app.url, MILLRACE_TOKEN: TOKEN, ...env },
    ...options,
  });
const copied = (count) =>
  waitFor(`${count} rows`, async () => (await warehouse.query('select from orders').catch(() => [])).length === count);
const topics = async () => (await api.get('/v1/topics')).items.map(({ name }) => name);

beforeAll(async () => {
  const { url } = await testPostgres();
  [home, shop, warehouse] = await Promise.all([1, 2, 3].map(() => createDatabase(url)));
  await shop.query('create table orders (id int primary key); insert into orders select generate_series(1, 5)');
  cwd = await mkdtemp(join(tmpdir(), 'millrace-apply-'));
  await writeFile(join(cwd, 'millrace.yaml'), CONFIG);
  await writeFile(join(cwd, 'topic.yaml'), 'topics:\n  fast: { size: Small }\n');
  variables = { SHOP_URL: shop.url, WAREHOUSE_URL: warehouse.url };
  const settings = { MILLRACE_ADMIN_TOKEN: TOKEN, MILLRACE_SECRET_KEY: TOKEN, MILLRACE_DATABASE_URL: home.url };
  app = await AppProcess.launch(
    'cli',
    { ...variables, ...settings },
    { args: ['--connector', 'salesforce', '-f', join(cwd, 'millrace.yaml')] },
  );
  await app.ready();
  api = new ApiClient(app.url, TOKEN);
});

afterAll(async () => {
  await app.stop();
  await Promise.all([home, shop, warehouse].map((database) => database.drop()));
  await rm(cwd, { recursive: true });
});

test('start -f runs the file, which then has nothing to change', async () => {
  await copied(2);
  for (const command of ['diff', 'apply'])
    expect(await millrace(`${command} -f millrace.yaml --prune`)).toEqual({
      code: 0,
      stdout: 'Nothing to change: 5 unchanged.\n',
      stderr: '',
    });
});

test('diff shows the fields and the re-copy that apply then brings about', async () => {
  const env = { LIMIT: '5', HOOK_TOKEN: 'hunter3' };
  const { code, stdout } = await millrace('diff -f millrace.yaml', { env });
  expect([code, ...stdout.split('\n').slice(0, 5)]).toEqual([
    1,
    '~ connection hook',
    '    bearerToken: (secret changed)',
    '~ listener orders',
    '    topic.filter: "id < 3" -> "id < 5"',
    expect.stringContaining('! RE-COPIES'),
  ]);
  const applied = await millrace('apply -f - --yes --json', { env, input: CONFIG });
  expect(JSON.parse(applied.stdout)).toMatchObject({ applied: true, changes: [{ name: 'hook' }, { name: 'orders' }] });
  await copied(4);
  expect((await millrace('apply -f millrace.yaml -y')).stdout).toContain('Applied: 0 created, 2 updated');
});

test('apply asks first, and refuses where it cannot ask', async () => {
  expect(await millrace('apply -f topic.yaml')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/\+ topic fast.*--yes/s),
  });
  expect(await millrace('apply -f topic.yaml', { tty: true, input: 'n\n' })).toMatchObject({ code: 1 });
  expect(await topics()).toEqual([]);
  expect(await millrace('apply -f topic.yaml', { tty: true, input: 'y\n' })).toMatchObject({ code: 0 });
  expect(await topics()).toEqual(['fast']);
  expect((await millrace('apply -f millrace.yaml --prune --yes')).stdout).toMatch(/- topic fast\n +! DELETES/);
  expect(await topics()).toEqual([]);
});

test("the file's faults and the API's come together with their lines, and nothing is applied", async () => {
  const input = CONFIG.replace(':-hunter2', '').replace('table: orders', 'table: order');
  const { code, stderr } = await millrace('apply -f - -f topic.yaml --yes', { input });
  expect([code, ...stderr.split('\n').filter((line) => line.startsWith('Error'))]).toEqual([
    2,
    expect.stringContaining('(standard input):11:18: The variable HOOK_TOKEN is not set.'),
    expect.stringMatching(/:20:7: In the listener "orders": .*TABLE_MISSING/),
  ]);
  expect(await topics()).toEqual([]);
});

test('an export has no secret and applies as it is, and with variables it asks for each secret', async () => {
  for (const line of ['export', 'export --json']) {
    const { stdout: input } = await millrace(line);
    expect(input).not.toContain('hunter');
    expect(await millrace('diff -f - --prune', { input })).toMatchObject({ code: 0 });
  }
  const { stdout: input } = await millrace('export --variables');
  expect((await millrace('diff -f -', { input })).stderr).toContain('HOOK_BEARER_TOKEN is not set');
  expect(await millrace('diff -f -', { input, env: { HOOK_BEARER_TOKEN: 'hunter2' } })).toMatchObject({ code: 0 });
});

test("many listeners of a connector app are all put to it, and the schema has the app's types", async () => {
  const org = {
    type: 'salesforce',
    instanceAuthUrl: `https://127.0.0.1:${await freePort()}`,
    clientId: 'a',
    clientSecret: 'b',
  };
  const events = Array.from({ length: 15 }, (_, at) => `Event${at}__e`).map((name) => [
    name,
    {
      eventConnectorType: 'salesforce-platform-event',
      connectionAttributes: { connection: 'org' },
      topic: { name },
      dataSyncConfig: 'copy',
    },
  ]);
  const input = JSON.stringify({ connections: { org }, listeners: Object.fromEntries(events) });
  expect(await millrace('diff -f -', { input })).toMatchObject({
    stderr: '',
    stdout: expect.stringContaining('16 to create'),
  });
  expect(
    JSON.parse((await millrace('schema')).stdout).properties.connections.additionalProperties.properties.type.anyOf[0]
      .enum,
  ).toContain('salesforce');
});

test('a restart leaves a disabled listener so, and a file that is refused starts nothing', async () => {
  await api.patch('/v1/listeners/orders', { status: 'Disabled' });
  await app.restart();
  expect(await api.get('/v1/listeners/orders')).toMatchObject({ status: 'Disabled' });
  expect(app.output).toContain('was stopped by an operator');

  await expect(app.restart({ LIMIT: '(' })).rejects.toThrow();
  expect((await app.exited).code).toBe(1);
  expect(app.output).toMatch(/millrace\.yaml:21:7: In the listener "orders"/);
});
