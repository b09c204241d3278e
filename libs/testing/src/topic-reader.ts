import { randomUUID } from 'node:crypto';
import { createRequire } from 'node:module';
import type Kafkajs from 'kafkajs';
import type { Admin, Consumer, Kafka } from 'kafkajs';
import { waitFor } from './wait-for';

export interface ReadRecord {
  readonly topic: string;
  readonly partition: number;
  readonly key: Buffer | null;
  readonly value: Buffer | null;
  readonly headers: Record<string, string | null>;
}

/** Most tests need no Kafka, so it is loaded late; and jest allows no `import()` in a concurrent case. */
function clientOf(brokers: readonly string[]): Kafka {
  const kafkajs = createRequire(import.meta.url)('kafkajs') as typeof Kafkajs;
  return new kafkajs.Kafka({ brokers: [...brokers], logLevel: kafkajs.logLevel.NOTHING });
}

export async function withKafkaAdmin<T>(brokers: readonly string[], use: (admin: Admin) => Promise<T>): Promise<T> {
  const admin = clientOf(brokers).admin();
  await admin.connect();
  return use(admin).finally(() => admin.disconnect());
}

/** A new topic is listed before all its partitions have a leader that answers. */
export function offsetsOf(admin: Admin, topic: string): ReturnType<Admin['fetchTopicOffsets']> {
  return waitFor(`the partitions of ${topic} to have leaders`, () => admin.fetchTopicOffsets(topic));
}

/** Each with its number of partitions. Resolves once they can be used. */
export function createTopics(
  brokers: readonly string[],
  topics: Readonly<Record<string, number>>,
  config: Readonly<Record<string, string>> = {},
): Promise<void> {
  const configEntries = Object.entries(config).map(([name, value]) => ({ name, value }));
  const wanted = Object.entries(topics).map(([topic, numPartitions]) => ({ topic, numPartitions, configEntries }));
  return withKafkaAdmin(brokers, async (admin) => {
    await admin.createTopics({ topics: wanted, waitForLeaders: false });
    for (const { topic } of wanted) await offsetsOf(admin, topic);
  });
}

/** Reads topics from their start as another program would: with an ordinary consumer. */
async function followTopics(
  brokers: readonly string[],
  topics: readonly string[],
  onRecord: (record: ReadRecord) => void,
): Promise<Consumer> {
  const consumer = clientOf(brokers).consumer({ groupId: randomUUID(), maxWaitTimeInMs: 200 });
  await consumer.subscribe({ topics: [...topics], fromBeginning: true });
  await consumer.run({
    autoCommit: false,
    eachBatch: ({ batch: { topic, partition, messages } }) => {
      for (const { key, value, headers = {} } of messages) {
        const texts = Object.entries(headers).map(([name, text]) => [name, text?.toString() ?? null] as const);
        onRecord({ topic, partition, key, value, headers: Object.fromEntries(texts) });
      }
      return Promise.resolve();
    },
  });
  return consumer;
}

/** All that the topics whose names start with `prefix` hold now, by topic and partition. */
export async function readTopics(brokers: readonly string[], prefix: string): Promise<ReadRecord[]> {
  const [topics, count] = await withKafkaAdmin(brokers, async (admin) => {
    const names = (await admin.listTopics()).filter((name) => name.startsWith(prefix));
    let total = 0;
    for (const name of names) for (const { high } of await offsetsOf(admin, name)) total += Number(high);
    return [names, total] as const;
  });
  if (count === 0) return [];
  const records: ReadRecord[] = [];
  const consumer = await followTopics(brokers, topics, (record) => records.push(record));
  await waitFor(`${count} records of ${prefix}`, () => records.length >= count).finally(() => consumer.disconnect());
  return records.sort((a, b) => a.topic.localeCompare(b.topic, 'en') || a.partition - b.partition);
}
