import { setTimeout as delay } from 'node:timers/promises';
import {
  BEFORE_ALL,
  type Checkpoint,
  type Destination,
  type Layout,
  type ListenerPumpSpec,
  type Position,
} from '@millrace/contracts';
import type { LaneCursor } from '@millrace/kafka-route';
import { deliverPumpIds, warningsOf } from '@millrace/planner';
import { digestOf } from '@millrace/values';
import type { Attempt } from './attempt';
import { acrossRowsOf, checkPump } from './check-listener';
import { routeOf } from './environment-parts';
import { chooseOrdering } from './ordering';
import type { PumpEnvironment } from './runtime-options';
import { keyedStateOf, sentBy } from './sent-by';

const FIRST_POLL_MS = 10;
const MAX_POLL_MS = 500;
/** How many partitions of the default topic a listener takes when it is spread by key. */
const DEFAULT_TOPIC_LANES = 4;

/** All that decides a listener's lanes, and which of them a row takes. */
export function requestOf({ assigned, listener, sync }: ListenerPumpSpec): string {
  const maySpread = listener.ordering === 'key' || (listener.ordering === null && (assigned.partitions ?? 1) > 1);
  const { fields, tables, messageKeyExpression } = listener.topic;
  const keying = maySpread
    ? [fields, tables, messageKeyExpression, listener.constants, sync.rules, !sync.lookup]
    : null;
  return digestOf([assigned, listener.ordering, keying]);
}

/** A `listen` pump's side of its lanes: writing to them, waiting for them to drain, and cutting over to others. */
export class ListenerLanes {
  private idleFailure: { error: unknown } | undefined;

  constructor(
    private readonly environment: PumpEnvironment,
    private readonly spec: ListenerPumpSpec,
    private readonly attempt: Attempt,
  ) {}

  /** Opening fences every earlier writer. */
  async openWriter(layout: Layout, signal: AbortSignal): Promise<Destination> {
    const { token, checkpoint } = this.attempt;
    const route = routeOf(this.environment);
    const lanes = await route.workerLanes(this.spec.listener, layout);
    const sent = sentBy(layout, checkpoint);
    const onIdleFailure = (error: unknown): void => void (this.idleFailure = { error });
    if (lanes.length === 1) return route.openWriter(lanes[0], token, sent[0], signal, onIdleFailure);
    const { mode } = this.spec.sync.rules;
    const options = {
      layout: layout.number,
      shapes: keyedStateOf(layout, checkpoint)?.shapes,
      movesRows: mode === 'mirror' || mode === 'events',
      sendsEvents: mode === 'events',
      drain: (upTo: readonly Position[]) => this.drain(upTo, signal),
    };
    return route.openKeyedWriter(lanes, token, sent, signal, options, onIdleFailure);
  }

  /**
   * Waits until every lane has been applied past our fence and what we have sent. Gives the furthest position among
   * them, which is beyond our own if a writer before us got further than its checkpoint.
   */
  async drain(sent: readonly Position[], signal: AbortSignal): Promise<Position> {
    const { token, calls } = this.attempt;
    for (let pollMs = FIRST_POLL_MS; ; pollMs = Math.min(pollMs * 1.3, MAX_POLL_MS)) {
      const lanes = (await this.environment.store.progressOf(deliverPumpIds(this.spec.listener))).map(
        ({ checkpoint }) => checkpoint,
      );
      const isDrained = (lane: Checkpoint | null, index: number): boolean =>
        !!lane?.cursor && (lane.cursor as LaneCursor).token >= token && lane.position >= sent[index];
      if (lanes.every(isDrained)) {
        calls.report({ waitingFor: null });
        return lanes.map((lane) => lane?.position ?? BEFORE_ALL).sort()[lanes.length - 1];
      }
      // Only idle frames repeat a fence that has expired, and a writer that has failed sends none.
      if (this.idleFailure) throw this.idleFailure.error;
      calls.report({ waitingFor: 'Waiting for the changes in its lanes to reach the destination.' });
      await delay(pollMs, undefined, { signal });
    }
  }

  /** By the destination as it is now. */
  async chooseOrdering(): Promise<Pick<Layout, 'ordering' | 'why'>> {
    const { listener, sync, assigned } = this.spec;
    const untied = chooseOrdering(listener, assigned, null, sync);
    if (untied.ordering === 'total') return untied;
    // Without its `ordering`, or the check would refuse a listener that can go on in one lane.
    const findings = await checkPump(this.environment, { listener: { ...listener, ordering: null }, sync });
    return chooseOrdering(listener, assigned, acrossRowsOf(findings));
  }

  /** Call it only when the lanes, if it has any, are drained to no further than `startsAt`'s checkpoint. */
  async cut(startsAt: Position, forCopy: boolean): Promise<void> {
    const { listener, assigned } = this.spec;
    const { store } = this.environment;
    const route = routeOf(this.environment);
    const chosen = await this.chooseOrdering();
    const untilCopied = forCopy && chosen.ordering === 'key';
    const { ordering, why } = untilCopied
      ? {
          ordering: 'total' as const,
          why: 'It keeps to one partition until any copy has ended, and is then spread by key.',
        }
      : chosen;

    const topic = await route.workerTopic(assigned);
    const load = await store.lanesPerPartition(assigned, listener.id);
    // From a place of its own, so that listeners which start together do not all take the first.
    const first = parseInt(listener.id, 16) % topic.partitions;
    const partitions = Array.from({ length: topic.partitions }, (_, step) => (first + step) % topic.partitions)
      .sort((a, b) => (load[a] ?? 0) - (load[b] ?? 0))
      .slice(0, ordering === 'total' ? 1 : (assigned.partitions ?? DEFAULT_TOPIC_LANES))
      .sort((a, b) => a - b);
    const lanes = await Promise.all(
      partitions.map(async (partition) => ({ partition, origin: await route.head({ topic: topic.name, partition }) })),
    );

    const statuses = [
      listener.layout?.earlier,
      ...(await store.progressOf(deliverPumpIds(listener))).map(({ status }) => status),
    ];
    const earlier = {
      changes: statuses.reduce((sum, status) => sum + (status?.changes ?? 0), 0),
      warnings: warningsOf(statuses),
    };
    const number = (listener.layout?.number ?? 0) + 1;
    await this.attempt.calls.cut({
      number,
      request: requestOf(this.spec),
      topic: assigned,
      ordering,
      why,
      lanes,
      startsAt,
      untilCopied,
      earlier,
    });
  }
}
