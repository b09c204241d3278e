import type { Catalog } from '@millrace/config-store';
import {
  DEFAULT_HEARTBEAT_INTERVAL_MS,
  isObject,
  type JsonObject,
  type ListenerConfig,
  takeKey,
} from '@millrace/contracts';
import type { AdminApiOptions } from '../options';
import { HeartbeatBody } from './bodies';
import { readEnvelope } from './envelope';
import type { Faults } from './faults';
import { findConnection } from './references';

/** As MongoDB's Kafka connector has them. */
const DOTTED = { intervalMs: 'interval.ms', topicName: 'topic.name' };
const TOPIC_NAME = /^(?!\.\.?$)[\w.-]{1,249}$/;
const KAFKAS_OWN = ['__consumer_offsets', '__transaction_state'];

/** Moves `heartbeat.interval.ms` and `heartbeat.topic.name` from a listener's body, or its `topic`, into `heartbeat`. */
export function gatherHeartbeat(given: JsonObject): JsonObject {
  const found: Record<string, JsonObject[string]> = {};
  const without = (object: JsonObject, prefixes: readonly string[]): JsonObject => {
    let rest = object;
    for (const [field, dotted] of Object.entries(DOTTED)) {
      for (const prefix of prefixes) {
        const [value, others] = takeKey(rest, prefix + dotted);
        if (value !== undefined) found[field] = value;
        rest = others;
      }
    }
    return rest;
  };
  const { topic, heartbeat, ...body } = without(given, ['heartbeat.']);
  const ownTopic = isObject(topic) ? without(topic, ['heartbeat.']) : topic;
  const own = heartbeat ?? {};
  return {
    ...body,
    topic: ownTopic,
    heartbeat: isObject(own) ? { ...without(own, ['', 'heartbeat.']), ...found } : own,
  };
}

export function readHeartbeat(
  given: JsonObject,
  catalog: Catalog,
  { topology, namespace }: AdminApiOptions,
  faults: Faults,
): Pick<ListenerConfig, 'heartbeatIntervalMs' | 'heartbeatTopic'> {
  const { intervalMs, topicName, connection } = readEnvelope(HeartbeatBody, given, faults, { path: 'heartbeat' });
  const heartbeatIntervalMs = intervalMs ?? DEFAULT_HEARTBEAT_INTERVAL_MS;
  const [namePath, connectionPath] = ['heartbeat.topicName', 'heartbeat.connection'];
  if (topicName === undefined) {
    if (connection !== undefined) faults.add(connectionPath, `is for ${namePath}`, 'Give that too, or leave it out.');
    return { heartbeatIntervalMs, heartbeatTopic: null };
  }
  if (!TOPIC_NAME.test(topicName))
    faults.add(
      namePath,
      'is no name of a Kafka topic',
      'Use at most 249 letters, digits, dots, hyphens and underscores.',
    );
  else if (topicName.startsWith(`${namespace}.`) || KAFKAS_OWN.includes(topicName))
    faults.add(
      namePath,
      "is kept for Millrace's or Kafka's own topics",
      'Choose another, such as __mongodb_heartbeats.',
    );
  if (connection === undefined && topology === 'standalone')
    faults.add(
      connectionPath,
      `is required with ${namePath}, because standalone has no brokers of its own`,
      'Name a kafka connection, or leave out the topic: heartbeats are saved without one.',
    );
  const id =
    connection === undefined ? undefined : findConnection(catalog, 'kafka', connection, connectionPath, faults)?.id;
  return {
    heartbeatIntervalMs,
    heartbeatTopic: { name: topicName, connection: id && connection ? { id, name: connection } : null },
  };
}
