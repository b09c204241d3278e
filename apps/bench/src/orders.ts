import { column, createTable, insertRows, type Table } from './shapes/shape';

/** Rows of about 190 bytes. */
export const ORDERS: Table = {
  name: 'orders',
  columns: [
    column('id', 'bigint', 'n'),
    column('customer_id', 'int', 'n * 7919 % 50000'),
    column('status', 'text', "(array['new', 'paid', 'shipped'])[abs(n) % 3 + 1]"),
    column('amount', 'numeric(12,2)', 'n * 31 % 100000 / 100.0'),
    column('note', 'text', "'Leave at the front desk, reference ' || md5(n::text)"),
    column('created_at', 'timestamptz', 'clock_timestamp()'),
    column('meta', 'jsonb', "jsonb_build_object('channel', 'web', 'items', n % 9 + 1, 'coupon', 'C' || n % 1000)"),
  ],
  key: ['id'],
};

export const ORDER_COLUMNS = ORDERS.columns.map(({ name }) => name);

export const CREATE_ORDERS = `${createTable(ORDERS)}; alter table orders alter customer_id set not null, alter status set not null`;

export const insertOrders = (from: string, name = 'orders'): string => insertRows({ ...ORDERS, name }, from);

/** SQL that runs `body` once for each `t` from 0, each time in a transaction of its own, inside the server. */
export function inTransactions(count: number, body: string): string {
  return `
    do $$
    begin
      for step in 0..${count - 1} loop
        declare t bigint := step;
        begin ${body}; end;
        commit;
      end loop;
    end $$`;
}
