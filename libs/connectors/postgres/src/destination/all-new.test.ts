import { expect, test } from '@jest/globals';
import { changeOf, textTable } from '@millrace/testing';
import { seemAllNew } from './all-new';

test("a backlog of a feed's whole rows is guessed to be new, and no other updates are", () => {
  const guess = (shape, length, large) =>
    seemAllNew(Array.from({ length }, (_, at) => changeOf(shape, at, { op: 'update', after: [String(at), large] })));
  const table = textTable('t', ['id', 'large']);
  const fed = { ...table, fromFeed: true };
  expect(guess(fed, 2000, 'x')).toBe(true);
  expect([guess(fed, 300, 'x'), guess(fed, 2000, undefined), guess(table, 2000, 'x')]).toEqual([false, false, false]);
});
