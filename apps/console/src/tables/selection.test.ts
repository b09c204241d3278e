import { expect, test } from '@jest/globals';
import { Selection } from './selection';

const table = (name: string, quotedName = `public.${name}`) => ({ schema: 'public', name, quotedName });
const [orders, lines, odd] = [table('orders'), table('lines'), table('A.b"*', 'public."A.b""*"')];

test('a table is known by any spelling that SQL allows', () => {
  const selection = new Selection({ tables: [' ORDERS', { name: '"public"."A.b""*"' }, 'other.lines'] });
  expect([orders, odd, lines].map((each) => selection.has(each))).toEqual([true, true, false]);
});

test("a single table's filter stays its own when another is picked, and comes back when that is dropped", () => {
  const one = { table: 'orders', filter: 'id > 1', messageKeyExpression: 'id' };
  const two = new Selection(one).adding([lines]);
  expect(two).toEqual({ tables: [{ name: 'orders', filter: 'id > 1' }, 'public.lines'], messageKeyExpression: 'id' });
  expect(new Selection(two).removing('public.lines')).toEqual(one);
});

test('a filter of all the tables stays when one is left', () => {
  const topic = new Selection({ tables: ['orders', 'lines'], filter: 'id > 1' }).removing('lines');
  expect(topic).toEqual({ tables: ['orders'], filter: 'id > 1' });
});

test('a whole schema keeps the masks of its tables, and leaves out those that are unfit or dropped', () => {
  const masked = { name: 'orders', mask: { email: 'hash' } };
  const whole = new Selection({ tables: [masked, 'lines'] }).addingSchema('public', [odd]);
  expect(whole).toEqual({ tables: [masked, 'public.*'], excludeTables: [odd.quotedName] });

  const less = new Selection(whole).removing(orders.quotedName);
  expect(less).toEqual({ tables: ['public.*'], excludeTables: [odd.quotedName, 'public.orders'] });
  expect(new Selection(less).adding([orders, odd])).toEqual({ tables: ['public.*'] });
  expect(new Selection(less).removing('public.*')).toEqual({});
});
