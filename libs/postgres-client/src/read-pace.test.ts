import { expect, test } from '@jest/globals';
import { ReadPace } from './read-pace';

const MESSAGE_BYTES = 250;
const READ_MESSAGES = 256;

/** A sender of that rate, which waits while the sockets hold `room` messages. Gives the rests of two seconds. */
function restsOf(messagesPerMs, room = Infinity) {
  const pace = new ReadPace();
  const rests = [];
  for (let [now, waiting] = [0, 1]; now < 2000;) {
    const read = Math.min(waiting, READ_MESSAGES);
    const rest = pace.restAfter(read, read * MESSAGE_BYTES, now);
    waiting -= read;
    if (rest > 0) rests.push(rest);
    if (rest === 0 && waiting > 0) continue;
    now += rest || 1 / messagesPerMs;
    waiting = Math.min(waiting + (Math.round(rest * messagesPerMs) || 1), room);
  }
  return rests;
}

test('a reader never rests at an ordinary rate, where that would only add latency', () => {
  expect(restsOf(3)).toEqual([]);
  expect(restsOf(12)).toEqual([]);
});

test('in a backlog the rests grow, but not past what a socket holds', () => {
  expect(restsOf(140).at(-1)).toBe(80);
  expect(restsOf(300).at(-1) * 300 * MESSAGE_BYTES).toBeCloseTo(3 * 2 ** 20, -4);
});

test('small socket buffers keep the rests short', () => {
  expect(restsOf(300, 600).slice(-10)).toEqual(Array(10).fill(8));
});
