import { setTimeout as delay } from 'node:timers/promises';
import type { RecentChanges } from '@millrace/transforms';
import type { Attempt } from './attempt';

const SHIP_INTERVAL_MS = 250;

/** Runs beside a pump, which never waits for it. While nobody watches, it is one call that is not answered. */
export async function feedTail(
  recent: RecentChanges,
  { spec, token, calls }: Attempt,
  signal: AbortSignal,
): Promise<void> {
  let shipped = '';
  while (!signal.aborted) {
    try {
      const watchId = await calls.nextWatch?.(recent.isWatched);
      if (watchId === undefined) return;
      recent.isWatched = watchId !== null;
      const version = `${watchId} ${recent.total}`;
      if (recent.isWatched && version !== shipped)
        await calls.showTail?.({ token, revision: spec.revision, ...recent.window() });
      shipped = version;
    } catch {
      // The store is down, which the pump reports by itself.
    }
    await delay(SHIP_INTERVAL_MS, undefined, { ref: false });
  }
}
