import { createRequire } from 'node:module';
import { ByteWriter } from '@millrace/values';
import type { Broker, Cluster } from 'kafkajs';
import type { TopicPartition } from './broker-link';
// Its mends must come before any other part of kafkajs is loaded.
import './mended-kafkajs';

export interface PartitionBatch extends TopicPartition {
  /** Of a finished `RecordBatch`. */
  readonly bytes: Buffer;
}

interface Answer {
  readonly topics: readonly { topicName: string; partitions: readonly { partition: number; errorCode: number }[] }[];
}

interface Protocol {
  readonly request: object;
  /** `parse` throws the first partition's error. */
  readonly response: { parse(answer: Answer): unknown };
}

/** What kafkajs's `Broker` has beyond its declared type. */
interface BrokerInternals {
  lookupRequest(apiKey: number, versions: unknown): (options: object) => Protocol;
  readonly connectionPool: { send(protocol: Protocol): Promise<unknown> };
}

const PRODUCE = 0;
const VERSIONS: unknown = createRequire(import.meta.url)('kafkajs/src/protocol/requests/produce');
const [NULL_TEXT, ALL_REPLICAS] = [0xffff, 0xffff];
const REPLICATION_DEADLINE_MS = 25_000;

function groupBy<Item>(items: readonly Item[], nameOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const name = nameOf(item);
    if (!groups.get(name)?.push(item)) groups.set(name, [item]);
  }
  return groups;
}

/** Versions 3 to 7, the newest that kafkajs knows, share it. */
function bodyOf(batches: readonly PartitionBatch[]): Buffer {
  const out = new ByteWriter(
    batches.reduce((size, { topic, bytes }) => size + 3 * topic.length + bytes.length + 16, 16),
  );
  const byTopic = groupBy(batches, ({ topic }) => topic);
  out.uint16(NULL_TEXT);
  out.uint16(ALL_REPLICAS);
  out.uint32(REPLICATION_DEADLINE_MS);
  out.uint32(byTopic.size);
  for (const [topic, ofTopic] of byTopic) {
    out.uint16(topic.length);
    out.text(topic);
    out.uint32(ofTopic.length);
    for (const { partition, bytes } of ofTopic) {
      out.uint32(partition);
      out.uint32(bytes.length);
      out.bytes(bytes);
    }
  }
  return out.finish();
}

/** Takes out of `unsent` those that the broker has taken. */
export async function produceAt(
  leader: Broker,
  batches: readonly PartitionBatch[],
  unsent: Set<PartitionBatch>,
): Promise<void> {
  const broker = leader as unknown as BrokerInternals;
  const { request, response } = broker.lookupRequest(PRODUCE, VERSIONS)({ acks: -1, topicData: [] });
  const body = bodyOf(batches);
  const parse = (answer: Answer): unknown => {
    const taken = new Set(
      answer.topics.flatMap(({ topicName, partitions }) =>
        partitions.flatMap(({ partition, errorCode }) => (errorCode === 0 ? `${partition}/${topicName}` : [])),
      ),
    );
    for (const batch of batches) if (taken.has(`${batch.partition}/${batch.topic}`)) unsent.delete(batch);
    return response.parse(answer);
  };
  // It takes any object with these two for one of its encoders.
  const encode = (): object => ({ buf: body, buffer: body });
  await broker.connectionPool.send({ request: { ...request, encode }, response: { ...response, parse } });
  if (batches.some((batch) => unsent.has(batch))) throw new Error('the broker did not answer for every partition');
}

/**
 * Sends at most one batch for each partition, in one request to each leader. A batch leaves the set once every in-sync
 * replica has it, so that another try after a failure repeats none.
 */
export async function produceBatches(cluster: Cluster, unsent: Set<PartitionBatch>): Promise<void> {
  const batches = [...unsent];
  await cluster.addMultipleTargetTopics(batches.map(({ topic }) => topic));
  const leaderOf = ({ topic, partition }: TopicPartition): string =>
    Object.keys(cluster.findLeaderForPartitions(topic, [partition]))[0] ?? '';
  let byLeader = groupBy(batches, leaderOf);
  if (byLeader.has('')) {
    await cluster.refreshMetadata();
    byLeader = groupBy(batches, leaderOf);
  }
  const [unknown] = byLeader.get('') ?? [];
  if (unknown) throw new Error(`topic ${unknown.topic} has no partition ${unknown.partition}`);
  const requests = [...byLeader].map(async ([nodeId, share]) =>
    produceAt(await cluster.findBroker({ nodeId }), share, unsent),
  );
  // None may still be in flight when the next try begins.
  await Promise.allSettled(requests);
  await Promise.all(requests);
}
