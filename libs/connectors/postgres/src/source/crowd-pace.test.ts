import { expect, jest, test } from '@jest/globals';
import { CrowdPace } from './crowd-pace';

const batchAt = (through) => ({ changes: [], through, cursor: through });

test('only in a crowd does a batch that just moves the cursor wait, until it is due or a change comes', () => {
  const now = jest.spyOn(performance, 'now').mockReturnValue(60_000);
  const pace = new CrowdPace();
  expect([pace.passes(batchAt('1'), true), pace.passes(batchAt('2'), true), pace.recheckMs]).toEqual([
    true,
    true,
    10_000,
  ]);

  const others = Array.from({ length: 999 }, () => new CrowdPace());
  expect([pace.passes(batchAt('3'), true), pace.passes(batchAt('4'), true), pace.dueInMs]).toEqual([
    false,
    false,
    10_000,
  ]);
  now.mockReturnValue(70_000);
  expect([pace.dueInMs, pace.release().through, pace.dueInMs]).toEqual([0, '4', undefined]);
  expect([pace.passes(batchAt('5'), true), pace.passes(batchAt('6'), false), pace.dueInMs]).toEqual([
    false,
    true,
    undefined,
  ]);

  for (const each of others) each.leave();
  expect(pace.passes(batchAt('7'), true)).toBe(true);
  now.mockRestore();
});
