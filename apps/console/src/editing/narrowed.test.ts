import { expect, test } from '@jest/globals';
import { narrowed } from './narrowed';

test('a changed list is shown as the items that come, go and change', () => {
  const [before, after] = [
    ['a', 'b', 'c'],
    ['a', { name: 'b', filter: 'id > 1' }, 'd'],
  ];
  expect(narrowed({ path: 'topic.tables', before, after })).toEqual([
    { path: 'filter of b', after: 'id > 1' },
    { path: 'topic.tables', before: 'c' },
    { path: 'topic.tables', after: 'd' },
  ]);
});

test.each([
  [
    ['a', 'b'],
    ['b', 'a'],
  ],
  [['a'], ['a', 'a', 'b']],
])('%j becoming %j is shown whole, since its items do not tell the change', (before, after) => {
  expect(narrowed({ path: 'key', before, after })).toEqual([{ path: 'key', before, after }]);
});
