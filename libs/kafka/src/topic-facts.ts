import type { Admin } from 'kafkajs';
import { brokerErrorOf } from './kafka-errors';
import { kafkajs } from './mended-kafkajs';
import { DEFAULT_MAX_BYTES } from './topic-admin';

/** What a producer must know of a topic that is not Millrace's own. */
export interface TopicFacts {
  readonly partitions: number;
  readonly maxBatchBytes: number;
  /** It then takes no record without a key. */
  readonly isCompacted: boolean;
}

const [MAX_BYTES, CLEANUP] = ['max.message.bytes', 'cleanup.policy'];

/** A user who may only write a topic is taken to have one with Kafka's defaults. */
async function settingsOf(admin: Admin, topics: readonly string[]): Promise<Map<string, string>> {
  const type = kafkajs.ConfigResourceTypes.TOPIC;
  const asked = topics.map((name) => ({ type, name, configNames: [MAX_BYTES, CLEANUP] }));
  try {
    const { resources } = await admin.describeConfigs({ includeSynonyms: false, resources: asked });
    return new Map(
      resources.flatMap(({ resourceName, configEntries }) =>
        configEntries.map(({ configName, configValue }) => [`${resourceName} ${configName}`, configValue]),
      ),
    );
  } catch (error) {
    if (brokerErrorOf(error) === 'TOPIC_AUTHORIZATION_FAILED') return new Map();
    throw error;
  }
}

/** Of topics that exist. */
export async function factsOfTopics(admin: Admin, topics: readonly string[]): Promise<Map<string, TopicFacts>> {
  if (topics.length === 0) return new Map();
  const metadata = await admin.fetchTopicMetadata({ topics: [...topics] });
  const settings = await settingsOf(admin, topics);
  return new Map(
    metadata.topics.map(({ name, partitions }) => [
      name,
      {
        partitions: partitions.length,
        maxBatchBytes: Number(settings.get(`${name} ${MAX_BYTES}`) ?? DEFAULT_MAX_BYTES),
        isCompacted: settings.get(`${name} ${CLEANUP}`)?.includes('compact') ?? false,
      },
    ]),
  );
}
