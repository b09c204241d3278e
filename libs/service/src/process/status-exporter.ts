import { setTimeout as delay } from 'node:timers/promises';
import { problemOf, type RuntimeStore } from '@millrace/contracts';
import { Bell } from '@millrace/pipeline';
import type { InstallReading } from '@millrace/telemetry';
import type { Service } from './service';

const ROLE = 'metrics';
const RENEW_MS = 2_000;
const TURN_MS = 8_000;
/** Within Prometheus's default of 10 s for a scrape, so that a slow store does not take the other metrics with it. */
const READ_DEADLINE_MS = 8_000;

/** Puts the install's status in this process's metrics while it is the oldest live replica, so that no sum counts it twice. */
export function exportStatus(
  service: Pick<Service, 'metrics' | 'logger' | 'replicaId' | 'onClose'>,
  store: Pick<RuntimeStore, 'keepAlive'>,
  read: () => Promise<InstallReading>,
): void {
  const holderId = `${Date.now()}-${service.replicaId}`;
  const closing = new AbortController();
  const hasTurn = async (): Promise<boolean> =>
    !closing.signal.aborted && (await store.keepAlive(holderId, TURN_MS, ROLE)).peers[0] === holderId;

  const renewing = (async () => {
    for (const bell = new Bell(closing.signal); !closing.signal.aborted;) {
      await hasTurn().catch(() => undefined);
      if (!closing.signal.aborted) await bell.wait(RENEW_MS);
    }
    await store.keepAlive(holderId, 0, null).catch(() => undefined);
  })();
  service.onClose(async () => {
    closing.abort();
    // A turn that is not handed on runs out by itself.
    await Promise.race([renewing, delay(RENEW_MS, undefined, { ref: false })]);
  });

  let reading: Promise<InstallReading | null> | undefined;
  service.metrics.watchStatus(async () => {
    reading ??= hasTurn()
      .then((isOurs) => (isOurs ? read() : null))
      .catch((error: unknown) => {
        service.logger.debug({ code: problemOf(error).code }, 'The status was left out of the metrics.');
        return null;
      })
      .finally(() => (reading = undefined));
    const deadline = new Bell();
    return Promise.race([reading, deadline.wait(READ_DEADLINE_MS).then(() => null)]).finally(deadline.ring);
  });
}
