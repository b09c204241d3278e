import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { DestinationFeed, createDatabase, testPostgres, textTable } from '@millrace/testing';
import { readValue } from '@millrace/values';
import { postgresDestination } from './connector';
import { FEW_TO_SCREEN } from './screening';

let database, feeds;
beforeEach(async () => {
  feeds = [];
  database = await createDatabase((await testPostgres()).url);
}, 600_000);
afterEach(async () => {
  await Promise.all(feeds.map((feed) => feed.close()));
  await database.drop();
});

async function start(ddl, options = {}) {
  await database.query(ddl);
  feeds.push(new DestinationFeed(postgresDestination, database.url, `writer${feeds.length}`, options));
  return feeds.at(-1);
}
const [insert, update, copy] = ['insert', 'update', 'copy'].map((op) => (table, ...after) => [table, { op, after }]);
const [remove, sweep, seen] = ['delete', 'sweep', 'seen'].map((op) => (table, id) => [
  table,
  { op, before: table.columns.map((_, at) => (at ? undefined : id)) },
]);
const recopy = (table, ...changes) => [[table, { op: 'copy-start' }], ...changes, [table, { op: 'copy-end' }]];
const rowsOf = async (name) =>
  (await database.query(`table ${name} order by 1`)).map((row) => Object.values(row).join(' '));
const lettersOf = ({ deadLetters }) =>
  deadLetters.map(({ op, before, after }) => `${op} ${readValue(after ?? before, 0)}`);
const triggerOn = (event, body, table = 't') => `
  create or replace function hook() returns trigger language plpgsql as $$ begin ${body}; return new; end $$;
  create or replace trigger hook before ${event} on ${table} for each row execute function hook()`;

const t = textTable('t', ['id', 'v']);
const typed = (...types) => ({ ...t, columns: t.columns.map((column, at) => ({ ...column, type: types[at] })) });
const PLAIN = 'create table t (id text primary key, v text)';
const [parent, child] = [textTable('parent', ['id', 'v']), textTable('child', ['id', 'parent'])];
const FAMILY = `create table parent (id text primary key, v text check (v <> 'bad'));
  create table child (id text primary key, parent text references parent)`;
const FIRE = { sync: { triggers: 'fire' } };
const carrying = (...tables) => ({ ...FIRE, origin: { wholeTables: async () => tables } });

test("a copy's sweep spares the rows that were set aside meanwhile, and is not upset by a key that does not fit", async () => {
  const feed = await start(`create table t (id int primary key, v text check (v <> 'bad'))`);
  await feed.send(['1', '2', '3', '4'].map((id) => insert(t, id, 'old')));
  await feed.send(
    ...recopy(t, copy(t, '1', 'bad'), update(t, '2', 'bad'), seen(t, '3'), copy(t, 'x', ''), seen(t, 'y')),
  );
  expect(await rowsOf('t')).toEqual(['1 old', '2 old', '3 old']);
  expect(lettersOf(feed)).toEqual(['copy 1', 'update 2', 'copy x']);
});

test.each([
  ['merged', '', {}],
  ['in order', triggerOn('update', 'null'), FIRE],
])(
  'an update that lacks both values and its row is set aside if no copy can bring that (%s)',
  async (_, ddl, options) => {
    const feed = await start(`${PLAIN}; ${ddl}`, options);
    const fed = { ...t, unlisted: true };
    const ids = Array.from({ length: 20 }, (_, id) => `k${id}`);
    const move = (from, to) => [fed, { op: 'update', before: [from, undefined], after: [to, undefined] }];
    await feed.send(ids.map((id) => insert(fed, id, 'large')));
    await feed.send([...ids, 'missing'].map((id) => update(fed, id, undefined)));
    await feed.send(
      move('k0', 'moved'),
      move('absent', 'lost'),
      insert(fed, 'new', 'large'),
      update(fed, 'new', undefined),
    );
    expect(lettersOf(feed)).toEqual(['update missing', 'update lost']);
    expect(await database.query(`select from t where v = 'large'`)).toHaveLength(21);
  },
);

const many = (make) => Array.from({ length: 2 * FEW_TO_SCREEN }, (_, id) => make(String(id), id));
const commitsOf = async (name) => (await database.query(`select distinct xmin::text from ${name}`)).length;

test('bad values among many rows are all found at once, and the rest are written together', async () => {
  const feed = await start(`create table t (id int primary key, v varchar(2000) not null check (v <> 'bad'),
    own serial check (own > 0), twice int generated always as (2 * id) stored not null)`);
  const bad = { 0: 'bad', 1: null, 170: 'x'.repeat(2001), 171: 'a\0b', 399: 'bad' };
  const rows = many((id) => insert(t, id, id in bad ? bad[id] : 'line 7\n\\.\n'.repeat(100)));
  await feed.send(...rows, insert(t, 'no number', ''));
  expect(lettersOf(feed)).toEqual([...Object.keys(bad), 'no number'].map((id) => `insert ${id}`));
  expect([(await rowsOf('t')).length, await commitsOf('t')]).toEqual([395, 1]);
  expect(feed.problems[0]).toMatchObject({
    code: 'ROW_REJECTED',
    message: 'new row for relation "t" violates check constraint "t_v_check"',
  });
  expect(await database.query(`select from pg_class where relname like 'sieve%'`)).toEqual([]);
});

test('among many rows, what only a write can judge is left to it', async () => {
  const feed = await start(`create table t (id text primary key, v text unique check (v <> 'bad'))`);
  await feed.send(insert(t, 'old', 'moving'));
  await feed.send(
    [insert(t, 'mended', 'bad'), update(t, 'mended', 'good')],
    ...many((id) => insert(t, id, id)),
    ...[
      insert(t, 'twin', '7'),
      insert(t, 'plain', 'bad'),
      [t, { op: 'update', before: ['old', undefined], after: ['new', 'bad'] }] as any,
    ],
  );
  expect(lettersOf(feed).sort()).toEqual(['insert plain', 'insert twin', 'update new']);
  expect(await database.query(`select id from t where id >= 'a'`)).toEqual([{ id: 'mended' }]);
});

test.each([
  [
    'a trigger mends',
    `alter table t add check (v <> 'odd'); ${triggerOn('insert', `new.v = replace(new.v, 'odd', 'mended')`)}`,
  ],
  ['only its own table takes', `alter table t add check (v <> 'odd' or tableoid = 't'::regclass)`],
  [
    'an earlier row makes good',
    `create function follows() returns boolean language sql as $$ select exists (select from public.t where id = '0') $$;
     alter table t add check (v <> 'odd' or follows())`,
  ],
])('a value that %s is not set aside with the bad ones', async (_, ddl) => {
  const feed = await start(`${PLAIN}; alter table t add check (v <> 'bad'); ${ddl}`, FIRE);
  await feed.send(...many((id) => insert(t, id, { 300: 'odd', 350: 'bad' }[id] ?? '')));
  expect(lettersOf(feed)).toEqual(['insert 350']);
});

test.each([
  ['a column of its own', 'alter table t add own int not null default 0', ['insert 300', 'insert 350']],
  ['a trigger that mends a value', triggerOn('insert', `new.v = replace(new.v, 'odd', 'mended')`), ['insert 350']],
])('among many rows, good ones arrive in a table that has got %s since it was opened', async (_, ddl, letters) => {
  const feed = await start(`${PLAIN}; alter table t add check (v not in ('bad', 'odd'))`, FIRE);
  await feed.send(insert(t, 'first', ''));
  await database.query(ddl);
  await feed.send(...many((id) => insert(t, id, { 300: 'odd', 350: 'bad' }[id] ?? '')));
  expect(lettersOf(feed)).toEqual(letters);
});

test('an appended row that arrives after a hold has no letter, whose replay would add it again', async () => {
  const feed = await start(
    `create table t (id int, v text constraint strict check (v <> 'bad')) partition by range (id);
     create table most partition of t for values from (0) to (100);
     create table rest partition of t for values from (101) to (1000)`,
  );
  const keyless = { ...t, key: [] };
  await expect(
    feed.send(...many((id, at) => insert(keyless, id, at === 5 || at === 350 ? 'bad' : ''))),
  ).rejects.toMatchObject({ code: 'DESTINATION_MISMATCH' });
  await database.query('create table missing partition of t default; alter table t drop constraint strict');
  await feed.send();
  expect([lettersOf(feed), (await rowsOf('t')).length]).toEqual([['insert 5'], 399]);
});

test("an update is judged with the values that its row has in the table's own columns", async () => {
  const feed = await start(
    `${FAMILY}; alter table child add own text, add check (parent is null or own is not null);
     insert into parent values ('a'); insert into child values ('1', null, 'set'), ('2', null, null)`,
    FIRE,
  );
  await feed.send(update(child, '1', 'a'), update(child, '2', 'a'));
  expect([lettersOf(feed), await rowsOf('child')]).toEqual([['update 2'], ['1 a set', '2  ']]);
});

test("a large copy's sweep spares the rows that were set aside", async () => {
  const feed = await start(`create table t (id int primary key, v text check (v <> 'bad'))`);
  await feed.send(insert(t, '7', 'old'), insert(t, '-1', 'stale'));
  await feed.send(...recopy(t, ...many((id) => copy(t, id === '300' ? 'x' : id, id === '7' ? 'bad' : 'new'))));
  expect(await database.query(`select id from t where v <> 'new'`)).toEqual([{ id: 7 }]);
  expect([lettersOf(feed), (await rowsOf('t')).length]).toEqual([['copy 7', 'copy x'], 399]);
});

test('a long run of bad values among many rows stops at its limit, with all before it written', async () => {
  const feed = await start(`create table t (id text primary key, v text check (v <> 'bad'))`);
  await expect(feed.send(...many((id, at) => insert(t, id, at < 50 ? '' : 'bad')))).rejects.toMatchObject({
    code: 'TOO_MANY_DEAD_LETTERS',
  });
  expect([(await rowsOf('t')).length, feed.deadLetters.length]).toEqual([50, 100]);
});

test('a sweep that is rejected leaves its rows and says so, and the stream goes on', async () => {
  const feed = await start(`${PLAIN}; ${triggerOn('delete', `raise 'no'`)}`, FIRE);
  await feed.send(insert(t, '1', 'a'), insert(t, '2', 'b'));
  await feed.send(sweep(t, '1'), ...recopy(t, copy(t, '2', 'new')), insert(t, '3', 'c'));
  expect([await rowsOf('t'), lettersOf(feed)]).toEqual([['1 a', '2 new', '3 c'], ['delete 1']]);
  expect(feed.warnings).toEqual({ 'held back in public.t': expect.stringContaining('rejected their removal') });
});

test("a change that could wait only for the listener's own later changes is set aside", async () => {
  const feed = await start(FAMILY, carrying(parent, child));
  await feed.send(
    insert(parent, 'a', 'bad'),
    insert(child, '1', 'a'),
    insert(parent, 'b', ''),
    insert(child, '2', 'b'),
  );
  await feed.send([parent, { op: 'update', before: ['b', undefined], after: ['c', ''] }], remove(parent, 'b'));
  await feed.send(remove(child, '2'), insert(child, '3', 'b'));
  expect([await rowsOf('child'), lettersOf(feed)]).toEqual([['3 b'], ['insert a', 'insert 1', 'update c', 'delete b']]);
});

test("a parent's delete waits for another listener's child", async () => {
  const feed = await start(FAMILY, carrying(parent));
  await feed.send(insert(parent, 'a', ''));
  await database.query(`insert into child values ('1', 'a')`);
  await expect(feed.send(remove(parent, 'a'))).rejects.toMatchObject({ code: 'PARENT_ROW_MISSING' });
  await database.query('delete from child');
  await feed.send();
  expect([await rowsOf('parent'), lettersOf(feed)]).toEqual([[], []]);
});

test('the copy of a table that refers to itself is held rather than set aside', async () => {
  const feed = await start('create table t (id text primary key, v text constraint up references t)', carrying(t));
  await feed.send([t, { op: 'copy-start' }], insert(t, '0', '9'));
  await expect(feed.send(copy(t, '1', '9'))).rejects.toMatchObject({ fix: expect.stringContaining('Drop it') });
  await database.query('alter table t drop constraint up');
  await feed.send();
  expect([await rowsOf('t'), lettersOf(feed)]).toEqual([['1 9'], ['insert 0']]);
});

test('the source is asked once which tables are whole, with no transaction open', async () => {
  const open = [];
  const wholeTables = async () => {
    open.push(
      await database.query(
        `select from pg_stat_activity where datname = current_database() and state = 'idle in transaction'`,
      ),
    );
    return [parent];
  };
  const feed = await start(`${FAMILY}; create table t (id text primary key, v text references child)`, {
    origin: { wholeTables },
  });
  await feed.send(insert(child, '1', 'skipped'));
  await feed.send(insert(t, '1', '1'));
  expect([open, await rowsOf('t')]).toEqual([[[]], ['1 1']]);
});

test("a trigger's own error code sets its row aside, unless it asks for a retry", async () => {
  const feed = await start(`${PLAIN}; ${triggerOn('insert', `raise 'no' using errcode = new.v`)}`, FIRE);
  await feed.send(insert(t, '1', 'AB123'), insert(t, '2', '42501'), insert(t, '3', '23503'));
  await expect(feed.send(insert(t, '4', '40001'))).rejects.toMatchObject({ code: 'DATABASE_ERROR' });
  expect(lettersOf(feed)).toEqual(['insert 1', 'insert 2', 'insert 3']);
});

test.each([
  ['bends rows', PLAIN, triggerOn('insert', `new.v = 'bent'`)],
  ['rejects rows', PLAIN, triggerOn('insert', `raise 'no'`)],
  [
    'is on a partition',
    `${PLAIN} partition by list (id); create table part partition of t default`,
    triggerOn('insert', `new.v = 'bent'`, 'part'),
  ],
])('a new trigger that %s is skipped from the next row on', async (_, table, trigger) => {
  const feed = await start(table);
  await feed.send(insert(t, '1', 'a'));
  await database.query(trigger);
  await expect(feed.send(insert(t, '2', 'b'))).rejects.toThrow('has got a trigger');
  await feed.send();
  expect([await rowsOf('t'), lettersOf(feed)]).toEqual([['1 a', '2 b'], []]);
});

const amounts = { origin: { definitions: { types: async () => [{ type: 'public.amount', base: 'numeric(9,4)' }] } } };
const COARSE = 'create domain cents as numeric(9,2); create domain amount as cents';

test.each([
  ['numeric(9,4)', 'amount'],
  ['public.amount', 'numeric(9,2)'],
  ['public.amount', 'amount'],
])('%s is not rounded into %s behind a domain', async (sent, held) => {
  const feed = await start(`${COARSE}; create table t (id text primary key, v ${held})`, amounts);
  const refusal = await feed.send(insert(typed('text', sent), '1', '0.1234')).catch((error) => error);
  await database.query(refusal.fix.replace('Run there: ', ''));
  await feed.send();
  expect(await rowsOf('t')).toEqual(['1 0.1234']);
});

test('a table is not made with a domain that would round', async () => {
  const feed = await start(COARSE, amounts);
  await feed.send(insert(typed('text', 'public.amount'), '1', '0.1234'));
  expect(await rowsOf('t')).toEqual(['1 0.1234']);
});

test('a label that may have been renamed is warned of, until the table is copied again', async () => {
  const types = async () => [{ type: 'public.mood', labels: ['glad'] }];
  const feed = await start(`create type mood as enum ('happy')`, {
    origin: { definitions: { types, indexes: async () => [] } },
  });
  const moods = typed('text', 'public.mood');
  await feed.send(insert(moods, '1', 'happy'), insert(moods, '2', 'glad'));
  expect(feed.warnings['labels in public.t']).toContain('happy');
  await feed.send(...recopy(moods, copy(moods, '1', 'glad')));
  expect([feed.warnings['labels in public.t'], await rowsOf('t')]).toEqual([null, ['1 glad']]);
});

test.each([
  ['t', 'part'],
  ['part', 't'],
])('a truncate of %s spares the rows that another listener writes to %s', async (...names) => {
  const [ours, theirs] = names.map((name) => textTable(name, ['id', 'v']));
  const first = await start(`${PLAIN} partition by list (id); create table part partition of t default`);
  await first.send(insert(ours, '1', 'ours'));
  await (await start('')).send(insert(theirs, '2', 'theirs'));
  await first.send([ours, { op: 'truncate' }]);
  expect(await rowsOf('t')).toEqual(['1 ours', '2 theirs']);
});
