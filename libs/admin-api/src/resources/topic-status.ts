import type { TopicStatus } from '@millrace/api-client';
import { DEFAULT_TOPIC, isAppTopic, kafkaTopicOf, type TopicConfig } from '@millrace/contracts';
import { describeListener, isDirect, pumpIdsOf, topicsInUse, workerTopicOf } from '@millrace/planner';
import type { AdminApiOptions } from '../options';
import { liveThreads } from './workers';

/** The schemas of a topic's read-only fields. */
export const TOPIC_STATUS: Record<keyof TopicStatus, object> = {
  partitions: { type: 'integer' },
  kafkaTopic: { type: 'string', description: 'Its name in Kafka, which a rename keeps and a resize changes.' },
  threads: { type: ['integer', 'null'], description: 'How many serve it. Null while Redis is down.' },
  listeners: { type: 'array', items: { type: 'string' }, description: 'The names of those assigned to it.' },
  lag: {
    type: 'object',
    properties: {
      changes: { type: 'integer', description: 'Those that wait in it.' },
      ms: { type: 'number', description: 'The greatest lagMs of its listeners that have changes waiting.' },
    },
  },
  starved: {
    type: ['boolean', 'null'],
    description: 'It is in use, and no thread serves it. Null while Redis is down.',
  },
};

export async function readTopicStatus(
  options: AdminApiOptions,
  topics: readonly TopicConfig[],
): Promise<TopicStatus[]> {
  const { store, topology, namespace, defaultTopicPartitions } = options;
  const [found, threads] = await Promise.all([
    store.admin.listenersOn(topics.map(({ id }) => (id === DEFAULT_TOPIC ? null : id))),
    liveThreads(options),
  ]);
  const assigned = found.filter(({ layout }) => !layout || !isAppTopic(layout.topic.id));
  // A direct listener counts only where it names a topic, which it then keeps from being deleted.
  const listeners = assigned
    .filter((listener) => listener.topicId !== null || !isDirect(listener, topology))
    .map((listener) => ({ ...listener, topicId: listener.topicId ?? DEFAULT_TOPIC }));
  const inUse = new Set(topicsInUse({ topics, listeners }, topology).map(({ id }) => id));
  const reports = await store.admin.pumpReports(assigned.flatMap((listener) => pumpIdsOf(listener, topology)));

  return topics.map((topic) => {
    const { id, partitions } = workerTopicOf(topic.id === DEFAULT_TOPIC ? undefined : topic);
    const serving = threads && threads.filter(({ topicId }) => topicId === id).length;
    const behind = assigned
      .filter((listener) => (listener.topicId ?? DEFAULT_TOPIC) === id && !isDirect(listener, topology))
      .map((listener) => describeListener(listener, topology, reports))
      .filter(({ pendingChanges }) => pendingChanges > 0);
    return {
      partitions: partitions ?? defaultTopicPartitions,
      kafkaTopic: kafkaTopicOf(namespace, store.runtime.storeId, { id, partitions }),
      threads: serving,
      listeners: listeners.filter(({ topicId }) => topicId === id).map(({ name }) => name),
      lag: {
        changes: behind.reduce((sum, { pendingChanges }) => sum + pendingChanges, 0),
        ms: Math.max(0, ...behind.map(({ lagMs }) => lagMs ?? 0)),
      },
      starved: serving === null ? null : serving === 0 && inUse.has(id),
    };
  });
}
