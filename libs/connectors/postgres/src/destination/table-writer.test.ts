import { rowOf } from '@millrace/values';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { DEFAULT_RULES, positionOf } from '@millrace/contracts';
import {
  applyOneByOne,
  changeOf,
  createDatabase,
  randomHistory,
  randomRules,
  sortedRows,
  testPostgres,
  textTable,
} from '@millrace/testing';
import fc from 'fast-check';
import { postgresDestination } from './connector';

let database;
beforeAll(async () => {
  database = await createDatabase((await testPostgres()).url);
}, 600_000);
afterAll(() => database.drop());

async function open(table, { token = 1, generation = 1, sync = {} } = {}) {
  const destination = await postgresDestination.open({
    connection: { url: database.url },
    signal: new AbortController().signal,
    report: () => undefined,
    sync: { destination: {}, triggers: 'skip', rules: DEFAULT_RULES, ...sync },
    origin: { wholeTables: async () => [] },
    listenerName: 'listener',
    writer: { id: table.name, generation, pumpId: `pump ${generation}`, token },
  } as any);
  let after = destination.mark?.position ?? '';
  let transaction = Number(destination.mark?.cursor ?? 0);
  const write = async (...sketches) => {
    const changes = sketches.map((sketch) => changeOf(table, ++transaction, sketch));
    const through = positionOf(changes.at(-1));
    await destination.write({ after, through, changes, cursor: transaction });
    after = through;
  };
  return { destination, write };
}

const rowsOf = async (name, columns = '*') =>
  sortedRows((await database.query(`select ${columns} from ${name}`)).map(Object.values));

test.each([
  ['made', ''],
  ['wider', `create table wider (a text, b text, small text, large text, own int default 1, primary key (a, b))`],
  [
    'referred',
    `create table referred (a text, b text, small text, large text, primary key (a, b));
     create table referring (a text, b text, foreign key (a, b) references referred)`,
  ],
  [
    'watched',
    `create table watched (a text, b text, small text, large text, primary key (a, b));
     create function pass() returns trigger language plpgsql as 'begin return new; end';
     create trigger pass before update on watched for each row execute function pass()`,
  ],
])('any history, in batches of any size, ends the same in a %s table', async (name, ddl) => {
  if (ddl) await database.query(ddl);
  const { destination, write } = await open(textTable(name, ['a', 'b', 'small', 'large'], 2), {
    sync: { triggers: 'fire' },
  });
  await fc.assert(
    fc.asyncProperty(
      fc.boolean().chain((partialMoves) => randomHistory({ partialMoves })),
      fc.constantFrom(5, 40, 200),
      async ({ initial, changes, final }, size) => {
        await write({ op: 'truncate' }, ...initial.map((after) => ({ op: 'copy', after })));
        for (let at = 0; at < changes.length; at += size) await write(...changes.slice(at, at + size));
        expect(await rowsOf(name, 'a, b, small, large')).toEqual(sortedRows(final));
      },
    ),
    { seed: 6, numRuns: 40 },
  );
  await destination.close();
});

test('many partial updates keep their large values, even of a domain that forbids NULL', async () => {
  await database.query(
    'create domain filled as text not null; create table patched (id text primary key, n text, body filled)',
  );
  const { destination, write } = await open(textTable('patched', ['id', 'n', 'body']));
  const ids = Array.from({ length: 50 }, (_, id) => String(id));
  await write(...ids.map((id) => ({ op: 'insert', after: [id, '0', `body ${id}`] })));
  await write(...ids.map((id) => ({ op: 'update', after: [id, null, undefined] })));
  expect(await rowsOf('patched')).toEqual(sortedRows(ids.map((id) => [id, null, `body ${id}`])));
  await destination.close();
});

test('many updates in any order of key each reach their own row, and add one that is missing', async () => {
  await database.query(
    'create table sorted (id int primary key, v text); insert into sorted select generate_series(1, 299)',
  );
  const { destination, write } = await open(textTable('sorted', ['id', 'v']));
  const rows = Array.from({ length: 300 }, (_, at) => String((at * 7) % 300)).map((id) => [id, `of ${id}`]);
  await write(...rows.map((after) => ({ op: 'update', after })));
  expect(await rowsOf('sorted', 'id::text, v')).toEqual(sortedRows(rows));
  await destination.close();
});

test('many updates reach rows whose key is generated', async () => {
  await database.query('create table derived (id int generated always as (n + 1) stored primary key, n int)');
  const { destination, write } = await open(textTable('derived', ['id', 'n']));
  const rows = Array.from({ length: 300 }, (_, n) => [String(n + 1), String(n)]);
  await write(...rows.map((after) => ({ op: 'update', after })));
  expect(await rowsOf('derived', 'id::text, n::text')).toEqual(sortedRows(rows));
  await destination.close();
});

test('many updates that leave a value out reach rows whose key is generated', async () => {
  await database.query(`
    create table computed (id int generated always as (n + 1) stored primary key, n int, small text, large text);
    insert into computed (n, small, large) select generate_series(0, 19), 'old', 'kept'`);
  const { destination, write } = await open(textTable('computed', ['id', 'n', 'small', 'large']));
  const rows = Array.from({ length: 20 }, (_, n) => [String(n + 1), String(n), 'new']);
  await write(...rows.map((row) => ({ op: 'update', after: [...row, undefined] })));
  expect(await rowsOf('computed', 'id::text, n::text, small, large')).toEqual(
    sortedRows(rows.map((row) => [...row, 'kept'])),
  );
  await destination.close();
});

test("a large update is judged with the values that its row has in the table's own columns", async () => {
  await database.query(`
    create table judged (id text primary key, v text, own text, check (v is null or own is not null));
    insert into judged values ('1', null, 'set')`);
  const { destination, write } = await open(textTable('judged', ['id', 'v']));
  await write({ op: 'update', after: ['1', 'x'.repeat(300_000)] });
  expect(await database.query('select length(v), own from judged')).toEqual([{ length: 300_000, own: 'set' }]);
  await destination.close();
});

test('a large update that comes alone is not spelled out in a statement, which could not hold the largest', async () => {
  await database.query('create table lone (id text primary key, v text, own int default length(current_query()))');
  const { destination, write } = await open(textTable('lone', ['id', 'v']));
  await write({ op: 'update', after: ['1', 'x'.repeat(300_000)] });
  expect(await database.query('select own < length(v) as "isShort" from lone')).toEqual([{ isShort: true }]);
  await destination.close();
});

test('the mark is stored with the rows, and a later token fences the earlier writer', async () => {
  const table = textTable('fenced', ['id', 'v']);
  const stale = await open(table, { token: 1 });
  await stale.write({ op: 'insert', after: ['1', 'first'] });
  const successor = await open(table, { token: 2 });
  expect(successor.destination.mark.cursor).toBe(1);
  await expect(stale.write({ op: 'update', after: ['1', 'stale'] })).rejects.toMatchObject({ code: 'LEASE_LOST' });
  await expect(open(table, { token: 1 })).rejects.toMatchObject({ code: 'LEASE_LOST' });
  expect(await rowsOf('fenced')).toEqual(sortedRows([['1', 'first']]));
  await Promise.all([stale.destination.close(), successor.destination.close()]);
});

test('a delivery takes effect once', async () => {
  const table = textTable('once', ['id']);
  const { destination } = await open(table);
  const changes = [changeOf(table, 1, { op: 'insert', after: ['1'] })];
  const delivery = { after: '', through: positionOf(changes[0]), changes, cursor: 1 };
  await destination.write(delivery);
  await expect(destination.write(delivery)).rejects.toMatchObject({ code: 'LEASE_LOST' });
  await destination.close();
});

test('a delivery with a bad row moves neither rows nor mark', async () => {
  await database.query('create table narrow (id text primary key, v varchar(3))');
  const table = textTable('narrow', ['id', 'v']);
  const { destination, write } = await open(table);
  await expect(
    write({ op: 'insert', after: ['1', 'ok'] }, { op: 'insert', after: ['2', 'too long'] }),
  ).rejects.toMatchObject({ code: 'ROW_REJECTED' });
  await destination.close();
  const reopened = await open(table, { token: 2 });
  expect([reopened.destination.mark, await rowsOf('narrow')]).toEqual([null, []]);
  await reopened.destination.close();
});

test.each([
  ['copy-end', [['1'], ['3']]],
  ['copy-end-unproven', [['1'], ['2'], ['3']]],
])('a second copy that ends with %s, across a restart', async (op, expected) => {
  const table = textTable(op.replaceAll('-', '_'), ['id']);
  const first = await open(table);
  await first.write({ op: 'insert', after: ['1'] }, { op: 'insert', after: ['2'] });
  await first.write({ op: 'copy-start' }, { op: 'copy', after: ['1'] });
  await first.destination.close();
  const second = await open(table, { token: 2 });
  await second.write({ op: 'insert', after: ['3'] }, { op });
  expect(await rowsOf(table.name)).toEqual(sortedRows(expected));
  await second.destination.close();
});

test('neither a sweep nor a truncate deletes from a table that held rows before', async () => {
  await database.query(`create table theirs (id text primary key); insert into theirs values ('kept')`);
  const { destination, write } = await open(textTable('theirs', ['id']));
  await write({ op: 'copy-start' }, { op: 'copy-end' }, { op: 'truncate' });
  expect(await rowsOf('theirs')).toEqual(sortedRows([['kept']]));
  await destination.close();
});

test("any history ends as a sync's rules would leave it one change at a time", async () => {
  let run = 0;
  await fc.assert(
    fc.asyncProperty(
      randomHistory({ partialMoves: true }),
      randomRules(),
      fc.boolean(),
      async (history, rules, events) => {
        const table = { ...textTable(`ruled_${++run}`, ['a', 'b', 'small', 'large'], 2), events };
        await database.query(
          `create table ${table.name} (a text, b text, small text, large text, gone timestamptz, primary key (a, b))`,
        );
        for (const row of history.initial)
          await database.query(`insert into ${table.name} values ($1, $2, $3, $4)`, row);
        // Without key changes the runs are long enough to be written as sets.
        const changes = history.changes.filter(({ op, before }) => run % 2 || op !== 'update' || !before);
        fc.pre(changes.length > 0 && (run % 2 === 1 || rules.onChanged === 'update'));
        const { destination, write } = await open(table, { sync: { rules } });
        await write(...changes);
        await destination.close();
        const stamp = '((extract(epoch from gone) * 1e6)::int - 1)::text';
        expect(await rowsOf(table.name, `a, b, small, large, ${stamp}`)).toEqual(
          sortedRows(applyOneByOne(history.initial, changes, rules)),
        );
      },
    ),
    { seed: 8, numRuns: 80 },
  );
});

test('an audit trail has every change in order, with exact values, and without what the source did not supply', async () => {
  const types = { id: 'bigint', n: 'numeric', ok: 'boolean', doc: 'jsonb', raw: 'json', 'a "b"': 'text' };
  const table = {
    ...textTable('audited', []),
    key: [0],
    columns: Object.entries(types).map(([name, type]) => ({ name, type })),
  };
  const { destination, write } = await open(table, { sync: { destination: { auditTable: 'trail' } } });
  const id = '9007199254740993';
  const row = [
    id,
    '12345678901234567890.1230',
    't',
    '{"n": 9007199254740993, "s": "\\n"}',
    '"\\u0000"',
    'tab\t"quote"\\\u0001é',
  ];
  await write(
    { op: 'insert', after: row },
    {
      op: 'update',
      after: [id, 'NaN', 'f', null, null, 'fetched'],
      supplied: rowOf([id, 'NaN', 'f', null, null, undefined]),
    },
    { op: 'delete', before: [id, undefined, undefined, undefined, undefined, undefined] },
    { op: 'truncate' },
  );
  await destination.close();
  const trail = await database.query(
    'select op, listener, source_table, key::text, before::text, after::text from trail order by position',
  );
  const key = `{"id": ${id}}`;
  expect(trail).toMatchObject([
    { op: 'insert', listener: 'listener', source_table: 'public.audited', key, before: null },
    { op: 'update', key, after: `{"n": "NaN", "id": ${id}, "ok": false, "doc": null, "raw": null}` },
    { op: 'delete', key, before: key, after: null },
    { op: 'truncate', key: null },
  ]);
  const texts = await database.query(
    `select after->>'id' a, after->>'n' b, after->>'ok' c, after->>'doc' d, after->>'raw' e, after->>'a "b"' f from trail where op = 'insert'`,
  );
  expect(Object.values(texts[0])).toEqual(row.with(2, 'true'));
});

test('a delivery that was prepared before a copy began still tells the sweep of its rows', async () => {
  const table = textTable('prepared', ['id']);
  const { destination, write } = await open(table);
  await write({ op: 'insert', after: ['stale'] });
  const deliveryOf = (n, sketch) => ({
    after: positionOf(changeOf(table, n - 1, sketch)),
    through: positionOf(changeOf(table, n, sketch)),
    changes: [changeOf(table, n, sketch)],
    cursor: n,
  });
  const deliveries = [{ op: 'copy-start' }, { op: 'copy', after: ['copied'] }, { op: 'copy-end' }].map((sketch, at) =>
    deliveryOf(at + 2, sketch),
  );
  destination.prepare(deliveries[1]);
  for (const delivery of deliveries) await destination.write(delivery);
  expect(await rowsOf('prepared')).toEqual(sortedRows([['copied']]));
  await destination.close();
});

test('a copy revives an expired row, even where changes are ignored', async () => {
  const rules = { ...DEFAULT_RULES, onChanged: 'ignore', onDropped: { expire: 'gone' } };
  const { destination, write } = await open(textTable('revived', ['id', 'v']), { sync: { rules } });
  await write(
    { op: 'insert', after: ['1', 'old'] },
    { op: 'insert', after: ['2', 'old'] },
    { op: 'delete', before: ['1', undefined] },
  );
  await write({ op: 'copy', after: ['1', 'new'] }, { op: 'copy', after: ['2', 'new'] });
  expect(await rowsOf('revived')).toEqual(
    sortedRows([
      ['1', 'new', null],
      ['2', 'old', null],
    ]),
  );
  await destination.close();
});
