import { referencesOf, type References } from '@millrace/config-store';
import { DEFAULT_TOPIC, type ListenerConfig, type PumpReport, shouldRun } from '@millrace/contracts';
import { bytesBehind, describeListener, isDirect, pumpIdsOf, resumableUntil } from '@millrace/planner';
import type { InstallReading, ListenerReading, SlotReading, TopicReading } from '@millrace/telemetry';
import { optionsOf, type AdminApiOptions, type AdminApiSettings } from './options';
import { appTroubleOf } from './resources/app-trouble';
import { DEFAULT_ROW, topicNameOf } from './resources/topic-name';
import { readStaffing } from './resources/topic-status';

type Reports = ReadonlyMap<string, PumpReport>;

const ALL = { after: '', limit: 2 ** 31 - 1 };

async function readListeners(
  options: AdminApiOptions,
  listeners: readonly ListenerConfig[],
  references: References,
  reportsById: Reports,
): Promise<ListenerReading[]> {
  const { store, topology } = options;
  const onKafka = listeners.flatMap((listener) => (isDirect(listener, topology) ? [] : pumpIdsOf(listener, topology)));
  const pumpIds = [...new Set(onKafka)];
  const found = await store.runtime.progressOf(pumpIds);
  const progressById = new Map(pumpIds.map((id, at) => [id, found[at]]));
  const paused = new Set((await store.admin.syncs(ALL)).flatMap(({ name, paused }) => (paused ? name : [])));
  const facts = await store.admin.listenerFacts(listeners.map(({ id }) => id));
  const troubles = await appTroubleOf(options, listeners);

  return listeners.map((listener) => {
    const [direct, ids] = [isDirect(listener, topology), pumpIdsOf(listener, topology)];
    const reports = ids.map((id) => reportsById.get(id));
    const progress = ids.flatMap((id) => progressById.get(id) ?? []);
    const description = { ...describeListener(listener, topology, reportsById), ...troubles.get(listener.id) };
    const { state, code, behindMs, pendingChanges, retainedWalBytes } = description;
    const until = resumableUntil(listener, progress, pendingChanges > 0);
    const topic = direct ? '' : (topicNameOf(listener.topicId ?? DEFAULT_TOPIC, references) ?? DEFAULT_TOPIC);
    return {
      labels: { listener: listener.name, sync: listener.syncName, topic },
      ...{ state, code, behindMs, retainedWalBytes },
      paused: paused.has(listener.syncName),
      unattended: shouldRun(listener) && reports.some((report) => !report?.live),
      behindBytes: behindMs && bytesBehind(listener, topology, reports, progress, pendingChanges),
      pendingChanges: direct ? null : pendingChanges,
      resumableMs: until === null ? null : Date.parse(until) - Date.now(),
      deadLetters: facts.get(listener.id)?.deadLetters ?? 0,
      lastGapAtMs: facts.get(listener.id)?.lastGap?.at.getTime() ?? null,
    };
  });
}

function slotsOf(
  { topology }: AdminApiOptions,
  listeners: readonly ListenerConfig[],
  { connections }: References,
  reports: Reports,
): SlotReading[] {
  const slots = new Map<string, SlotReading>();
  for (const listener of listeners) {
    const [pump] = pumpIdsOf(listener, topology);
    const { retainedWalBytes = null, maxRetainedWalBytes = null } = reports.get(pump)?.status ?? {};
    if (retainedWalBytes === null || slots.has(pump)) continue;
    const connection = connections.get(listener.connectionId)?.name ?? '';
    const labels = { pump, connection, listener: isDirect(listener, topology) ? listener.name : '' };
    slots.set(pump, { labels, retainedBytes: retainedWalBytes, limitBytes: maxRetainedWalBytes });
  }
  return [...slots.values()];
}

async function readTopics(
  options: AdminApiOptions,
  listeners: readonly ListenerConfig[],
  references: References,
): Promise<TopicReading[]> {
  if (options.topology === 'standalone') return [];
  const topics = [DEFAULT_ROW, ...references.topics.values()];
  const staffing = await readStaffing(options, topics, listeners);
  return topics.map(({ name }, at) => ({ topic: name, ...staffing[at] }));
}

/** Reads what the metrics show of every listener, slot and topic, in a few queries however many there are. */
export function installReaderOf(settings: AdminApiSettings): () => Promise<InstallReading> {
  const options = optionsOf(settings);
  const { admin } = options.store;
  // One query at a time, which leaves the store's other connections to requests and leases.
  return async () => {
    await options.apps.refresh();
    const listeners = await admin.listeners(ALL);
    const references = referencesOf({ connections: await admin.connections(ALL), topics: await admin.allTopics() });
    const reports = await admin.pumpReports(listeners.flatMap((listener) => pumpIdsOf(listener, options.topology)));
    return {
      listeners: await readListeners(options, listeners, references, reports),
      slots: slotsOf(options, listeners, references, reports),
      topics: await readTopics(options, listeners, references),
    };
  };
}
