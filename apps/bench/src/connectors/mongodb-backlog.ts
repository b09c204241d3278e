import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { waitFor, type MongoDatabase } from '@millrace/testing';
import type { Arena } from '../arena';
import { startMeter, type Usage } from '../meter';
import { mongoInserts, orderOf, type MongoLoad } from './mongodb-loads';

/** Holds up each request for more of a change stream. */
const FAIL_POINT = 'waitAfterPinningCursorBeforeGetMoreBatch';
const FENCE_TRAVEL_MS = 1000;

/** Writes document 0 anew, and gives the test of whether that has reached the target. */
async function fence(arena: Arena, { db }: MongoDatabase): Promise<() => Promise<number>> {
  const note = randomUUID();
  await db.collection<{ _id: bigint }>('orders').replaceOne({ _id: 0n }, { ...orderOf(0), note }, { upsert: true });
  await arena.source.query(
    `delete from orders where id = 0; ${mongoInserts.sql(0, 0)}; update orders set note = '${note}' where id = 0`,
  );
  return async () => (await arena.target.query('select from orders where id = 0 and note = $1', [note])).length;
}

/** A fence from before the contender listens never arrives, so each try makes a new one. */
export async function untilStreaming(arena: Arena, mongo: MongoDatabase): Promise<void> {
  const fenceArrives = async (): Promise<number> => {
    const hasArrived = await fence(arena, mongo);
    await delay(FENCE_TRAVEL_MS);
    return hasArrived();
  };
  await waitFor('the contender to stream', fenceArrives, { timeoutMs: 40_000 });
}

/** Lets the load pile up in the oplog, then times the contender until the target has the last change. */
export async function drainOplog(
  arena: Arena,
  mongo: MongoDatabase,
  pids: number[],
  load: MongoLoad,
  [first, last]: readonly number[],
): Promise<Usage> {
  const admin = mongo.db.client.db('admin');
  const { count } = (await admin.command({ configureFailPoint: FAIL_POINT, mode: 'alwaysOn' })) as { count: number };
  await admin.command({ waitForFailPoint: FAIL_POINT, timesEntered: count + 1, maxTimeMS: 60_000 });
  await Promise.all([load.write(mongo.db.collection('orders'), first, last), arena.generate(load.sql(first, last))]);
  const hasArrived = await fence(arena, mongo);
  await Promise.all([
    admin.command({ fsync: 1 }),
    arena.target.query('vacuum analyze orders'),
    arena.onBoth('checkpoint'),
  ]);
  const stopMeter = startMeter(pids);
  await admin.command({ configureFailPoint: FAIL_POINT, mode: 'off' });
  await arena.until('the last change to reach the target', hasArrived);
  const usage = stopMeter(load.changes(last + 1 - first));
  // Debezium's sink may write a batch's deletes after its last change, and is not timed for that.
  await arena.until('the rest of the last batch', await fence(arena, mongo));
  return usage;
}
