import type { Admin } from 'kafkajs';
import type { KafkaSettings } from './kafka-config';
import { kafkajs } from './mended-kafkajs';

const DEFAULT_REPLICAS = 3;

export const msOfHours = (hours: number): number => Math.round(hours * 3_600_000);

/** Kafka's own default. */
export const DEFAULT_MAX_BYTES = 1024 * 1024 + 12;

/** Topics that survive the loss of a broker, whatever its defaults. Another may make them first. */
export async function createDurableTopics(
  admin: Admin,
  topics: readonly { readonly topic: string; readonly numPartitions?: number }[],
  { replicas, config }: { replicas?: number; config?: Record<string, string | number> } = {},
): Promise<void> {
  const replicationFactor = replicas ?? Math.min(DEFAULT_REPLICAS, (await admin.describeCluster()).brokers.length);
  const durable = { 'min.insync.replicas': replicationFactor >= 3 ? 2 : 1, 'unclean.leader.election.enable': false };
  const configEntries = Object.entries({ ...durable, ...config }).map(([name, value]) => ({
    name,
    value: String(value),
  }));
  await admin.createTopics({
    waitForLeaders: false,
    timeout: 25_000,
    topics: topics.map((topic) => ({ ...topic, replicationFactor, configEntries })),
  });
}

/** One of Millrace's own, from which deletion is by age alone. */
export async function createTopic(
  admin: Admin,
  topic: string,
  partitions: number,
  settings: KafkaSettings,
): Promise<void> {
  if ((await admin.listTopics()).includes(topic)) {
    const { topics } = await admin.fetchTopicMetadata({ topics: [topic] });
    if (topics[0].partitions.length < partitions) {
      await admin.createPartitions({ topicPartitions: [{ topic, count: partitions }] });
    }
    return;
  }
  const config = {
    'cleanup.policy': 'delete',
    'retention.ms': msOfHours(settings.retentionHours),
    'retention.bytes': -1,
    'compression.type': 'producer',
    'max.message.bytes': DEFAULT_MAX_BYTES,
  };
  await createDurableTopics(admin, [{ topic, numPartitions: partitions }], {
    replicas: settings.replicationFactor,
    config,
  });
}

const RETENTION = 'retention.ms';
const TOPIC = kafkajs.ConfigResourceTypes.TOPIC;

/** Sets it if `wantedMs` is given. Null if the topic keeps its records for ever. */
export async function topicRetentionMs(admin: Admin, name: string, wantedMs?: number): Promise<number | null> {
  const { resources } = await admin.describeConfigs({ includeSynonyms: false, resources: [{ type: TOPIC, name }] });
  const entries = resources[0].configEntries;
  const presentMs = Number(entries.find(({ configName }) => configName === RETENTION)?.configValue);
  if (wantedMs === undefined || wantedMs === presentMs) return presentMs > 0 ? presentMs : null;

  // Whatever this request leaves out goes back to the broker's default.
  const kept = entries
    .filter(
      ({ configName, configSource }) => configName !== RETENTION && configSource === kafkajs.ConfigSource.TOPIC_CONFIG,
    )
    .map(({ configName, configValue }) => ({ name: configName, value: configValue }));
  const configEntries = [...kept, { name: RETENTION, value: String(wantedMs) }];
  await admin.alterConfigs({ validateOnly: false, resources: [{ type: TOPIC, name, configEntries }] });
  return wantedMs;
}
