import { afterEach, expect, jest, test } from '@jest/globals';
import { FeedStream } from './feed-stream';

afterEach(() => void jest.useRealTimers());

test('a feed that says nothing for a minute is stalled, until it answers', async () => {
  jest.useFakeTimers({ now: 5000 });
  const [answers, stalls] = [[], []];
  const session: any = { ask: () => new Promise((resolve) => answers.push(resolve)) };
  const stream = new FeedStream(session, null, (update) => stalls.push(update.stalls.source));
  await jest.advanceTimersByTimeAsync(59_000);
  expect(stalls).toEqual([]);
  await jest.advanceTimersByTimeAsync(1000);
  answers[0]({ events: [], cursor: 1 });
  await stream.take();
  stream.stop();
  expect(stalls).toEqual([{ message: 'The source has not answered for over 60 s.', sinceMs: 5000 }, null]);
  expect(jest.getTimerCount()).toBe(0);
});
