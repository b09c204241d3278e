import { randomUUID } from 'node:crypto';
import { type JsonObject, MillraceError, type TailWindow } from '@millrace/contracts';
import type { Cipher } from '@millrace/values';
import type { Database } from './database';

const MAX_WATCHED = 20;
/** After the last request for it. */
const WATCH_MS = 15_000;

export const WATCHES = `
  SELECT json_object_agg(listener_id, watch_id) FROM millrace_store.tails WHERE watched_until > clock_timestamp()`;

export const PRUNE_TAILS = 'DELETE FROM millrace_store.tails WHERE watched_until < clock_timestamp()';

const WATCH = `
  INSERT INTO millrace_store.tails (listener_id, watch_id, watched_until)
  SELECT $1, $2, clock_timestamp() + $3 * interval '1 millisecond'
  WHERE $4 > (SELECT count(*) FROM millrace_store.tails WHERE listener_id <> $1 AND watched_until > clock_timestamp())
  ON CONFLICT (listener_id) DO UPDATE SET watched_until = excluded.watched_until
  RETURNING watch_id`;

const sealedAs = (listenerId: string): string => `tail of ${listenerId}`;

/** One row for each listener that is being tailed. Its pump keeps overwriting it with its last changes, sealed. */
export class Tails {
  constructor(
    private readonly database: Database,
    private readonly cipher: Cipher,
  ) {}

  /** Opens a watch, or keeps one open. */
  async watch(listenerId: string): Promise<void> {
    await this.database.query(PRUNE_TAILS);
    const opened = await this.database.query(WATCH, [listenerId, randomUUID(), WATCH_MS, MAX_WATCHED]);
    if (opened.length === 0)
      throw new MillraceError('TOO_MANY_TAILS', `${MAX_WATCHED} other listeners are being tailed, which is the limit.`);
  }

  /** Does nothing unless the listener is watched. */
  async save(listenerId: string, window: TailWindow): Promise<void> {
    const { token, passed, dropped } = window;
    await this.database.query(
      `UPDATE millrace_store.tails SET version = $2, sealed = $3
       WHERE listener_id = $1 AND watched_until > clock_timestamp()`,
      [
        listenerId,
        versionOf(token, passed.total, dropped.total),
        this.cipher.seal(window as object as JsonObject, sealedAs(listenerId)),
      ],
    );
  }

  /** Null if there is none yet, or it has no more than what is `known`. */
  async read(listenerId: string, known?: Parameters<typeof versionOf>): Promise<TailWindow | null> {
    const [row] = await this.database.query<{ sealed: Buffer }>(
      'SELECT sealed FROM millrace_store.tails WHERE listener_id = $1 AND version <> $2',
      [listenerId, known ? versionOf(...known) : ''],
    );
    // One that was sealed before the key was rotated is as good as none.
    return row ? (this.cipher.tryUnseal(row.sealed, sealedAs(listenerId)) as TailWindow | null) : null;
  }
}

function versionOf(token: number, passed: number, dropped: number): string {
  return `${token} ${passed} ${dropped}`;
}
