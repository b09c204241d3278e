import type { TopicStatus } from '@millrace/api-client';
import {
  DEFAULT_TOPIC,
  isAppTopic,
  kafkaTopicOf,
  type ListenerConfig,
  type TopicConfig,
  type WorkerTopic,
} from '@millrace/contracts';
import { describeListener, isDirect, pumpIdsOf, topicsInUse, workerTopicOf } from '@millrace/planner';
import type { AdminApiOptions } from '../options';
import { liveThreads } from './workers';

const workerTopicFor = (topic: TopicConfig): WorkerTopic =>
  workerTopicOf(topic.id === DEFAULT_TOPIC ? undefined : topic);

const usesWorkers = ({ layout }: ListenerConfig): boolean => !layout || !isAppTopic(layout.topic.id);

/** How each of the topics is served. `listeners` must include all that are assigned to them. */
export async function readStaffing(
  options: AdminApiOptions,
  topics: readonly TopicConfig[],
  listeners: readonly ListenerConfig[],
): Promise<Pick<TopicStatus, 'partitions' | 'threads' | 'starved'>[]> {
  const assigned = listeners.filter(usesWorkers).map((each) => ({ ...each, topicId: each.topicId ?? DEFAULT_TOPIC }));
  const inUse = new Set(topicsInUse({ topics, listeners: assigned }, options.topology).map(({ id }) => id));
  const live = await liveThreads(options);
  return topics.map(workerTopicFor).map(({ id, partitions }) => {
    const threads = live && live.filter(({ topicId }) => topicId === id).length;
    const starved = threads === null ? null : threads === 0 && inUse.has(id);
    return { partitions: partitions ?? options.defaultTopicPartitions, threads, starved };
  });
}

export async function readTopicStatus(
  options: AdminApiOptions,
  topics: readonly TopicConfig[],
): Promise<TopicStatus[]> {
  const { store, topology, namespace } = options;
  const found = await store.admin.listenersOn(topics.map(({ id }) => (id === DEFAULT_TOPIC ? null : id)));
  const listeners = found.filter(usesWorkers);
  const [staffing, reports] = await Promise.all([
    readStaffing(options, topics, listeners),
    store.admin.pumpReports(listeners.flatMap((listener) => pumpIdsOf(listener, topology))),
  ]);

  return topics.map((topic, at) => {
    const { partitions, threads, starved } = staffing[at];
    const assigned = listeners.filter(({ topicId }) => (topicId ?? DEFAULT_TOPIC) === topic.id);
    const onKafka = assigned.filter((listener) => !isDirect(listener, topology));
    const behind = onKafka
      .map((listener) => describeListener(listener, topology, reports))
      .filter(({ pendingChanges }) => pendingChanges > 0);
    return {
      partitions,
      kafkaTopic: kafkaTopicOf(namespace, store.runtime.storeId, workerTopicFor(topic)),
      threads,
      // A direct listener counts only where it names a topic, which it then keeps from being deleted.
      listeners: (topic.id === DEFAULT_TOPIC ? onKafka : assigned).map(({ name }) => name),
      lag: {
        changes: behind.reduce((sum, { pendingChanges }) => sum + pendingChanges, 0),
        ms: Math.max(0, ...behind.map(({ lagMs }) => lagMs ?? 0)),
      },
      starved,
    };
  });
}
