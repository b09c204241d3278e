import { expect, test } from '@jest/globals';
import { BATCH_BYTES } from '@millrace/contracts';
import { joinSmall } from './join-small';

const batch = (through, count, gap?) => ({ changes: Array(count).fill(through), through, cursor: through, gap });

test('small batches are joined, but not across a gap, and those before a failure are given', () => {
  const [large, afterGap] = [batch('c', 500), batch('e', 1, { code: 'FRAMES_LOST' })];
  function* failing() {
    yield* [batch('a', 1), batch('b', 2), large, batch('d', 0), afterGap, batch('f', 1)];
    throw new Error('Damaged.');
  }
  const given = [];
  expect(() => {
    for (const each of joinSmall(failing())) given.push(each);
  }).toThrow('Damaged.');
  const joined = { changes: ['a', 'b', 'b'], through: 'b', cursor: 'b' };
  expect(given).toEqual([joined, large, batch('d', 0), afterGap, batch('f', 1)]);
  expect(given[1].changes).toBe(large.changes);
});

test('a few large rows end a run too', () => {
  const halves = Array(5).fill({ ...batch('a', 0), changes: [{ after: { length: BATCH_BYTES / 2 } }] });
  expect([...joinSmall(halves)].map(({ changes }) => changes.length)).toEqual([2, 2, 1]);
});
