import { expect, test } from '@jest/globals';
import { roundsSilently } from './rounding';

test.each([
  ['numeric(12,4)', 'numeric(12,2)', true],
  ['numeric', 'numeric(12,2)', true],
  ['numeric(12, 2)', 'numeric(12,2)', false],
  ['double precision', 'real', true],
  ['bigint', 'double precision', true],
  ['timestamp with time zone', 'timestamp(0) with time zone', true],
  ['timestamp without time zone', 'date', true],
  ['time with time zone', 'time without time zone', true],
  ['interval', 'interval day', true],
  ['numeric(12,4)[]', 'numeric(12,2)[]', true],
  ['numeric(12,2)', 'numeric', false],
  ['integer', 'numeric(20,0)', false],
  ['bigint', 'integer', false],
  ['date', 'timestamp(0) without time zone', false],
  ['timestamp(3) with time zone', 'timestamp with time zone', false],
  ['numeric', 'text', false],
])('%s into %s: %s', (source, target, rounds) => {
  expect(roundsSilently(source, target)).toBe(rounds);
});
