import { afterEach, beforeEach, expect, jest, test } from '@jest/globals';
import { changeOf, textTable } from '@millrace/testing';
import { CrowdPace } from './crowd-pace';
import { placesOfTables } from './shared-batch';

const table = textTable('t', ['id']);
const change = (id, text = 'x') => changeOf(table, id, { op: 'insert', after: [text] });
const FLOOD = [change(0, 'x'.repeat(1024 * 1024))];
let now, pace, others;

function dueAfter(through, changes = [], logged = changes) {
  pace.hold({ changes, through, cursor: through }, logged);
  return pace.isDue ? 'due' : pace.dueInMs;
}

const gatherCrowd = () => (others = Array.from({ length: 999 }, () => new CrowdPace()));

beforeEach(() => {
  now = jest.spyOn(performance, 'now').mockReturnValue(60_000);
  [pace, others] = [new CrowdPace(), []];
});
afterEach(() => {
  for (const each of [pace, ...others]) each.leave();
  now.mockRestore();
});

test('only in a crowd does a batch that just moves the cursor wait, until it is due or a change comes', () => {
  expect([dueAfter('1'), dueAfter('2', [change(2)], FLOOD), pace.recheckMs]).toEqual(['due', 'due', 10_000]);
  pace.release();

  gatherCrowd();
  expect([dueAfter('3'), dueAfter('4'), pace.recheckMs]).toEqual([10_000, 10_000, 100_000]);
  now.mockReturnValue(70_000);
  expect([pace.isDue, pace.release().through, pace.dueInMs]).toEqual([true, '4', undefined]);
  expect([dueAfter('5'), dueAfter('6', [change(6)])]).toEqual([10_000, 'due']);

  for (const each of others.splice(0)) each.leave();
  pace.release();
  expect(dueAfter('7')).toBe('due');
});

test('a crowd gathers its changes during a flood, for a limited time and number of bytes', () => {
  gatherCrowd();
  const changes = [change(1), change(3)];
  expect([dueAfter('1', [changes[0]], FLOOD), dueAfter('2', [], FLOOD)]).toEqual([400, 400]);
  now.mockReturnValue(61_900);
  expect([dueAfter('3', [changes[1]], FLOOD), dueAfter('4')]).toEqual([100, 'due']);
  expect(pace.release()).toEqual({ changes, through: '4', cursor: '4' });

  const dues = Array.from({ length: 64 }, (_, at) => dueAfter(`5-${at}`, [change(5)], FLOOD));
  expect(dues.indexOf('due')).toBe(63);
  pace.release();
  expect(dueAfter('6', FLOOD)).toBe('due');
});

test("a listener of a crowd gets only the markers and its own tables' changes, in order", () => {
  const tables = ['a', 'b', 'c'].map((name) => ({ ...table, id: name }));
  const changes = Array.from({ length: 200 }, (_, at) => ({ ...change(at), table: at < 18 ? tables[at % 3] : table }));
  changes[4] = { ...changes[4], op: 'marker' };
  expect([...placesOfTables(changes, ['c', 'a', 'absent'])]).toEqual([0, 2, 3, 4, 5, 6, 8, 9, 11, 12, 14, 15, 17]);
  expect([...placesOfTables(changes, ['b'])]).toEqual([1, 4, 7, 10, 13, 16]);
});
