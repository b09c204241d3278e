import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import {
  createDatabase,
  mirrorTables,
  startProxy,
  startStandalone,
  testPostgres,
  waitFor,
  waitForListener,
} from '@millrace/testing';
import { render } from '../terminal/text';
import { startCli } from '../testing/run-cli';
import { overviewOf } from './overview';

const ORDERS = 'my orders';

let home, shop, warehouse, product, env;

const running = [];
const start = (argv, options = {}) => running[running.push(startCli(argv, { env, ...options })) - 1];
const millrace = (...argv) => start(argv).ended;
const json = async (...argv) => {
  const { code, stdout } = await millrace(...argv, '--json');
  return { exitCode: code, ...JSON.parse(stdout) };
};
const said = (command, text) => waitFor(text, () => command.output.stdout.includes(text));
const statusOf = async (id) => (await warehouse.query('select status from orders where id = $1', [id]))[0]?.status;

beforeAll(async () => {
  const { url } = await testPostgres();
  [home, shop, warehouse] = [await createDatabase(url), await createDatabase(url), await createDatabase(url)];
  await shop.query(`
    create table orders (id bigint primary key, status text);
    alter table orders replica identity full;
    insert into orders select id, 'new' from generate_series(1, 100) id;
    insert into orders values (9007199254740993, 'large');
    analyze orders`);
  product = await startStandalone({ MILLRACE_DATABASE_URL: home.url });
  // As in the folder where it was started: by its port and its data folder.
  env = { MILLRACE_PORT: new URL(product.url).port, MILLRACE_DATA_DIR: product.dataDir };
  const [source, target] = [
    { name: 'shop', url: shop.url },
    { name: 'warehouse', url: warehouse.url },
  ];
  await mirrorTables(product.api, { source, target, tables: { [ORDERS]: 'public.orders' } });
});

afterEach(() => running.splice(0).forEach((command) => command.interrupt()));

afterAll(async () => {
  await product?.stop();
  for (const database of [home, shop, warehouse]) await database?.drop();
});

test('status says that all is well, and names the nearest to a mistyped listener', async () => {
  const { code, stdout } = await millrace('status');
  expect([code, stdout]).toEqual([
    0,
    expect.stringMatching(/my orders +Running .* 101 +shop: public.orders[^]*All is well/),
  ]);
  expect((await millrace('status', ORDERS)).stdout).toMatch(/Copy +done: 101 rows of 1 table/);
  expect(await json('status')).toMatchObject({ exitCode: 0, ok: true, items: [{ name: ORDERS }] });
  for (const name of ['My Orders', 'my order'])
    expect(await json('status', name)).toMatchObject({ exitCode: 2, error: { fix: 'Did you mean "my orders"?' } });
  expect(await json('disable', ORDERS, '.')).toMatchObject({ exitCode: 2, error: { code: 'NOT_FOUND' } });
  expect((await json('status')).items[0].status).toBe('Enabled');
});

test('among a thousand listeners, what is wrong comes first and is told once', async () => {
  const [well] = (await json('status')).items;
  const problem = { message: 'The warehouse is down.', fix: 'Start it.' };
  const listeners = Array.from({ length: 1000 }, (_, at) => ({
    ...well,
    name: `l${at}`,
    ...(at >= 900 && { state: 'Failed', problem }),
  }));
  expect(
    overviewOf(listeners)
      .slice(0, 5)
      .map((line) => render(line)),
  ).toEqual([
    '✗ l900, l901, l902 and 97 more: The warehouse is down.',
    '  Fix: Start it.',
    '',
    expect.stringMatching(/^LISTENER/),
    expect.stringMatching(/^l900 +Failed/),
  ]);
});

test('a wrong token and a low role have an exit code of their own', async () => {
  const { token } = await product.api.put('/v1/tokens/look', { role: 'viewer' });
  const as = (MILLRACE_TOKEN, ...argv) => start(argv, { env: { ...env, MILLRACE_TOKEN } }).ended;
  expect(await as('wrong', 'status')).toMatchObject({ code: 4, stderr: expect.stringContaining('MILLRACE_TOKEN') });
  expect((await as(token, 'status')).code).toBe(0);
  expect((await as(token, 'tail', ORDERS)).code).toBe(4);
});

test('a watch says when the API is out of reach, and goes on when it is back', async () => {
  const proxy = await startProxy(product.url);
  const options = { env: { MILLRACE_URL: proxy.url, MILLRACE_TOKEN: product.token } };
  const watch = start(['status', '--watch'], options);
  await said(watch, 'All is well');
  proxy.cut();
  await said(watch, 'cannot be reached');
  expect((await start(['status'], options).ended).code).toBe(3);
  proxy.resume();
  await waitFor('the figures', () => /cannot be reached[^]*All is well/.test(watch.output.stdout));
  expect((await watch.interrupt()).code).toBe(0);
  await proxy.close();
});

test('check fails with the fix of a connection that does not work', async () => {
  expect((await millrace('check')).code).toBe(0);
  await product.api.put('/v1/connections/gone', { type: 'postgres', url: `${shop.url}_gone` });
  const { code, stdout } = await millrace('check');
  expect([code, stdout]).toEqual([1, expect.stringMatching(/✗ reachable .*_gone.*\n +Fix: [^]*failed for gone/)]);
  expect(await json('check', 'shop')).toMatchObject({ exitCode: 0, ok: true, items: [{ name: 'shop' }] });
});

test('disable holds changes, and enable returns once they flow', async () => {
  expect(await json('disable', ORDERS)).toMatchObject({ exitCode: 0, items: [{ state: 'Disabled', stopping: false }] });
  expect((await millrace('status')).code).toBe(0);
  expect(await json('verify', ORDERS)).toMatchObject({ exitCode: 2, error: { code: 'LISTENER_STOPPED' } });

  await shop.query('alter table orders rename to away');
  expect(await json('enable', ORDERS)).toMatchObject({ exitCode: 2, error: { code: 'TABLE_MISSING', where: ORDERS } });
  await shop.query(`alter table away rename to orders; update orders set status = 'held' where id = 1`);
  expect(await json('enable', ORDERS)).toMatchObject({ exitCode: 0, items: [{ state: 'Running' }] });
  await waitFor('the held change', async () => (await statusOf(1)) === 'held');
});

test('disable returns only once a write that is under way has ended', async () => {
  const lock = await warehouse.connect();
  await lock.query('begin; lock table orders');
  await shop.query(`update orders set status = 'late' where id = 1`);
  const waiting = `select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`;
  await waitFor('the write to wait', async () => (await warehouse.query(waiting)).length);
  expect(await json('disable', ORDERS, '--no-wait')).toMatchObject({ exitCode: 0, items: [{ state: 'Disabled' }] });

  const disabling = millrace('disable', ORDERS);
  await lock.query('rollback');
  expect((await disabling).code).toBe(0);
  const writing = `select from pg_locks where relation = 'orders'::regclass and mode = 'RowExclusiveLock'
    and database = (select oid from pg_database where datname = current_database())`;
  expect(await warehouse.query(writing)).toEqual([]);
  expect((await millrace('enable', ORDERS)).code).toBe(0);
});

test('tail shows old beside new as text, and gives whole values as JSON lines', async () => {
  const [words, lines] = [start(['tail', ORDERS]), start(['tail', ORDERS, '--json'])];
  await waitFor('both tails to begin', async () => {
    await shop.query(`update orders set status = random()::text where id = 2`);
    return words.output.stdout.includes('id=2') && lines.output.stdout.includes('"id":"2"');
  });
  await shop.query(`update orders set status = $1 where id = 9007199254740993`, ['paid\x1b[2J\u202e']);
  await said(words, 'large → paid\\u001b[2J\\u202e');
  await said(lines, '9007199254740993');
  expect((await words.interrupt()).code).toBe(0);
  expect(JSON.parse((await lines.interrupt()).stdout.trimEnd().split('\n').at(-1))).toMatchObject({
    before: { status: 'large' },
    after: { id: '9007199254740993', status: 'paid\x1b[2J\u202e' },
  });
  expect((await millrace('tail', ORDERS, '--json', '--limit', '1')).stdout).toMatch(/^\{.*\}\n$/);
});

test('verify fails while rows differ, and a backfill or a repair mends them', async () => {
  await warehouse.query(`
    alter table orders add column note text;
    delete from orders where id in (3, 9007199254740993);
    update orders set status = 'bent' where id = 4`);
  const { code, stdout } = await millrace('verify', ORDERS);
  expect([code, stdout]).toEqual([
    1,
    expect.stringMatching(/3 rows differ[^]*missing +public.orders +id=3\n[^]*verify 'my orders' --repair/),
  ]);
  expect(stdout).toContain('not compared: note\n');

  expect(await millrace('backfill', ORDERS, '--key', '{"id": 9007199254740993}', '--key', '3')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Copied 2 rows'),
  });
  expect(await json('verify', ORDERS, '--table', 'orders', '--repair')).toMatchObject({
    exitCode: 0,
    result: { equal: true, missing: 0, different: 1, repair: { mended: 1 } },
  });
  expect(await statusOf(4)).toBe('new');
});

test('a job goes on after Ctrl-C or a timeout, and can be followed or cancelled', async () => {
  const lock = await warehouse.connect();
  await lock.query('begin; lock table orders');
  const backfill = start(['backfill', ORDERS], { tty: true });
  await waitFor('progress', () => /Copying|Starting the backfill/.test(backfill.output.stderr));
  const { code, stderr } = await backfill.interrupt();
  const [, id] = /The backfill goes on, as job (\S+)\./.exec(stderr);
  expect(code).toBe(130);
  expect(await json('job', id, '--timeout', '1')).toMatchObject({ exitCode: 6, error: { code: 'WAIT_TIMED_OUT' } });

  const other = await json('verify', ORDERS, '--no-wait');
  expect((await millrace('job', other.id, '--cancel')).code).toBe(0);
  expect(await json('job', other.id)).toMatchObject({ exitCode: 5, code: 'JOB_CANCELLED' });

  await lock.query('rollback');
  expect(await json('job', id)).toMatchObject({ exitCode: 0, result: { rows: 101 } });
  await waitForListener(product.api, ORDERS);
});

test('dead letters make the status bad, and are listed, discarded and replayed', async () => {
  await warehouse.query(`alter table orders add constraint no_refunds check (status <> 'refunded')`);
  await shop.query(`update orders set status = 'refunded' where id in (5, 6)`);
  await waitFor('two letters', async () => (await json('dead-letters', ORDERS)).total === 2);
  expect(await millrace('status')).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^✗ my orders: Some changes .*\n {2}Fix: .*dead-letters list 'my orders'/),
  });
  expect((await millrace('dead-letters', 'list', ORDERS, '--limit', '1')).stdout).toMatch(
    /no_refunds[^]*new → refunded[^]*2 dead letters, of which/,
  );
  expect(await json('dead-letters', 'replay', ORDERS)).toMatchObject({ exitCode: 1, result: { failedAgain: 2 } });

  const [first, second] = (await json('dead-letters', ORDERS)).items;
  const discard = (options) => start(['dead-letters', 'discard', ORDERS, first.id], options).ended;
  expect(await discard({ input: 'y\n' })).toMatchObject({ code: 2, stderr: expect.stringContaining('--yes') });
  expect((await discard({ tty: true, input: '\n' })).code).toBe(1);
  expect(await discard({ tty: true, input: 'Yes\r\n' })).toMatchObject({
    code: 0,
    stdout: 'Discarded 1 dead letter.\n',
  });

  await warehouse.query('alter table orders drop constraint no_refunds');
  expect(await json('dead-letters', 'replay', ORDERS)).toMatchObject({ exitCode: 0, result: { replayed: 1 } });
  expect([await statusOf(first.row.id), await statusOf(second.row.id)]).toEqual(['new', 'refunded']);
  expect((await millrace('status')).code).toBe(0);
});
