import { beforeEach, expect, test } from '@jest/globals';
import { claimingWay, givingWay, newRightOfWay } from './right-of-way';

const FLOOD = 4 * 1024 * 1024;
let now, waitedMs, claim, give;

beforeEach(() => {
  [now, waitedMs] = [1_000_000, 0];
  const shared = newRightOfWay();
  claim = claimingWay(shared, { now: () => now, waitedMs: () => waitedMs });
  give = givingWay(shared, { now: () => now });
});

function work(samples, waitsMsEach) {
  for (let sample = 0; sample < samples; sample++) {
    now += 100;
    waitedMs += waitsMsEach;
    expect(claim(FLOOD)).toBe(0);
  }
}

test('a flood runs freely while a reserved topic gets a core when it wants one', () => {
  work(50, 1);
  expect(give(FLOOD)).toBe(0);
});

test('a flood rests while a reserved topic is held up, and no longer once that has passed', () => {
  work(5, 30);
  expect(give(FLOOD)).toBeGreaterThan(0);
  work(60, 0);
  expect(give(FLOOD)).toBe(0);
});

test('a small sync on the default topic never rests', () => {
  work(5, 30);
  give(FLOOD);
  expect(give(1000)).toBe(0);
});

test('floods share one allowance, which no amount of waiting takes away', () => {
  work(5, 30);
  const restMs = give(FLOOD);
  work(500, 90);
  expect(give(FLOOD)).toBeCloseTo(restMs);
  expect(give(FLOOD)).toBeCloseTo(2 * restMs);
});
