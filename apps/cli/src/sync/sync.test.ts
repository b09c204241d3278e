import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { OwnedProcess, Watchdog } from '@millrace/local-servers';
import {
  createDatabase,
  createMongoDatabase,
  FULL_SIZE,
  readTopics,
  startHttpServer,
  testKafka,
  testMongo,
  testPostgres,
  waitFor,
} from '@millrace/testing';
import { startCli } from '../testing/run-cli';
import { idOf, readEnds } from './ends';

const whenLong = FULL_SIZE ? test : test.skip;
const state = mkdtempSync(join(tmpdir(), 'millrace-syncs-'));
const env = { XDG_STATE_HOME: state };
const running = [];

let shop, warehouse;

function start(...argv) {
  running.push(startCli(['sync', ...argv], { env }));
  return running.at(-1);
}
const sync = (...argv) => start(...argv).ended;
const said = (run, text) =>
  waitFor(text, () => run.output.stdout.includes(text) || Promise.reject(new Error(JSON.stringify(run.output))), {
    timeoutMs: 90_000,
  });
const idsIn = async (table) =>
  (await warehouse.query(`select id from ${table} order by id`)).map(({ id }) => id).join();
const holds = (table, ids) => waitFor(`${table} to hold ${ids}`, async () => (await idsIn(table)) === ids);
const slots = async () =>
  (await shop.query('select slot_name from pg_replication_slots where database = current_database()')).map(
    ({ slot_name }) => slot_name,
  );
const remembered = () => (existsSync(join(state, 'millrace/syncs')) ? readdirSync(join(state, 'millrace/syncs')) : []);

beforeAll(async () => {
  const { url } = await testPostgres();
  [shop, warehouse] = [await createDatabase(url), await createDatabase(url)];
  await shop.query(`
    create table orders (id int primary key, status text);
    create schema "Old ""Shop""";
    create table "Old ""Shop""".customers (id int primary key);
    create table log (line text);
    insert into orders values (1, 'paid'), (2, 'draft');
    insert into "Old ""Shop""".customers values (1)`);
});

afterEach(() => Promise.all(running.splice(0).map((run) => run.interrupt())));

afterAll(async () => {
  for (const database of [shop, warehouse]) await database?.drop();
  rmSync(state, { recursive: true });
});

test.each([
  ['mysql://app:hunter2@db/shop', 'postgres://app@db/b', 'not enough for a mysql:// source'],
  ['postgres://app:hunter2/x@db/shop', 'postgres://app@db/b', 'The source: The URL cannot be read'],
  ['postgres://app:p@ss/hunter2@db/shop', 'postgres://app@db/b', 'The source: The URL cannot be read'],
  ['host=db password=hunter2', 'postgres://app@db/b', 'The source: It is not a URL'],
  ['postgres://app@db/a', 'kafka://app:hunter2@kafka-1:9092', 'takes no login'],
  ['postgres://app:hunter2@db/a', 'postgresql://other@DB:5432/a', 'the same database'],
])('refuses %s to %s at once, and quotes no password', async (source, destination, cause) => {
  const { code, stderr } = await sync(source, destination);
  expect([code, stderr, remembered()]).toEqual([2, expect.stringContaining(cause), []]);
  expect(stderr).not.toContain('hunter2');
});

test('is the same sync under another spelling or login, and another for another place', () => {
  const id = (source) => idOf(readEnds({ source, destination: 'https://example.com/hook' }));
  const first = id('postgres://app:a@localhost/shop');
  expect(id(' PostgreSQL://other:b@127.0.0.1:5432/shop?sslmode=disable')).toBe(first);
  expect([id('postgres://app:a@localhost/Shop'), id('postgres://app:a@localhost:5433/shop')]).not.toContain(first);
});

test('makes nothing when a check fails, and gives the fix', async () => {
  const { code, stdout } = await sync(shop.url, `${warehouse.url}_gone`);
  expect([code, stdout]).toEqual([1, expect.stringMatching(/✓ Source[^]*✗ Destination.*\n +✗ reachable: .*\n +Fix: /)]);
  expect([await slots(), remembered()]).toEqual([[], []]);
});

test('copies all that it can, streams, resumes under a new filter, and is removed by the command that it names', async () => {
  const watchdog = new Watchdog();
  const args = [resolve('dist/apps/cli/main.js'), 'sync', shop.url, warehouse.url];
  // The settings of a `millrace start` are not its own.
  const inherited = { ...process.env, ...env, MILLRACE_PORT: '1', MILLRACE_DATABASE_URL: 'none' };
  const first = new OwnedProcess({ name: 'sync', file: process.execPath, args, env: inherited, cwd: state }, watchdog);
  running.push({ interrupt: () => first.stop('SIGINT', 60_000).finally(() => watchdog.close()) });
  await first.ready(() => first.expectOutput('Copied       3 rows'));
  expect(first.output).toMatch(/Left out public.log: .*\n +Fix: /);
  await shop.query(`insert into orders values (3, 'paid')`);
  await holds('orders', '1,2,3');
  await holds('"Old ""Shop""".customers', '1');
  expect(await sync(shop.url, warehouse.url)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('running already'),
  });

  expect(await first.stop('SIGINT', 60_000)).toEqual({ code: 0, signal: null });
  const [slot] = await slots();
  expect(first.output).toContain(`Its replication slot ${slot} remains`);
  const [, id] = /millrace sync --remove (\w+)\n$/.exec(first.output);
  const { password } = new URL(shop.url);
  expect(first.output).not.toContain(password);
  expect(spawnSync('grep', ['-rlF', '-e', password, state], { encoding: 'utf8' })).toMatchObject({
    status: 1,
    stdout: '',
  });

  await shop.query(`insert into orders values (4, 'paid'), (5, 'draft'); delete from orders where id = 1`);
  const second = start(shop.url, warehouse.url, '--filter', "status != 'draft'");
  await said(second, 'Streaming  lag ');
  expect(second.output.stdout).toMatch(
    /Left out .*customers: .*status[^]*Resuming +public.orders\n[^]*No longer synced.*customers\n/,
  );
  await holds('orders', '3,4');
  expect(await slots()).toEqual([slot]);
  expect(JSON.parse((await sync('--list', '--json')).stdout).items).toMatchObject([{ id, running: true }]);
  expect((await sync('--remove', id)).code).toBe(2);
  await second.interrupt();

  await shop.query(`insert into orders values (6, 'paid')`);
  expect(await sync('--remove', id)).toMatchObject({ code: 0, stdout: expect.stringContaining('Removed') });
  expect([await slots(), await shop.query('select from pg_publication'), remembered()]).toEqual([[], [], []]);
  expect(await idsIn('orders')).toBe('3,4');
}, 300_000);

test('sends changes to a webhook, and none by the filter of an earlier run', async () => {
  const hook = await startHttpServer();
  await shop.query('create table notes (id int primary key)');
  const urls = [shop.url, `${hook.url}/hooks/s3cret?token=s3cret`, '--table', 'notes'];
  const sent = () =>
    hook.requests
      .flatMap(({ method, body }) => (method === 'POST' ? JSON.parse(body).events : []))
      .map(({ key }) => key.id);
  const first = start(...urls, '--json');
  await said(first, '"phase":"Streaming"');
  await shop.query('insert into notes values (1)');
  await waitFor('the first change', () => sent().includes(1));
  const { stdout, stderr } = await first.interrupt();
  const events = stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line).event);
  expect([...new Set(events)]).toEqual(['checked', 'chosen', 'started', 'status', 'stopped']);
  expect(stdout + stderr).not.toContain('s3cret');
  expect(hook.requests.at(-1).target).toBe('/hooks/s3cret?token=s3cret');

  await shop.query('insert into notes values (2), (3)');
  const second = start(...urls, '--filter', 'id != 2');
  await waitFor('the change that waited', () => sent().includes(3), { timeoutMs: 90_000 });
  expect(sent()).not.toContain(2);
  await second.interrupt();
  await hook.close();
}, 300_000);

whenLong(
  'goes on after it stopped itself, once the cause is mended',
  async () => {
    await shop.query('create table parts (id int primary key, size int); insert into parts values (1, 1)');
    const line = [shop.url, warehouse.url, '--table', 'parts', '--filter', 'size > 0'];
    const first = start(...line);
    await said(first, 'Copied');
    await shop.query('alter table parts rename to pieces');
    expect(await first.ended).toMatchObject({ code: 5, stderr: expect.stringContaining('the same command again') });

    await shop.query('alter table pieces rename to parts; insert into parts values (2, 1)');
    const second = start(...line);
    await said(second, 'Streaming');
    await holds('parts', '1,2');
    await second.interrupt();
    expect((await sync(shop.url, warehouse.url, '--remove')).code).toBe(0);
  },
  300_000,
);

whenLong(
  'runs from MongoDB and to Kafka side by side, and is removed by its URLs',
  async () => {
    const [{ brokers }, mongo] = [await testKafka(), await createMongoDatabase((await testMongo()).url)];
    for (const name of ['carts', 'visits']) await (await mongo.create(name)).insertOne({ _id: name });
    const fromMongo = [mongo.url.replace('/?', `/${mongo.name}?authSource=admin&`), warehouse.url];
    const toKafka = [shop.url, `kafka://${brokers.join()}/${shop.name}`];
    const runs = [start(...fromMongo), start(...toKafka, '--table', 'orders')];
    for (const run of runs) await said(run, 'Copied');
    expect(
      await warehouse.query(`select _id from ${mongo.name}.carts union all select _id from ${mongo.name}.visits`),
    ).toHaveLength(2);
    expect((await readTopics(brokers, `${shop.name}.public.orders`)).length).toBe(
      (await shop.query('select from orders')).length,
    );

    for (const run of runs) await run.interrupt();
    for (const urls of [fromMongo, toKafka]) expect((await sync(...urls, '--remove')).code).toBe(0);
    await mongo.close();
  },
  300_000,
);
