import { existsSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import type { Pace } from '@millrace/pipeline';

/** Linux's count of the nanoseconds that a thread was ready to run and had no core. */
const SCHEDULER_STATISTICS = '/proc/thread-self/schedstat';
const SAMPLE_MS = 100;
const TOLERATED_SHARE = 0.04;
/** Each sample in which a topic was held up slows the default topic for this much longer, up to the next. */
const STEP_MS = 2_000;
const FULL_MS = 6_000;
/** By `sizeOf`: about 15,000 ordinary rows a second for each core. */
const SLOWEST_BYTES_PER_MS = 6 * 1024 * availableParallelism();
/** A smaller delivery is no part of a flood. */
const FLOOD_BYTES = 64 * 1024;

export interface Gauges {
  now(): number;
  waitedMs(): number;
}

const hasStatistics = existsSync(SCHEDULER_STATISTICS);
const THREAD: Gauges = {
  now: () => Date.now(),
  waitedMs: () => (hasStatistics ? Number(readFileSync(SCHEDULER_STATISTICS, 'utf8').split(' ')[1]) / 1e6 : 0),
};

/**
 * Slows a flood on the default topic while the threads of user-defined topics wait for a core. A low priority alone does
 * not do: the flood also keeps both databases and the broker busy. The threads share one number, the time until which
 * the default topic gives way, and it gives the more the further off that is.
 */
export const newRightOfWay = (): BigInt64Array => new BigInt64Array(new SharedArrayBuffer(8));

const leftAt = (givesWayUntil: BigInt64Array, now: number): number =>
  Math.min(Math.max(Number(Atomics.load(givesWayUntil, 0)) - now, 0), FULL_MS);

/** For the pumps of a user-defined topic, which never rest. */
export function claimingWay(givesWayUntil: BigInt64Array, gauges = THREAD): Pace {
  let sample = { atMs: gauges.now(), waitedMs: gauges.waitedMs() };
  return () => {
    const atMs = gauges.now();
    if (atMs - sample.atMs < SAMPLE_MS) return 0;
    const waitedMs = gauges.waitedMs();
    if (waitedMs - sample.waitedMs > TOLERATED_SHARE * (atMs - sample.atMs)) {
      Atomics.store(givesWayUntil, 0, BigInt(atMs + Math.min(leftAt(givesWayUntil, atMs) + STEP_MS, FULL_MS)));
    }
    sample = { atMs, waitedMs };
    return 0;
  };
}

/** For the pumps of the default topic, which share one allowance. */
export function givingWay(givesWayUntil: BigInt64Array, clock: Pick<Gauges, 'now'> = THREAD): Pace {
  let restsUntil = 0;
  return (bytes) => {
    if (bytes < FLOOD_BYTES) return 0;
    const now = clock.now();
    const restMs = (bytes / SLOWEST_BYTES_PER_MS) * (leftAt(givesWayUntil, now) / FULL_MS);
    restsUntil = restMs > 0 ? Math.max(restsUntil, now) + restMs : now;
    return restsUntil - now;
  };
}
