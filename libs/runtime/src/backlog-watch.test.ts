import { afterEach, beforeEach, expect, jest, test } from '@jest/globals';
import { BacklogWatch } from './backlog-watch';

let unwritten, reports, watch;
const committedAt = (ms, notes = {}) => ({
  first: { transaction: { committedAtMicros: ms * 1000 }, ...notes },
  bytes: 9,
});

function afterOneSecond(holding?) {
  unwritten = holding;
  if (holding) watch.wake();
  jest.advanceTimersByTime(1000);
  return reports.splice(0);
}

beforeEach(() => {
  jest.useFakeTimers({ now: 100_000 });
  [unwritten, reports] = [undefined, []];
  watch = new BacklogWatch(
    () => unwritten,
    (backlog) => reports.push(backlog),
  );
  watch.wake();
  expect(afterOneSecond()).toEqual([null]);
});
afterEach(() => void jest.useRealTimers());

test('a pump that keeps up reports nothing, and an idle one has no timer', () => {
  expect([afterOneSecond(committedAt(101_990)), afterOneSecond(), jest.getTimerCount()]).toEqual([[], [], 0]);
});

test('a change that waits is reported by its commit, until it is written or its attempt fails', () => {
  expect(afterOneSecond(committedAt(50_000))).toEqual([{ sinceMs: 50_000, bytes: 9 }]);
  expect(afterOneSecond()).toEqual([null]);
  unwritten = committedAt(102_500);
  watch.close();
  expect([reports, jest.getTimerCount()]).toEqual([[{ sinceMs: 102_500, bytes: 9 }], 0]);
});

test('a pump that writes old changes as fast as it reads them is still behind', () => {
  watch.wake();
  watch.noteWrite(60_000);
  expect([afterOneSecond(), afterOneSecond()]).toEqual([[{ sinceMs: 41_000, bytes: 0 }], [null]]);
});

test.each([
  ['replayed', committedAt(5, { requested: 'shaped' })],
  ['from a clock that is ahead', committedAt(900_000)],
])('a change that is %s waits from when it was first seen', (_, held) => {
  expect([1, 2, 3].flatMap(() => afterOneSecond(held))).toEqual([{ sinceMs: 102_000, bytes: 9 }]);
});
