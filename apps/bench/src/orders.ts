import type { Arena } from './arena';
import { column, createTable, insertRows, type Table } from './sql';

/** Rows of about 190 bytes. A fence's `n` is negative. */
export const ORDERS: Table = {
  name: 'orders',
  columns: [
    column('id', 'bigint', 'n'),
    column('customer_id', 'int', 'n * 7919 % 50000'),
    column('status', 'text', "(array['new', 'paid', 'shipped'])[abs(n) % 3 + 1]"),
    column('amount', 'numeric(12,2)', 'abs(n) * 31 % 100000 / 100.0'),
    column('note', 'text', "'Leave at the front desk, reference ' || md5(n::text)"),
    column('created_at', 'timestamptz', 'clock_timestamp()'),
    column('meta', 'jsonb', "jsonb_build_object('channel', 'web', 'items', n % 9 + 1, 'coupon', 'C' || n % 1000)"),
  ],
  key: ['id'],
};

export const ORDER_COLUMNS = ORDERS.columns.map(({ name }) => name);

export const CREATE_ORDERS = `${createTable(ORDERS)}; alter table orders alter customer_id set not null, alter status set not null`;

/** Every row passes, so that all three terms run and the filter saves no writing. */
export const ORDERS_FILTER = `[status] != 'cancelled' AND [amount] >= 0 AND [created_at] >= 'Dec 1 2023'`;

/** As Debezium writes it. */
export const CREATED_AT_TEXT = `to_char(created_at at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"')`;

export const insertOrders = (from: string, name = 'orders'): string => insertRows({ ...ORDERS, name }, from);

/** Gives the source the ids from 1 to `rows`, and no others. It keeps those that it has, unless they are too many. */
export async function growOrdersTo(arena: Arena, rows: number): Promise<void> {
  const beyond = await arena.source.query('select from orders where id > $1 limit 1', [rows]);
  if (beyond.length > 0) await arena.source.query('truncate orders');
  await arena.generate(insertOrders(`generate_series((select coalesce(max(id), 0) + 1 from orders), ${rows}) as n`));
}
