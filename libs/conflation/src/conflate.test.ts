import { expect, test } from '@jest/globals';
import { applyOneByOne, changeOf, randomHistory, randomRules, sortedRows, textTable } from '@millrace/testing';
import { readValues } from '@millrace/values';
import fc from 'fast-check';
import { conflate } from './conflate';

const table = textTable('t', ['a', 'b', 'small', 'large'], 2);
const conflated = (sketches, rules?) =>
  conflate(
    sketches.map((sketch, at) => changeOf(table, at, sketch)),
    rules,
  );
const keyOf = (values) => JSON.stringify(values.slice(0, 2));

function applyNet(initial, net) {
  const rows = new Map(initial.map((row) => [keyOf(row), [...row, null]]));
  for (const row of net.deletes.map(readValues)) rows.delete(keyOf(row));
  for (const row of net.patches.map(readValues)) {
    const old = rows.get(keyOf(row));
    if (old) rows.set(keyOf(row), [...row.map((value, column) => (value === undefined ? old[column] : value)), null]);
  }
  const whole = [...net.updates, ...net.inserts].map(readValues);
  expect(new Set(whole.map(keyOf)).size).toBe(whole.length);
  for (const row of whole) rows.set(keyOf(row), [...row, null]);
  for (const row of net.insertsIfMissing.map(readValues))
    if (!rows.has(keyOf(row))) rows.set(keyOf(row), [...row, null]);
  for (const { before, transaction } of net.expiries) {
    const row = rows.get(keyOf(readValues(before)));
    if (row) row[4] ??= transaction.id;
  }
  return [...rows.values()] as any[][];
}

test('applying a conflated batch equals applying its changes one by one', () => {
  fc.assert(
    fc.property(randomHistory({ partialMoves: false }), ({ initial, changes, final }) => {
      expect(sortedRows(applyNet(initial, conflated(changes)))).toEqual(sortedRows(final.map((row) => [...row, null])));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('so it does under any rules, and whichever rows the destination has', () => {
  const coins = fc.infiniteStream(fc.boolean());
  fc.assert(
    fc.property(randomHistory({ partialMoves: false }), randomRules(), coins, (history, rules, coin) => {
      const initial = history.initial.filter(() => coin.next().value);
      const changes = history.changes
        .filter(({ op, before }) => op !== 'update' || !before)
        .map((change) => ({
          ...change,
          insertOnly: change.op === 'update' && rules.onDropped === 'delete' && coin.next().value,
        }));
      fc.pre(typeof rules.onDropped !== 'object' || rules.onChanged === 'update');
      expect(sortedRows(applyNet(initial, conflated(changes, rules)))).toEqual(
        sortedRows(applyOneByOne(initial, changes, rules)),
      );
    }),
    { seed: 2, numRuns: 500 },
  );
});

test('ten updates of a row become one write of its final state', () => {
  const net = conflated(Array.from({ length: 10 }, (_, n) => ({ op: 'update', after: ['a', 'b', String(n), null] })));
  expect(Object.values(net).flat().map(readValues)).toEqual([['a', 'b', '9', null]]);
});

test('an insert and then a delete still sends the delete', () => {
  const net = conflated([
    { op: 'insert', after: ['a', 'b', '1', '1'] },
    { op: 'delete', before: ['a', 'b', null, null] },
  ]);
  expect([net.deletes.length, net.inserts.length]).toEqual([1, 0]);
});

test("a partial update keeps the insert's large value", () => {
  const net = conflated([
    { op: 'insert', after: ['a', 'b', '1', 'large'] },
    { op: 'update', after: ['a', 'b', '2', undefined] },
  ]);
  expect(net.inserts.map(readValues)).toEqual([['a', 'b', '2', 'large']]);
});
