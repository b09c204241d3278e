import {
  findConnector,
  BEFORE_ALL,
  MillraceError,
  type Batch,
  type Cursor,
  type Destination,
  type Layout,
  type Mark,
  type Source,
} from '@millrace/contracts';
import { RecentChanges, shapeBatches } from '@millrace/transforms';
import type { Attempt, EndContext } from './attempt';
import { originOf, sharesDatabase, storedFlowOf } from './check-listener';
import { routeOf, sourceOf } from './environment-parts';
import { feedTail } from './feed-tail';
import { footprintOf, writerIdOf } from './footprints';
import { heartbeatsTo } from './heartbeat-topics';
import type { PumpEnvironment } from './runtime-options';
import { setAsideIn } from './set-aside';
import { shaperOf } from './shaper-of';
import { startPointsOf } from './start-point';

/** Of any pump but a `listen`, whose destination is its lanes. */
export async function openDestination(
  environment: PumpEnvironment,
  { spec, token, checkpoint }: Attempt,
  context: EndContext,
): Promise<Destination> {
  if (spec.kind === 'capture') {
    const route = routeOf(environment);
    const lane = await route.changeLane(spec.captureId);
    const connection = await environment.store.connectionAttributes(spec.connectionIds[0]);
    const hours = sourceOf(environment, spec).guard?.termsOf(connection).changeRetentionHours;
    context.report({ retentionMs: await route.keepChanges(lane, hours) });
    return route.openWriter(lane, token, checkpoint?.written ?? BEFORE_ALL, context.signal);
  }
  const flow = await storedFlowOf(environment, spec);
  const { listener, sync, destinationConnection: connection } = flow;
  const origin = originOf(environment, flow);
  return findConnector(environment.connectors.destinations, sync.destinationType).open({
    ...context,
    connection,
    origin,
    inSameDatabase: sync.rules.mode === 'enrich' && origin.namesWriters && (await sharesDatabase(environment, flow)),
    sync,
    listenerName: listener.name,
    spreadByKey: spec.kind === 'deliver' && listener.layout?.ordering === 'key',
    writer: {
      id: writerIdOf(environment.store.storeId, listener),
      generation: listener.generation,
      pumpId: spec.id,
      token,
    },
  });
}

export function withBatches(source: Source, batches: AsyncIterable<Batch>): Source {
  return { batches, acknowledge: (cursor) => source.acknowledge(cursor), close: () => source.close() };
}

/** Only the listener can mend a gap in its lane, by starting a new generation. */
async function* failAtGap(batches: AsyncIterable<Batch>): AsyncGenerator<Batch> {
  for await (const batch of batches) {
    if (batch.gap) throw MillraceError.from(batch.gap);
    yield batch;
  }
}

export async function openSource(
  environment: PumpEnvironment,
  attempt: Attempt,
  { cursor, position }: Mark,
  context: EndContext,
): Promise<Source> {
  const { spec, token } = attempt;
  if (spec.kind === 'deliver') {
    const layout = spec.listener.layout as Layout;
    const index = layout.lanes.findIndex(({ partition }) => partition === spec.partition);
    const lanes = await routeOf(environment).workerLanes(spec.listener, layout);
    const start = { offset: layout.lanes[index].origin, position: layout.startsAt };
    const reader = await routeOf(environment).openReader(lanes[index], cursor, context.signal, start);
    context.report({ state: 'Running' });
    return withBatches(reader, failAtGap(reader.batches));
  }

  const connector = sourceOf(environment, spec);
  const topics = spec.kind === 'capture' ? spec.heartbeatTopics : spec.listener.heartbeatTopic;
  const onHeartbeat = heartbeatsTo(environment, [topics ?? []].flat(), context);
  const shared = { ...context, ...(await footprintOf(environment, spec)), cursor, onHeartbeat };
  if (spec.kind === 'capture') {
    if (!connector.capture) throw new Error(`The connector ${connector.type} has no log to share.`);
    const log = await connector.capture.open({ ...shared, heartbeatIntervalMs: spec.heartbeatIntervalMs });
    context.report({ state: 'Running', waitingFor: null });
    return log;
  }

  const { listener } = spec;
  // A replay, like an adopted slot, is a valid position with no copy. Only the cluster route has one.
  const replay = spec.kind === 'listen' ? listener.replay : null;
  const openSharedLog = async (logCursor: Cursor): Promise<Source> =>
    routeOf(environment).openReader(
      await routeOf(environment).changeLane(listener.captureId as string),
      logCursor ?? replay?.cursor ?? null,
      context.signal,
      shared.adopts ? { offset: 0, position: BEFORE_ALL } : undefined,
    );
  const { store } = environment;
  await store.dropCopiedLetters(listener.id, { pumpId: spec.id, token }, position);
  const shaper = await shaperOf(environment, listener, spec.sync);
  const setAside = setAsideIn(store, attempt);
  const source = await connector.open({
    ...shared,
    adopts: shared.adopts || !!replay,
    position,
    token,
    setAside,
    topic: listener.topic,
    heartbeatIntervalMs: listener.heartbeatIntervalMs,
    startPoints: startPointsOf(store, listener, spec.sync, shaper),
    ledgers: {
      write: (body) => store.writeLedger(spec.id, body),
      read: (id) => store.readLedger(spec.id, id),
      prune: (keptId) => store.pruneLedgers(spec.id, keptId),
    },
    requestsAfter: (id) => store.copyRequests(listener.id, listener.generation, id),
    needs: shaper,
    openSharedLog: spec.kind === 'listen' && listener.captureId ? openSharedLog : undefined,
  });
  const recent = new RecentChanges(shaper);
  void feedTail(recent, attempt, context.signal);
  return withBatches(source, shapeBatches(source.batches, shaper, setAside, recent.see));
}
