import {
  BEFORE_ALL,
  DEFAULT_TOPIC,
  isAppTopic,
  type CopyProgress,
  type ListenerConfig,
  type Ordering,
  type Position,
  type PumpReport,
  type PumpStatus,
  type Topology,
} from '@millrace/contracts';
import { behindSince } from './behind';
import { conditionOf, type Condition } from './condition';
import { isDirect, pumpIdsOf, sharedCaptureOf } from './plan';
import { warningsOf } from './warnings';

export interface ListenerDescription extends Condition {
  readonly stopping: boolean;
  readonly warnings: string[];
  readonly copy: CopyProgress | null;
  readonly changes: number;
  /** Changes that wait in its lanes. */
  readonly pendingChanges: number;
  readonly lagMs: number | null;
  /** How far the destination is behind now. */
  readonly behindMs: number;
  readonly lastHeartbeatAt: string | null;
  readonly subscriptionExpiresOn: string | null;
  readonly retainedWalBytes: number | null;
  readonly lanes: {
    readonly topic: string;
    readonly ordering: Ordering;
    readonly why: string;
    readonly partitions: number[];
    readonly cutting: boolean;
  } | null;
}

type Status = PumpStatus | null | undefined;

const RETAINED_WAL_WARNING_BYTES = 1024 ** 3;

function copyOf(reading: Status, written: Position): CopyProgress | null {
  if (!reading?.copy) return null;
  const { endsAt, rows, estimatedRows, tables, tablesDone } = reading.copy;
  return { state: endsAt !== null && endsAt <= written ? 'Done' : 'Running', rows, estimatedRows, tables, tablesDone };
}

const isAtWork = (report: PumpReport | undefined): boolean => report?.live === true && report.status?.state !== 'Held';

const megabytes = (bytes: number): string => `${Math.round(bytes / 1024 ** 2)} MB`;

function walWarning(isPinned: boolean, log: Status): string[] {
  if (log?.forfeit) return [log.forfeit.message];
  const { retainedWalBytes: bytes = null, maxRetainedWalBytes: limit } = log ?? {};
  if (bytes === null || (!isPinned && bytes < RETAINED_WAL_WARNING_BYTES)) return [];
  const growth = isPinned ? ', and will hold more until the listener runs or is deleted' : '';
  const end = limit
    ? `Past ${megabytes(limit)} it is given up, and that is a gap.`
    : 'No maxRetainedWalBytes limits that.';
  return [`Its slot holds ${megabytes(bytes)} of WAL on the source${growth}. ${end}`];
}

function lanesOf({ layout, topicId }: ListenerConfig, reading: Status): ListenerDescription['lanes'] {
  if (!layout) return null;
  const { topic, ordering, why, lanes } = layout;
  const cutting = (topic.id !== (topicId ?? DEFAULT_TOPIC) && !isAppTopic(topic.id)) || reading?.cutting === true;
  return { topic: topic.id, ordering, why, partitions: lanes.map(({ partition }) => partition), cutting };
}

/** What a user sees of a listener: one state for all the pumps on its route. */
export function describeListener(
  listener: ListenerConfig,
  topology: Topology,
  reportsById: ReadonlyMap<string, PumpReport>,
  nowMs = Date.now(),
  upSinceMs = performance.timeOrigin,
): ListenerDescription {
  const direct = isDirect(listener, topology);
  const layout = direct ? null : listener.layout;
  const reports = listener.started ? pumpIdsOf(listener, topology).map((id) => reportsById.get(id)) : [];
  const statuses = reports.map((report) => report?.status);
  const [log] = statuses;
  const [reading, ...lanes] = statuses.slice(sharedCaptureOf(listener, topology) ? 1 : 0);
  const writing = direct ? [reading] : lanes;

  const condition = conditionOf(listener, topology, reports, { nowMs, upSinceMs });
  const stopped = condition.state === 'Disabled' || condition.state === 'Failed' || log?.state === 'Held';
  const retainedWalBytes = log?.retainedWalBytes ?? null;
  const warnings = warningsOf([layout?.earlier, ...statuses]);
  const changes = writing.reduce((sum, status) => sum + (status?.changes ?? 0), layout?.earlier.changes ?? 0);
  const written = writing.map((status) => status?.written ?? BEFORE_ALL);
  const lags = writing.flatMap((status) => status?.lagMs ?? []);
  // Counts drift by what a crash repeats, so positions decide whether anything waits.
  const furthest = [layout?.startsAt ?? BEFORE_ALL, ...written].sort().at(-1) as Position;
  const sent = reading?.sent ?? [reading?.written ?? BEFORE_ALL];
  const waitsInLane = sent.map(
    (position, lane) => position > (layout?.startsAt ?? BEFORE_ALL) && position > (written[lane] ?? BEFORE_ALL),
  );
  // Whatever has become of an empty lane's pump, nothing waits for it.
  const firstLane = statuses.length - lanes.length;
  const behind = behindSince(listener, reports).filter((_, hop) => hop < firstLane || waitsInLane[hop - firstLane]);
  return {
    ...condition,
    stopping: condition.state === 'Disabled' && reports.slice(firstLane - 1).some(isAtWork),
    warnings: [...Object.values(warnings).filter((warning) => warning !== null), ...walWarning(direct && stopped, log)],
    copy: copyOf(reading, furthest),
    changes,
    pendingChanges: waitsInLane.includes(true) ? Math.max(1, (reading?.changes ?? 0) - changes) : 0,
    lagMs: lags.length > 0 ? Math.max(...lags) : null,
    behindMs: Math.max(0, nowMs - Math.min(...behind)),
    lastHeartbeatAt: log?.lastHeartbeatAt ?? null,
    subscriptionExpiresOn: stopped ? null : (reading?.subscriptionExpiresOn ?? null),
    retainedWalBytes,
    lanes: direct ? null : lanesOf(listener, reading),
  };
}
