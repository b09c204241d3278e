import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { freePort } from '@millrace/local-servers';
import { blocksOf, createDatabase, FULL_SIZE, startStandalone, testPostgres, waitFor } from '@millrace/testing';
import { runCli } from './testing/run-cli';

const whenLong = FULL_SIZE ? test : test.skip;

let cwd, product, home, shop, warehouse, env;

const millrace = (line: string) => runCli(line.split(' '), { cwd, env });

beforeAll(async () => {
  cwd = await mkdtemp(join(tmpdir(), 'millrace-import-'));
  for (const { code, options } of blocksOf('docs/import.md'))
    if (options.file) await writeFile(join(cwd, options.file), `\uFEFF${code.replaceAll('\n', '\r\n')}`);
  const { url } = await testPostgres();
  [home, shop, warehouse] = await Promise.all([1, 2, 3].map(() => createDatabase(url)));
  await shop.query(`create table orders (id int primary key, status text); insert into orders values (1, 'paid');
    create table customers (id int primary key, name text, notes text); insert into customers values (1, 'A', 'private')`);
  product = await startStandalone({ MILLRACE_DATABASE_URL: home.url });
  const { hostname, port, username, password } = new URL(shop.url);
  env = {
    ...{ MILLRACE_URL: product.url, MILLRACE_TOKEN: product.token },
    ...{ SHOP_HOST: hostname, SHOP_PORT: port, SHOP_USER: username, SHOP_PASSWORD: password, SHOP_DATABASE: shop.name },
    ...{ WAREHOUSE_URL: warehouse.url, SOURCE_URL: shop.url, DESTINATION_URL: home.url, PAID_ORDERS_TABLE: 'orders' },
  };
}, 600_000);

afterAll(async () => {
  await product?.stop();
  await Promise.all([home?.drop(), shop?.drop(), warehouse?.drop(), rm(cwd, { recursive: true })]);
});

test('an imported source and sink sync, without the excluded column', async () => {
  const imported = await millrace('import source.properties sink.json -o millrace.yaml');
  expect(imported).toMatchObject({ code: 0, stdout: '', stderr: expect.stringContaining('SHOP_PASSWORD') });
  expect(await millrace('apply -f millrace.yaml --yes')).toMatchObject({ code: 0 });
  await product.api.patch('/v1/listeners/warehouse', { status: 'Enabled' });
  await waitFor('the copy', async () => (await warehouse.query('select from customers, orders')).length === 1);
  expect(await warehouse.query('select * from customers')).toEqual([{ id: 1, name: 'A' }]);

  const written = await readFile(join(cwd, 'millrace.yaml'), 'utf8');
  expect(await millrace('import listeners.csv -o millrace.yaml')).toMatchObject({ code: 2 });
  expect(await readFile(join(cwd, 'millrace.yaml'), 'utf8')).toBe(written);
});

test('an imported Listener Config table applies', async () => {
  const { code, stdout } = await millrace('import listeners.csv --json');
  await writeFile(join(cwd, 'cinchy.yaml'), JSON.parse(stdout).yaml);
  expect([code, await millrace('apply -f cinchy.yaml --yes')]).toMatchObject([0, { code: 0 }]);
  expect(await product.api.get('/v1/listeners/Paid orders')).toMatchObject({ topic: { filter: "[status] = 'paid'" } });
});

whenLong("the API takes Debezium's topics, an outbox, a MongoDB mirror and a sink alone", async () => {
  const down = `127.0.0.1:${await freePort()}`;
  const source = {
    'connector.class': 'PostgresConnector',
    ...{ 'database.hostname': '127.0.0.1', 'database.port': down.split(':')[1] },
    ...{ 'database.user': 'app', 'database.dbname': 'shop', 'topic.prefix': 'p', 'table.include.list': 'public.a' },
  };
  const sink = { 'connector.class': 'JdbcSinkConnector', 'connection.url': '${env:URL}', 'insert.mode': 'upsert' };
  const connectors = {
    topics: { ...source, transforms: 'flat', 'transforms.flat.type': 'ExtractNewRecordState' },
    outbox: {
      ...source,
      ...{ transforms: 'box', 'transforms.box.type': 'EventRouter' },
      ...{ 'key.converter': 'StringConverter', 'value.converter': 'StringConverter' },
    },
    docs: {
      ...{ 'connector.class': 'MongoDbConnector', 'mongodb.connection.string': '${env:URL}' },
      ...{ 'topic.prefix': 'm', 'collection.include.list': 'shop.carts' },
    },
    mirror: { ...sink, topics: 'm.shop.carts' },
    alone: { ...sink, topics: 'my-erp.dbo.Invoices' },
  };
  const list = Object.entries(connectors).map(([name, config]) => ({ name, config }));
  await writeFile(join(cwd, 'all.json'), JSON.stringify(list));
  expect(await millrace('import all.json -o all.yaml')).toMatchObject({ code: 0 });
  Object.assign(env, {
    KAFKA_BROKERS: down,
    DOCS_URL: `mongodb://${down}/`,
    MIRROR_URL: home.url,
    ALONE_URL: home.url,
  });
  const { code, stdout } = await millrace('diff -f all.yaml');
  expect([code, stdout.match(/^\+ listener /gm)?.length]).toEqual([1, 4]);
});

test('a listener that has lost an exclusion cannot be applied', async () => {
  const source = await readFile(join(cwd, 'source.properties'), 'utf8');
  await writeFile(join(cwd, 'wide.properties'), source.replace('public.customers.notes', '.*.notes'));
  expect(await millrace('import wide.properties sink.json -o wide.yaml')).toMatchObject({ code: 1 });
  expect(await millrace('apply -f wide.yaml --yes')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('settleFirst'),
  });
});
