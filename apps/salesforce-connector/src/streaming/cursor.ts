import { MillraceError } from 'millrace';
import { HOUR_MS } from '../channels/channel';

/** Events can reach the bus some time after they are dated. */
const MARGIN_MS = 10 * 60_000;

/** Its times are by Salesforce's clock. */
export type Cursor = {
  /** Replay ids mean nothing in another org, or in a push topic that was made anew. */
  readonly stream: string;
  /** The last event that was read. */
  readonly last: { readonly replayId: number; readonly atMs: number } | null;
  /** What is dated earlier was there before the listener, and is passed over. 0 once an event has been passed on. */
  readonly startMs: number;
  /** Every event that is dated earlier has been read. */
  readonly readThroughMs: number;
};

/** Until then, Salesforce is sure to have every event that follows the cursor. */
export function expiryOf({ readThroughMs }: Cursor, retentionMs: number): number {
  return readThroughMs + retentionMs - MARGIN_MS;
}

export function positionLost(cause: string): MillraceError {
  return new MillraceError('POSITION_LOST', cause, {
    fix: 'With autoOffsetReset Earliest it reads what Salesforce still has; with Latest, only new events.',
  });
}

/**
 * For a cursor without a replay id that Salesforce takes. Events expire oldest first, so if the last one has merely
 * expired and no later one can have, all that is retained is just what follows it.
 */
export function requireNothingExpired(cursor: Cursor, retentionMs: number, nowMs: number): void {
  if (nowMs > expiryOf(cursor, retentionMs)) {
    const since = new Date(cursor.readThroughMs).toISOString();
    throw positionLost(`Salesforce keeps events for ${retentionMs / HOUR_MS} hours, and none was read since ${since}.`);
  }
  if (cursor.last && nowMs < cursor.last.atMs + retentionMs - MARGIN_MS) {
    throw positionLost("Salesforce no longer knows the last event's replay id, as after the org was moved.");
  }
}
