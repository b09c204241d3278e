import { mixedChanges } from '../loads/mix';
import { ORDERS, ORDERS_FILTER } from '../orders';
import { column, inTransactions, insertInTransactions, type Column, type Table } from '../sql';
import { PGBENCH } from './pgbench';
import type { Shape } from './shape';

const SIZE = 300_000;
const [ID, ...DETAILS] = ORDERS.columns;

const like = (name: string, columns = ORDERS.columns, key = ['id']): Table => ({ name, columns, key });
const withNote = (type: Column['type'], value: string): Column[] =>
  ORDERS.columns.map((each) => (each.name === 'note' ? column('note', type, value) : each));

const fillOf =
  (table: Table): Shape['fill'] =>
  (size) =>
    insertInTransactions(table, size, 1000);

type Rest = Partial<Shape> & { readonly each?: number };

function inserts(title: string, table: Table, { each = 100, ...rest }: Rest = {}): Shape {
  return {
    name: table.name.replaceAll('_', '-'),
    title,
    size: SIZE,
    tables: [table],
    writeBacklog: (arena, size) => arena.generate(insertInTransactions(table, size, each)),
    ...rest,
  };
}

const mix = (title: string, table: Table, rest: Rest = {}): Shape =>
  inserts(title, table, {
    fill: fillOf(table),
    writeBacklog: (arena, size) => arena.generate(mixedChanges(size / 10, size / 10, table.name)),
    ...rest,
  });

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

const CALCULATED = [
  ...['id', 'customer_id', 'status', 'created_at', 'meta'].map((name) => ({ source: name, target: name })),
  // They give the values back, so that the checksums can be compared.
  { expression: '[amount] * 2 - [amount]', target: 'amount' },
  { expression: 'CONCAT(LEFT([note], 5), SUBSTRING([note], 6, 200))', target: 'note' },
];

export const SHAPES: readonly Shape[] = [
  inserts('Inserts', like('plain')),
  mix('Mix', like('near')),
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
    fill: fillOf(like('deletes')),
    writeBacklog: (arena, size) =>
      arena.generate(inTransactions(size / 100, 'delete from deletes where id between t * 100 + 1 and (t + 1) * 100')),
  }),
  mix('Mix, under REPLICA IDENTITY FULL', like('identity_full'), {
    setUp: 'alter table identity_full replica identity full',
  }),
  PGBENCH,
  inserts('A filter of 3 terms', like('filtered'), { feature: { plain: 'plain', filter: ORDERS_FILTER } }),
  inserts('Two calculated columns', like('calculated'), {
    feature: { plain: 'plain', sync: { mappings: CALCULATED } },
  }),
  inserts('An audit table', like('audited'), { feature: { plain: 'plain', auditTable: 'audited_trail' } }),
  mix('Mix, with ordering by key', like('by_key'), { feature: { plain: 'near', listener: { ordering: 'key' } } }),
  inserts('0.1% of rows are rejected', like('bad_rows'), { feature: { plain: 'plain', accepted: 'id % 1000 <> 500' } }),
  // Last, since the memory that large rows take is not soon given back.
  inserts('200 columns', like('wide', [ID, ...WIDE]), { size: 40_000 }),
  inserts('100 kB jsonb values', like('large_values', withNote('jsonb', DOCUMENT)), {
    size: 2_000,
    each: 10,
    isLarge: true,
  }),
];
