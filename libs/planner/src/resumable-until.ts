import { logCursorOf, shouldRun, type Checkpoint, type ListenerConfig, type PumpStatus } from '@millrace/contracts';
import { lanesBeganAt } from './lanes-began';

export interface Progress {
  readonly checkpoint: Checkpoint | null;
  readonly status: PumpStatus | null;
}

/** When the last record that a pump has read was written. All that it has yet to read is younger. */
function readUntilMs(progress: Progress | undefined): number | undefined {
  return (logCursorOf(progress?.checkpoint?.cursor) as { writtenAtMs?: number } | null)?.writtenAtMs;
}

/**
 * The earliest time at which Kafka could delete a change that a listener has not read, if it read no more. `progress`
 * is that of `pumpIdsOf`. Null on the direct route, whose limit is in bytes.
 */
export function resumableUntil(
  listener: ListenerConfig,
  progress: readonly Progress[],
  hasPendingChanges: boolean,
): string | null {
  const [capture, listen, ...lanes] = listener.captureId === null ? [undefined, ...progress] : progress;
  if (!listen) return null;
  const lanesBeganMs = lanesBeganAt(listener, listen.status);
  // A stopped listener adds nothing to its lanes, so empty ones have nothing to lose.
  const atRisk = hasPendingChanges || shouldRun(listener) ? lanes : [];
  const deadlines = [
    capture ? [readUntilMs(listen), capture.status?.retentionMs] : [],
    ...atRisk.map((lane) => [readUntilMs(lane) ?? lanesBeganMs, listen.status?.retentionMs]),
  ].flatMap(([readMs, retentionMs]) => (readMs && retentionMs ? readMs + retentionMs : []));
  return deadlines.length > 0 ? new Date(Math.min(...deadlines)).toISOString() : null;
}
