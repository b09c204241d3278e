import { describe, expect, test } from '@jest/globals';
import { pairsOfSettings } from './changes/settings';
import { History } from './flow/history';
import { backfillBody } from './jobs/backfill-body';
import { search, shareTroubles } from './overview/arrange';
import { pairsOfRow } from './rows/pairs';

describe("a listener's history", () => {
  const listener = (changes, more = {}) =>
    ({ id: 'a', status: 'Enabled', changes, lagMs: 40, behindMs: 0, ...more }) as any;

  test('has no rate at first, after a long silence, or when the counter starts again', () => {
    const history = new History();
    const counts = [
      [500, 0],
      [520, 2000],
      [9000, 60_000],
      [9010, 62_000],
      [3, 64_000],
    ];
    expect(counts.map(([changes, at]) => history.record(listener(changes), at).rate)).toEqual([
      null,
      10,
      null,
      5,
      null,
    ]);
  });

  test("shows a write's lag only while changes flow, and always how far a stuck listener is behind", () => {
    const history = new History();
    const states = [listener(1), listener(1), listener(2), listener(2, { behindMs: 9000 })];
    expect(states.map((state, index) => history.record(state, index * 2000).lagMs)).toEqual([null, 0, 40, 9000]);
  });

  test('sums rates over the listeners that remain, and leaves a disabled one out of the longest lag', () => {
    const history = new History();
    const stopped = listener(0, { id: 'c', status: 'Disabled', behindMs: 1e6 });
    history.recordAll([listener(0), listener(1e6, { id: 'b' }), stopped], 0);
    history.recordAll([listener(20), stopped], 2000);
    expect(history.total.at(-1)).toEqual({ at: 2000, rate: 10, lagMs: 40 });
    expect(history.of({ id: 'b' })).toEqual([]);
  });
});

describe('the overview', () => {
  const troubled = (name, connection, ...troubles) =>
    ({
      listener: { name, flow: { source: { label: 'public.Orders' }, destination: { connection } } },
      troubles,
    }) as any;
  const down = { kind: 'failure', message: 'It is down.', fix: 'Start it.' };
  const all = [
    troubled('a', 'lake'),
    troubled('b', 'lake', { kind: 'warning', message: 'Its slot grows.' }),
    troubled('c', 'lake', down),
    troubled('d', 'mart', down),
  ];

  test('tells of one cause once, and of failures first', () => {
    const shared = shareTroubles(all).map(({ message, listeners }) => [message, listeners.map(({ name }) => name)]);
    expect(shared).toEqual([
      ['It is down.', ['c', 'd']],
      ['Its slot grows.', ['b']],
    ]);
  });

  test('finds the listeners that have every word, in any letter case, and lists the worst first', () => {
    expect(search(all, ' LAKE  orders').map(({ listener }) => listener.name)).toEqual(['c', 'b', 'a']);
  });
});

test('a value is marked as changed only where both its sides are known', () => {
  const columns = ['same', 'emptied', 'toasted', 'unsent', 'constructor'];
  const before = { same: 'a', emptied: null, toasted: 'long' };
  const pairs = pairsOfRow({ columns, before, after: { same: 'a', emptied: '', unsent: 'new' } });
  expect(pairs.filter(({ isChanged }) => isChanged).map(({ name }) => name)).toEqual(['emptied']);
  expect(pairs.at(-1)).toMatchObject({ before: undefined, after: undefined });
});

test('a setting that came or went is a change, and one of a new resource is not', () => {
  const changed = (before, after) =>
    pairsOfSettings(before, after).flatMap(({ name, isChanged }) => (isChanged ? name : []));
  const later = { topic: { table: 't', filter: 'x' } };
  expect(changed({ topic: { table: 't' }, key: ['id'] }, later)).toEqual(['key', 'topic.filter']);
  expect(changed(null, later)).toEqual([]);
});

test('keys to backfill keep every digit, and a line cannot add a field', () => {
  expect(backfillBody(['t'], ' 9007199254740993\r\n\n[9007199254740993, "b"]\n"],"x":["')).toBe(
    '{"tables":["t"],"keys":["9007199254740993",[9007199254740993, "b"],"\\"],\\"x\\":[\\""]}',
  );
  expect(backfillBody(undefined, ' ')).toBe('{}');
  expect(() => backfillBody(undefined, '[1]],"tables":[["t"]')).toThrow('is not valid JSON');
});
