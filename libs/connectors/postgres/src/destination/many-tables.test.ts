import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { DEFAULT_RULES, problemsOf } from '@millrace/contracts';
import { DestinationFeed, FULL_SIZE, createDatabase, testPostgres, textTable } from '@millrace/testing';
import { postgresDestination } from './connector';

let database, feed;
beforeEach(async () => {
  database = await createDatabase((await testPostgres()).url);
}, 600_000);
afterEach(async () => {
  await feed.close();
  await database.drop();
});

async function start(ddl, options = {}) {
  if (ddl) await database.query(ddl);
  feed = new DestinationFeed(postgresDestination, database.url, 'writer', options);
}
const [insert, update, copy] = ['insert', 'update', 'copy'].map((op) => (table, ...after) => [table, { op, after }]);
const [remove, sweep] = ['delete', 'sweep'].map((op) => (table, id) => [
  table,
  { op, before: table.columns.map((_, at) => (at ? undefined : id)) },
]);
const signal = (table, op) => [table, { op }];
const rowsOf = async (name) =>
  (await database.query(`table ${name} order by 1`)).map((row) => Object.values(row).join(' '));

const [parent, child] = [textTable('parent', ['id']), textTable('child', ['id', 'parent'])];
const family = (options = '') =>
  `create table parent (id text primary key); create table child (id text primary key, parent text references parent ${options})`;

const ENFORCING = { sync: { triggers: 'fire' } };

test('a foreign key is skipped where its parent is carried whole, and enforced elsewhere, in one transaction', async () => {
  const stranger = textTable('stranger', ['id', 'other']);
  await start(
    `${family()}; create table other (id text primary key); create table stranger (id text primary key, other text references other)`,
    {
      origin: { wholeTables: async () => [parent, child, stranger] },
    },
  );
  await expect(feed.send([insert(child, '1', 'not yet'), insert(stranger, '1', 'missing')])).rejects.toMatchObject({
    code: 'PARENT_ROW_MISSING',
    message: expect.stringContaining('stranger'),
  });
  await database.query(`insert into other values ('missing')`);
  await feed.send();
  expect([await rowsOf('child'), await rowsOf('stranger'), feed.deadLetters]).toEqual([
    ['1 not yet'],
    ['1 missing'],
    [],
  ]);
});

test('enforced foreign keys see the order of the source, and a truncate of all their tables', async () => {
  await start(family('on delete restrict'), ENFORCING);
  await feed.send([
    insert(parent, 'a'),
    insert(child, '1', 'a'),
    insert(parent, 'b'),
    update(child, '1', 'b'),
    remove(parent, 'a'),
  ]);
  expect([await rowsOf('parent'), await rowsOf('child')]).toEqual([['b'], ['1 b']]);
  await feed.send([signal(parent, 'truncate'), signal(child, 'truncate'), insert(parent, 'c')]);
  expect([await rowsOf('parent'), await rowsOf('child')]).toEqual([['c'], []]);
});

test("tables that only refer to others are merged, in among each other's changes", async () => {
  const sibling = textTable('sibling', ['id', 'parent']);
  await start(`${family()}; create table sibling (id text primary key, parent text references parent);
    insert into parent values ('a'), ('b')`);
  await feed.send(
    ...['1', '2', '3'].flatMap((id) => [insert(child, id, 'a'), insert(sibling, id, 'a'), update(child, id, 'b')]),
    remove(sibling, '2'),
  );
  expect([await rowsOf('child'), await rowsOf('sibling')]).toEqual([
    ['1 b', '2 b', '3 b'],
    ['1 a', '3 a'],
  ]);
  // Each table's rows came of one statement.
  for (const name of ['child', 'sibling'])
    expect(await database.query(`select distinct cmin::text from ${name}`)).toHaveLength(1);
  await expect(feed.send(update(child, '1', 'a'), update(child, '2', 'missing'))).rejects.toMatchObject({
    code: 'PARENT_ROW_MISSING',
  });
  expect(await rowsOf('child')).toEqual(['1 a', '2 b', '3 b']);
});

test.each([
  ['a key that changes', 'id text primary key, code text', 'id', ['b', 'x']],
  ['a second unique value', 'id text primary key, code text unique', 'code', ['a', 'y']],
])('a cascade follows %s, where other changes are merged', async (_, columns, referred, after) => {
  const coded = textTable('coded', ['id', 'code']);
  await start(
    `create table coded (${columns}); insert into coded values ('a', 'x');
    create table theirs (ref text references coded (${referred}) on update cascade); insert into theirs select ${referred} from coded`,
    ENFORCING,
  );
  await feed.send([
    [coded, { op: 'update', before: ['a', undefined], after }],
    referred === 'id' ? insert(coded, 'a', 'z') : insert(coded, 'c', 'x'),
  ]);
  expect(await rowsOf('theirs')).toEqual([referred === 'id' ? 'b' : 'y']);
});

test('a row leaves its parent in the same table before the delete of that cascades', async () => {
  const tree = textTable('tree', ['id', 'up', 'body']);
  await start(
    'create table tree (id text primary key, up text references tree on delete cascade, body text)',
    ENFORCING,
  );
  await feed.send(insert(tree, '1', null, ''), insert(tree, '2', '1', 'large'));
  await feed.send(update(tree, '2', null, undefined), remove(tree, '1'));
  expect(await rowsOf('tree')).toEqual(['2  large']);
});

test('tables that differ only in a collation each compare keys by their own', async () => {
  const names = ['C', 'POSIX'];
  await start(
    names
      .map((name) => `create table "${name}" (id text collate "${name}" primary key);`)
      .concat(names.map((name) => `insert into "${name}" select generate_series(0, 300);`))
      .join(''),
  );
  const tables = names.map((name) => textTable(name, ['id']));
  await feed.send(tables.flatMap((table) => Array.from({ length: 300 }, (_, id) => remove(table, String(id)))));
  expect([await rowsOf('"C"'), await rowsOf('"POSIX"')]).toEqual([['300'], ['300']]);
});

test('a table that is altered while it is open bends no rows of one that was like it', async () => {
  const tables = ['altered', 'alike'].map((name) => textTable(name, ['id', 'found']));
  await start('');
  await feed.send(tables.map((table) => insert(table, '0', '0')));
  await database.query('alter table altered alter found type jsonb using found::jsonb');
  const updates = tables.flatMap((table) => Array.from({ length: 300 }, (_, id) => update(table, String(id), '[1,2]')));
  await feed.send(updates).catch(() => feed.send());
  expect(await database.query('select distinct found from alike')).toEqual([{ found: '[1,2]' }]);
});

test('rows that refer to each other are inserted and deleted together', async () => {
  const tree = textTable('tree', ['id', 'up']);
  await start('create table tree (id text primary key, up text references tree)', ENFORCING);
  await feed.send([insert(tree, '1', '2'), insert(tree, '2', '1')], insert(tree, '3', null), [
    remove(tree, '1'),
    remove(tree, '2'),
  ]);
  expect(await rowsOf('tree')).toEqual(['3 ']);
});

test("a row that the destination's cascade has moved already keeps its large value", async () => {
  const line = textTable('line', ['parent', 'body']);
  await start(
    'create table parent (id text primary key); create table line (parent text primary key references parent on update cascade, body text)',
    ENFORCING,
  );
  await feed.send(insert(parent, 'a'), insert(line, 'a', 'large'), [
    [parent, { op: 'update', before: ['a'], after: ['b'] }],
    [line, { op: 'update', before: ['a', undefined], after: ['b', undefined] }],
  ]);
  expect(await rowsOf('line')).toEqual(['b large']);
});

test('an early child waits for its copy, and is in the audit trail at once', async () => {
  await start(family(), { sync: { destination: { auditTable: 'trail' } } });
  await feed.send([child, { op: 'insert', after: ['1', 'a'], early: true }]);
  expect([await rowsOf('child'), await database.query('select op from trail')]).toEqual([[], [{ op: 'insert' }]]);
});

test('a trigger that fires sees the other tables as they were at the source', async () => {
  const [counted, counter] = [textTable('counted', ['id']), textTable('counter', ['id', 'seen'])];
  await start(
    `create table counted (id text primary key); create table counter (id text primary key, seen text);
     create function look() returns trigger language plpgsql as 'begin new.seen = (select count(*) from counted); return new; end';
     create trigger look before insert on counter for each row execute function look()`,
    ENFORCING,
  );
  await feed.send(...['1', '2', '3'].flatMap((id) => [insert(counted, id), insert(counter, id, null)]));
  expect(await rowsOf('counter')).toEqual(['1 1', '2 2', '3 3']);
});

test('a sweep spares a row that is still referred to, and says so', async () => {
  await start(family(), ENFORCING);
  await feed.send(insert(parent, 'used'), insert(parent, 'unused'), insert(child, '1', 'used'));
  await feed.send(signal(parent, 'copy-start'), signal(parent, 'copy-end'));
  expect(await rowsOf('parent')).toEqual(['used']);
  expect(feed.warnings).toEqual({ 'held back in public.parent': expect.stringContaining('referred to') });
});

test('swept keys go as onDropped says, and only from rows that are our own', async () => {
  const [ours, theirs] = [textTable('ours', ['id']), textTable('theirs', ['id'])];
  const ids = Array.from({ length: 500 }, (_, id) => String(id));
  await start(`create table theirs (id text primary key, gone timestamptz); insert into theirs values ('1')`, {
    sync: { rules: { ...DEFAULT_RULES, onDropped: { expire: 'gone' } } },
  });
  await feed.send(ids.map((id) => insert(ours, id)));
  await feed.send([...ids.slice(1).map((id) => sweep(ours, id)), copy(ours, '7'), sweep(theirs, '1')]);
  expect(await database.query('select id from ours where gone is null order by 1')).toEqual([{ id: '0' }, { id: '7' }]);
  expect([await rowsOf('theirs'), Object.keys(feed.warnings)]).toEqual([['1 '], ['held back in public.theirs']]);
});

test('values of a second unique index are swapped, in steps or in one statement, and a true repeat is set aside', async () => {
  const table = textTable('t', ['id', 'v']);
  await start('create table t (id text primary key, v text unique, own int)');
  await feed.send(insert(table, '1', 'a'), insert(table, '2', 'b'));
  await feed.send(update(table, '1', 'tmp'), update(table, '2', 'a'), update(table, '1', 'b'));
  expect([await rowsOf('t'), await database.query('select distinct xmin::text from t')]).toEqual([
    ['1 b ', '2 a '],
    [expect.anything()],
  ]);

  await feed.close();
  await database.query('alter table t drop own');
  await feed.send([update(table, '1', 'a'), update(table, '2', 'b')], insert(table, '3', 'a'));
  expect([await rowsOf('t'), feed.deadLetters.length]).toEqual([['1 a', '2 b'], 1]);
});

test('on one of several lanes a unique value that is taken is waited for', async () => {
  const table = textTable('t', ['id', 'v']);
  await start(`create table t (id text primary key, v text unique); insert into t values ('other', 'a')`, {
    spreadByKey: true,
  });
  await expect(feed.send(insert(table, '1', 'b'), insert(table, '2', 'a'))).rejects.toMatchObject({
    code: 'LANES_COLLIDE',
  });
  await database.query(`delete from t where id = 'other'`);
  await feed.send();
  expect([await rowsOf('t'), feed.deadLetters]).toEqual([['1 b', '2 a'], []]);
});

test('a missing partition holds the sync, and sets no row aside', async () => {
  await start('create table t (id text primary key) partition by list (id)');
  await expect(feed.send(insert(textTable('t', ['id']), 'a'))).rejects.toMatchObject({ code: 'DESTINATION_MISMATCH' });
  await database.query(`create table t_a partition of t for values in ('a')`);
  await feed.send();
  expect([await rowsOf('t_a'), feed.deadLetters]).toEqual([['a'], []]);
});

test('the copy of a keyless table is held while it would repeat rows', async () => {
  const log = textTable('log', ['v'], 0);
  await start('');
  const held = await feed
    .send(insert(log, 'a'), signal(log, 'copy-start'), copy(log, 'a'), copy(log, 'a'))
    .catch((error) => error);
  expect(held.fix).toContain('Latest');
  await database.query(/DELETE .*;/.exec(held.fix)[0]);
  await feed.send();
  expect(await rowsOf('log')).toEqual(['a', 'a']);
});

test('two source tables never share a target, though one may be replaced under its name', async () => {
  const [first, second] = ['a', 'b'].map((schema) => ({ ...textTable('t', ['id']), id: schema, schema }));
  await start('create table other (own int)', { sync: { destination: { schema: 'public' } } });
  const offered = [first, second, textTable('other', ['id'])].map((shape) => ({
    shape,
    writerId: 'writer',
    uncertaintyFix: null,
  }));
  const { connection, sync, origin } = feed.context;
  const refusal = await postgresDestination.check(connection, sync, offered as any, origin).catch((error) => error);
  expect(problemsOf(refusal).map(({ message }) => message)).toEqual([
    expect.stringContaining('a.t and b.t'),
    expect.stringContaining('lacks the column id'),
  ]);

  await expect(
    feed.send(insert(first, '1'), insert({ ...first, id: 'new' }, '2'), insert(second, '3')),
  ).rejects.toThrow('a.t and b.t');
  expect(await rowsOf('t')).toEqual(['1', '2']);
});

test('indexes that could not be asked for are built at the next start, and one that fails is only a warning', async () => {
  const table = textTable('t', ['id', 'v']);
  const indexOf = (name, method) => ({
    tableId: 't',
    name,
    method,
    columns: [{ id: '2', name: 'v', options: '', included: false }],
  });
  let indexes: any = () => Promise.reject(new Error('down'));
  await start('', { origin: { definitions: { indexes: () => indexes() } } });
  await feed.send(signal(table, 'copy-start'), copy(table, '1', 'a'), signal(table, 'copy-end'));
  await feed.close();
  indexes = async () => [indexOf('impossible', 'gin'), indexOf('t', 'hash')];
  await feed.send(insert(table, '2', 'b'));
  expect(await database.query(`select indexname from pg_indexes where tablename = 't' order by 1`)).toEqual([
    { indexname: 't_pkey' },
    { indexname: 't_v_idx' },
  ]);
  expect(feed.warnings).toEqual({
    indexes: null,
    'index impossible of public.t': expect.stringContaining('USING "gin"'),
  });
});

test('more tables than one transaction could lock are made, copied and streamed', async () => {
  const count = FULL_SIZE ? 4000 : 120;
  const tables = Array.from({ length: count }, (_, at) => textTable(`t${at}`, ['id']));
  await start('');
  await feed.send(
    tables.flatMap((table) => [signal(table, 'copy-start'), copy(table, 'a'), signal(table, 'copy-end')]),
  );
  await feed.send(...tables.map((table) => insert(table, 'b')), ...tables.map((table) => remove(table, 'a')));
  for (const { name } of tables) expect(await rowsOf(name)).toEqual(['b']);
});
