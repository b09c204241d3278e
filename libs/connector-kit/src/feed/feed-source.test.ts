import { afterEach, expect, jest, test } from '@jest/globals';
import { MillraceError } from '@millrace/contracts';
import { FeedSource } from './feed-source';

afterEach(() => void jest.useRealTimers());

const LISTENING = { value: { events: [], cursor: 1 } };

test.each([
  ['answers', ([first]) => first.resolve(LISTENING), 0],
  ['has lost its position, and is read anew', ([first]) => first.reject(new MillraceError('POSITION_LOST', '')), 1],
])('a feed that says nothing for a minute is stalled, until it %s', async (_, endSilence, restarts) => {
  jest.useFakeTimers({ now: 5000 });
  const [asked, stalls] = [[], []];
  const next = () => new Promise((resolve, reject) => asked.push({ resolve, reject }));
  const feed = {
    describe: async () => ({ shape: null }),
    head: async () => 0,
    read: () => ({ [Symbol.asyncIterator]: () => ({ next }) }),
    close: async () => {},
  };
  const source = await FeedSource.open(
    { connect: async () => feed, tableOf: () => ({ schema: '', name: 't' }) } as any,
    {
      ...{ cursor: null, position: '', token: 1, signal: new AbortController().signal },
      needs: { versionOf: () => 1 },
      startPoints: { begin: async () => ({ copied: [], gap: null }) },
      requestsAfter: async () => [],
      report: (update) => update.stalls && stalls.push(update.stalls.source),
    } as any,
  );
  const listening = source.batches[Symbol.asyncIterator]().next();
  await jest.advanceTimersByTimeAsync(59_000);
  expect(stalls).toEqual([]);
  await jest.advanceTimersByTimeAsync(1000);
  endSilence(asked);
  await jest.advanceTimersByTimeAsync(0);
  asked[restarts].resolve(LISTENING);
  await listening;
  await source.close();
  expect(stalls).toEqual([{ message: 'The source has not answered for over 60 s.', sinceMs: 5000 }, null]);
  expect(jest.getTimerCount()).toBe(0);
});
