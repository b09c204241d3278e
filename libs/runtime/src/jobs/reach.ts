import { BEFORE_ALL, type ListenerPumpSpec, type Position, type PumpStatus } from '@millrace/contracts';
import { deliverPumpIds, warningsOf } from '@millrace/planner';
import type { AttemptStore } from '../attempt';
import { sentBy } from '../sent-by';

/** How far a listener has come, from its source to its destination. */
export interface Reach {
  /** Of its `listen` or `direct` pump. */
  readonly reading: PumpStatus | null;
  /** Every change up to here has reached the destination. */
  readonly delivered: Position;
  /** Whether some of a copy has yet to reach it. */
  readonly isCopying: boolean;
  readonly warnings: Readonly<Record<string, string | null>>;
}

/** Null if the listener has changed since `spec`, whose lanes may then be others. */
export async function reachOf(store: AttemptStore, { id, kind, listener }: ListenerPumpSpec): Promise<Reach | null> {
  const layout = kind === 'listen' ? listener.layout : null;
  const pumps = await store.progressOf([id, ...(layout ? deliverPumpIds(listener) : [])]);
  if (!(await store.isCurrent(listener.id, listener.revision))) return null;

  const [{ checkpoint, status: reading }, ...lanes] = pumps;
  const sent = layout ? sentBy(layout, checkpoint) : [];
  const startsAt = layout?.startsAt ?? BEFORE_ALL;
  // A lane with nothing left to apply is as far on as the pump that feeds it.
  const behind = lanes
    .map((lane) => [lane.checkpoint?.position ?? BEFORE_ALL, startsAt].sort()[1])
    .filter((position, lane) => position < sent[lane]);
  const [delivered] = [checkpoint?.position ?? BEFORE_ALL, ...behind].sort();
  const endsAt = reading?.copy?.endsAt;
  return {
    reading,
    delivered,
    isCopying: endsAt === null || (endsAt !== undefined && endsAt > delivered),
    warnings: warningsOf([layout?.earlier, ...pumps.map(({ status }) => status)]),
  };
}

/** What the destination says of rows that it would have deleted, had they been the listener's own. */
export function heldBackIn({ warnings }: Reach): string[] {
  return Object.entries(warnings).flatMap(([subject, warning]) => (subject.startsWith('held back') && warning) || []);
}
