import type { Socket } from 'node:net';
import type { Admin, Broker, Cluster, Kafka, KafkaConfig, KafkaMessage } from 'kafkajs';
import { READ_UNCOMMITTED } from './isolation-levels';
import { openSocket } from './kafka-config';
import { kafkaError, type KafkaAdvice } from './kafka-errors';
import { kafkajs } from './mended-kafkajs';
import { produceAt } from './produce-batches';
import { plainBatchOf } from './record-batch';

export interface TopicPartition {
  readonly topic: string;
  readonly partition: number;
}

export interface KafkaRecord {
  readonly offset: number;
  readonly key: string;
  readonly value: Buffer;
  readonly writtenAtMs: number;
}

interface FetchResponse {
  responses: { partitions: { messages: KafkaMessage[] }[] }[];
}

const DEADLINE_MS = 30_000;
const FETCH_WAIT_MS = 5_000;
const FETCH_BYTES = 1024 * 1024;

/**
 * Connections for one request at a time, sent straight to a partition's leader. No consumer group is involved, so
 * nothing joins, rebalances or resets an offset. It never retries: after a failure it is destroyed.
 */
export class BrokerLink {
  hasConnected = false;
  private readonly sockets = new Set<Socket>();
  private readonly kafka: Kafka;
  private readonly cluster: Cluster;
  private readonly leaders = new Map<string, Broker>();
  private interrupt: ((error: Error) => void) | undefined;
  private destroyed = false;

  constructor(
    config: KafkaConfig,
    /** The broker that it asks for the others. */ readonly seed: string,
    private readonly advice?: KafkaAdvice,
  ) {
    this.kafka = new kafkajs.Kafka({
      ...config,
      brokers: [seed],
      retry: { retries: 0 },
      // Its check wakes ten times a second on every connection; `within` sets the deadline instead.
      enforceRequestTimeout: false,
      socketFactory: (address) => {
        if (this.destroyed) throw new Error('the connection was closed');
        const socket = openSocket(address).once('connect', () => (this.hasConnected = true));
        this.sockets.add(socket.once('close', () => this.sockets.delete(socket)));
        return socket;
      },
    });
    this.cluster = clusterOf(this.kafka);
  }

  get isUsable(): boolean {
    return !this.destroyed && this.sockets.size > 0;
  }

  produce(to: TopicPartition, key: string, values: (Buffer | null)[]): Promise<void> {
    return this.within(async () => {
      const leader = await this.leaderOf(to);
      const batch = plainBatchOf(key, values);
      const sent = [{ topic: to.topic, partition: to.partition, bytes: await batch.finish('none') }];
      await produceAt(leader, sent, new Set(sent));
      batch.release();
    });
  }

  /** Waits a few seconds for records at or past the offset, and may give none. */
  fetch(from: TopicPartition, offset: number): Promise<KafkaRecord[]> {
    return this.within(async () => {
      const partitions = [{ partition: from.partition, fetchOffset: String(offset), maxBytes: FETCH_BYTES }];
      const leader = await this.leaderOf(from);
      const { responses } = (await leader.fetch({
        isolationLevel: READ_UNCOMMITTED,
        maxWaitTime: FETCH_WAIT_MS,
        topics: [{ topic: from.topic, partitions }],
      })) as FetchResponse;
      return (responses[0]?.partitions[0]?.messages ?? [])
        .map((message) => ({
          offset: Number(message.offset),
          key: message.key?.toString() ?? '',
          value: message.value ?? Buffer.alloc(0),
          writtenAtMs: Number(message.timestamp),
        }))
        .filter((record) => record.offset >= offset);
    });
  }

  offsetAt(end: 'start' | 'head', of: TopicPartition): Promise<number> {
    return this.within(async () => {
      await this.leaderOf(of);
      const query = { topic: of.topic, partitions: [{ partition: of.partition }], fromBeginning: end === 'start' };
      const [{ partitions }] = await this.cluster.fetchTopicsOffset([query]);
      return Number(partitions[0].offset);
    });
  }

  /** Any other request, under the same deadline. A failure destroys the link. */
  request<T>(work: (cluster: Cluster) => Promise<T>): Promise<T> {
    return this.within(async () => {
      await this.cluster.connect();
      return work(this.cluster);
    });
  }

  administer<T>(work: (admin: Admin) => Promise<T>): Promise<T> {
    return this.within(async () => {
      const admin = this.kafka.admin({ retry: { retries: 0 } });
      await admin.connect();
      const result = await work(admin);
      await admin.disconnect();
      return result;
    });
  }

  destroy(reason = 'the connection was closed'): void {
    this.destroyed = true;
    this.interrupt?.(new Error(reason));
    for (const socket of this.sockets) socket.destroy();
  }

  private async leaderOf({ topic, partition }: TopicPartition): Promise<Broker> {
    const name = `${partition}/${topic}`;
    let leader = this.leaders.get(name);
    if (!leader?.isConnected()) {
      await this.cluster.connect();
      await this.cluster.addTargetTopic(topic);
      const [nodeId] = Object.keys(this.cluster.findLeaderForPartitions(topic, [partition]));
      if (nodeId === undefined) throw new Error(`topic ${topic} has no partition ${partition}`);
      this.leaders.set(name, (leader = await this.cluster.findBroker({ nodeId })));
    }
    return leader;
  }

  private async within<T>(request: () => Promise<T>): Promise<T> {
    const deadline = setTimeout(() => this.destroy(`no answer came within ${DEADLINE_MS / 1000} s`), DEADLINE_MS);
    try {
      return await new Promise<T>((resolve, reject) => {
        this.interrupt = reject;
        request().then(resolve, reject);
      });
    } catch (error) {
      this.destroy();
      throw kafkaError(error, this.advice);
    } finally {
      clearTimeout(deadline);
      this.interrupt = undefined;
    }
  }
}

/** kafkajs hands its `Cluster` to partition assigners alone. The consumer made for that is never connected. */
function clusterOf(kafka: Kafka): Cluster {
  const clusters: Cluster[] = [];
  kafka.consumer({
    groupId: 'unused',
    allowAutoTopicCreation: false,
    readUncommitted: true,
    retry: { retries: 0 },
    partitionAssigners: [
      (context) => {
        clusters.push(context.cluster);
        return kafkajs.PartitionAssigners.roundRobin(context);
      },
    ],
  });
  return clusters[0];
}
