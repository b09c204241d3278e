import { mixedChanges } from '../loads/mix';
import { inTransactions, ORDERS } from '../orders';
import { column, insertRows, type Column, type Shape, type Table } from './shape';

const SIZE = 300_000;
const [ID, ...DETAILS] = ORDERS.columns;

const like = (name: string, columns = ORDERS.columns, key = ['id']): Table => ({ name, columns, key });
const withNote = (type: Column['type'], value: string): Column[] =>
  ORDERS.columns.map((each) => (each.name === 'note' ? column('note', type, value) : each));

const insertsInto =
  (table: Table, each: number) =>
  (size: number): string =>
    inTransactions(
      Math.ceil(size / each),
      insertRows(table, `generate_series(t * ${each} + 1, least((t + 1) * ${each}, ${size})) as n`),
    );

type Rest = Partial<Shape> & { readonly each?: number };

function inserts(title: string, table: Table, { each = 100, ...rest }: Rest = {}): Shape {
  const name = table.name.replaceAll('_', '-');
  return { name, title, size: SIZE, tables: [table], backlog: insertsInto(table, each), ...rest };
}

function mix(title: string, table: Table, rest: Rest = {}): Shape {
  const backlog = (size: number): string => mixedChanges(size / 10, size / 10, table.name);
  return inserts(title, table, { fill: insertsInto(table, 1000), backlog, ...rest });
}

const WIDE = Array.from({ length: 199 }, (_, at) =>
  [
    column(`c${at}`, 'int', `n * ${at + 7} % 100003`),
    column(`c${at}`, 'text', `left(md5((n + ${at})::text), ${(at % 12) + 1})`),
    column(`c${at}`, 'numeric(12,2)', `n * ${at} % 99991 / 100.0`),
    column(`c${at}`, 'timestamptz', `case when (n + ${at}) % 3 > 0 then now() end`),
  ].at(at % 4),
) as Column[];

const DOCUMENT = `(select jsonb_object_agg('k' || g, md5(n || '-' || g)) from generate_series(1, 2200) g)`;
const ESCAPES = String.raw`E'"Größe"\t\\ 日本語 \n 🚚 \r\n o''clock \\N ' || n || repeat(E'é\\\t', 12)`;

function pgbench(): Shape {
  const balances = (name: string): Table =>
    like(name, [ID, column('balance', 'int', '0'), column('filler', 'text', "repeat(' ', 84)")]);
  const tables = ['accounts', 'tellers', 'branches'].map(balances);
  const history = like('history', [
    ID,
    ...['teller', 'branch', 'account', 'delta'].map((name) => column(name, 'int', 'n % 9973')),
    column('at', 'timestamptz', 'now()'),
  ]);
  const rowsOf = (size: number): number[] => [size, 30, 3];
  return {
    name: 'pgbench',
    title: "pgbench's transaction: 3 updates and an insert, over 4 tables",
    size: SIZE,
    tables: [...tables, history],
    fill: (size) =>
      tables.map((table, at) => insertRows(table, `generate_series(1::bigint, ${rowsOf(size)[at]}) as n`)).join(';'),
    backlog: (size) =>
      inTransactions(
        size / 4,
        [
          ...tables.map(
            ({ name }, at) =>
              `update ${name} set balance = balance + t % 11 - 5 where id = abs(hashint8(t)::bigint) % ${rowsOf(size)[at]} + 1`,
          ),
          insertRows(history, '(select t + 1 as n) one'),
        ].join(';'),
      ),
  };
}

export const SHAPES: readonly Shape[] = [
  inserts('200 columns', like('wide', [ID, ...WIDE]), { size: 40_000 }),
  inserts('100 kB jsonb values', like('large_values', withNote('jsonb', DOCUMENT)), {
    size: 2_000,
    each: 10,
    isLarge: true,
  }),
  inserts('UUID keys', like('uuid_keys', [column('id', 'uuid', 'md5(n::text)'), ...DETAILS])),
  inserts('Text keys', like('text_keys', [column('id', 'text', "'SKU/' || md5(n::text)"), ...DETAILS])),
  inserts(
    'Composite keys',
    like('composite_keys', [column('shop', 'text', "'eu-' || n % 17"), ...ORDERS.columns], ['shop', 'id']),
  ),
  mix('Mix, with 3 more indexes and a foreign key', like('indexed'), {
    setUp: `create table customers (id int primary key); insert into customers select generate_series(-50000, 50000);
      alter table indexed add foreign key (customer_id) references customers;
      create index on indexed (customer_id); create index on indexed (status, created_at); create index on indexed (note)`,
  }),
  inserts('Text full of escapes and non-ASCII', like('escapes', withNote('text', ESCAPES))),
  inserts('One-row transactions', like('one_row'), { each: 1 }),
  inserts('One huge transaction', like('huge'), { each: 2 ** 30 }),
  inserts('Deletes only', like('deletes'), {
    fill: insertsInto(like('deletes'), 1000),
    backlog: (size) => inTransactions(size / 100, 'delete from deletes where id between t * 100 + 1 and (t + 1) * 100'),
  }),
  mix('Mix, under REPLICA IDENTITY FULL', like('identity_full'), {
    setUp: 'alter table identity_full replica identity full',
  }),
  pgbench(),
  mix('Mix', like('near')),
  mix('Mix, with 10 ms of round trip to the destination', like('far'), { roundTripMs: 10 }),
  inserts('Two calculated columns', like('calculated'), {
    sync: {
      mappings: [
        ...['id', 'customer_id', 'status', 'created_at', 'meta'].map((name) => ({ source: name, target: name })),
        // They give the values back, so that the checksums can be compared.
        { expression: '[amount] * 2 - [amount]', target: 'amount' },
        { expression: 'CONCAT(LEFT([note], 5), SUBSTRING([note], 6, 200))', target: 'note' },
      ],
    },
  }),
  mix('Mix, with ordering by key', like('by_key'), { listener: { ordering: 'key' } }),
  inserts('0.1% of rows are rejected', like('bad_rows'), { accepted: 'id % 1000 <> 500' }),
];
