import {
  BEFORE_ALL,
  epochIn,
  lsnIn,
  type ListenerConfig,
  type Position,
  type PumpReport,
  type Topology,
} from '@millrace/contracts';
import { lanesBeganAt } from './lanes-began';
import { isDirect, sharedCaptureOf } from './plan';
import type { Progress } from './resumable-until';

/** Those of `pumpIdsOf`. */
type Reports = readonly (PumpReport | undefined)[];

/** For each pump: since when no process has run it. Infinity while one does, or if none ever had it. */
function unattendedSince(listener: ListenerConfig, reports: Reports): number[] {
  const lanesBeganMs = lanesBeganAt(listener, reports.find((report) => report?.status?.lanesBegan)?.status);
  return reports.map((report) => {
    if (report?.live) return Infinity;
    return (report ? (report.heldUntilMs ?? report.status?.releasedAtMs) : lanesBeganMs) ?? Infinity;
  });
}

export interface Moment {
  readonly nowMs: number;
  /** When the process that asks was started. */
  readonly upSinceMs: number;
}

/** For each pump: for how long a process could have taken it up, and none has. */
export function neglectedForMs(
  listener: ListenerConfig,
  topology: Topology,
  reports: Reports,
  { nowMs, upSinceMs }: Moment,
): number[] {
  const reader = sharedCaptureOf(listener, topology) ? 1 : 0;
  const { state, resumedAtMs = -Infinity } = reports[reader]?.status ?? {};
  // A disabled listener's topic may have had no threads.
  const lanesWantedSinceMs = state === 'Held' ? nowMs : resumedAtMs;
  const wantedSinceMs = topology === 'standalone' ? upSinceMs : -Infinity;
  return unattendedSince(listener, reports).map(
    (sinceMs, hop) => nowMs - Math.max(sinceMs, hop > reader ? lanesWantedSinceMs : wantedSinceMs),
  );
}

/** For each pump: the time up to which it has passed everything on. Infinity while it keeps up. */
export function behindSince(listener: ListenerConfig, reports: Reports): number[] {
  return unattendedSince(listener, reports).map((unattendedSinceMs, hop) => {
    const { backlog, stalls = {} } = reports[hop]?.status ?? {};
    return Math.min(unattendedSinceMs, ...[backlog, ...Object.values(stalls)].map((each) => each?.sinceMs ?? Infinity));
  });
}

/** Only PostgreSQL's log is shared. Its positions have an epoch and then an LSN, which counts bytes. */
function logBytesBetween(from: Position, to: Position): number {
  return from < to && epochIn(from) === epochIn(to) ? Number(BigInt(`0x${lsnIn(to)}`) - BigInt(`0x${lsnIn(from)}`)) : 0;
}

/** Roughly how much waits for a listener that is behind: in the source's log, in the change topic, and in its lanes. */
export function bytesBehind(
  listener: ListenerConfig,
  topology: Topology,
  reports: Reports,
  progress: readonly Progress[],
  pendingChanges: number,
): number {
  const [isLogBehind, isNextBehind] = behindSince(listener, reports).map(Number.isFinite);
  const [log, next] = reports.map((report) => report?.status);
  // A slot lags a little even while it is idle, by the WAL of other tables since its last heartbeat.
  const atSource = isLogBehind ? Math.max(log?.unconfirmedWalBytes ?? 0, log?.backlog?.bytes ?? 0) : 0;
  if (isDirect(listener, topology)) return atSource;
  if (!sharedCaptureOf(listener, topology)) return atSource + pendingChanges * (log?.bytesPerChange ?? 0);
  const read = progress[1]?.checkpoint?.position ?? BEFORE_ALL;
  const inChangeTopic = isNextBehind ? logBytesBetween(read, log?.written ?? BEFORE_ALL) : 0;
  return atSource + inChangeTopic + pendingChanges * (next?.bytesPerChange ?? 0);
}
