import { hash } from 'node:crypto';
import type { AnyDocuments } from '@millrace/testing';
import type { Heat } from '../heats';
import { twiceDebezium } from '../targets';

const STATUSES = ['new', 'paid', 'shipped'];
const START_MS = Date.UTC(2025, 0, 1);
const DOCUMENTS_AT_ONCE = 5000;

/** The same writes for the collection and for a table, which then shows what the target must hold. */
export interface MongoLoad extends Heat {
  /** Of so many documents. */
  changes(count: number): number;
  write(orders: AnyDocuments, first: number, last: number): Promise<unknown>;
  sql(first: number, last: number): string;
}

export const COLUMNS = [
  { name: 'id', path: '$._id', type: 'bigint' },
  { name: 'customer_id', type: 'integer' },
  { name: 'status' },
  { name: 'amount', type: 'numeric(12,2)' },
  { name: 'note' },
  { name: 'created_at', type: 'timestamptz' },
];

export const orderOf = (n: number): { _id: bigint } & Record<string, unknown> => ({
  _id: BigInt(n),
  customer_id: (n * 7919) % 50_000,
  status: STATUSES[n % 3],
  amount: ((n * 31) % 100_000) / 100,
  note: `Leave at the front desk, reference ${hash('md5', String(n))}`,
  // In whole seconds, which is all that arrives through Debezium.
  created_at: new Date(START_MS + n * 1000),
});

export const mongoInserts: MongoLoad = {
  name: 'mongodb-inserts',
  description: "a backlog of a collection's inserts, into a table",
  targets: twiceDebezium(),
  changes: (count) => count,
  async write(orders, first, last) {
    for (let from = first; from <= last; from += DOCUMENTS_AT_ONCE) {
      const length = Math.min(DOCUMENTS_AT_ONCE, last + 1 - from);
      await orders.insertMany(Array.from({ length }, (_, at) => orderOf(from + at)));
    }
  },
  sql: (first, last) => `
    insert into orders
    select n, n * 7919 % 50000, (array['new', 'paid', 'shipped'])[n % 3 + 1], n * 31 % 100000 / 100.0,
           'Leave at the front desk, reference ' || md5(n::text), '2025-01-01Z'::timestamptz + n * interval '1 s'
    from generate_series(${first}::bigint, ${last}) as n`,
};

/** It works on what the inserts left. No document is changed twice, so neither side gains by conflating. */
export const mongoMix: MongoLoad = {
  name: 'mongodb-mix',
  description: 'the same of updates and deletes',
  targets: twiceDebezium(),
  changes: (count) => count / 2,
  async write(orders, first, last) {
    const among = (remainders: number[]): object => ({
      _id: { $gte: first, $lte: last },
      $or: remainders.map((remainder) => ({ _id: { $mod: [10, remainder] } })),
    });
    await orders.updateMany(among([1, 3, 5, 7]), { $set: { status: 'returned' }, $inc: { customer_id: 1 } });
    await orders.deleteMany(among([9]));
  },
  sql: (first, last) => `
    update orders set status = 'returned', customer_id = customer_id + 1
    where id between ${first} and ${last} and id % 10 in (1, 3, 5, 7);
    delete from orders where id between ${first} and ${last} and id % 10 = 9`,
};
