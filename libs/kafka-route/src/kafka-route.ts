import {
  kafkaTopicOf,
  type Cursor,
  type Destination,
  type Layout,
  type ListenerConfig,
  type Position,
  type Source,
  type WorkerTopic,
} from '@millrace/contracts';
import type { KafkaClient, TopicPartition } from '@millrace/kafka';
import { findTime, type TimeFound } from './find-time';
import { KeyedWriter, type KeyedOptions } from './keyed-writer';
import type { Lane } from './lane';
import { LaneReader, type LaneCursor } from './lane-reader';
import { LaneWriter } from './lane-writer';

export type { Lane, TimeFound };

export interface KafkaRouteOptions {
  readonly kafka: KafkaClient;
  readonly namespace: string;
  readonly storeId: string;
  readonly defaultTopicPartitions: number;
}

const RETENTION_REREAD_MS = 60_000;
/** For listeners that start together. Short, since anyone may delete a topic. */
const TOPIC_RECHECK_MS = 1_000;

/** Millrace's own topics, as sources and destinations for pumps. */
export class KafkaRoute {
  private readonly retentions = new Map<string, { ms: number | null; readAt: number }>();
  private readonly justEnsured = new Set<string>();

  constructor(private readonly options: KafkaRouteOptions) {}

  /** A database's whole log, on a topic of its own. */
  async changeLane(captureId: string): Promise<Lane> {
    const topic = this.changeTopic(captureId);
    await this.ensureTopic(topic, 1);
    return { topic, partition: 0, key: captureId };
  }

  publishKey(topic: string, key: string, signal: AbortSignal): Promise<void> {
    return this.options.kafka.publishKey(topic, key, signal);
  }

  /** Sets a change topic's retention, and gives it. A broker that lets us set none must not stop a user who asked for none. */
  keepChanges({ topic }: Lane, hours: number | undefined): Promise<number | null> {
    const setting = this.options.kafka.setRetention(topic, hours);
    return hours === undefined ? setting.catch(() => null) : setting;
  }

  async workerRetentionMs(topic: WorkerTopic): Promise<number | null> {
    const name = this.nameOf(topic);
    const known = this.retentions.get(name);
    if (known && performance.now() - known.readAt < RETENTION_REREAD_MS) return known.ms;
    const ms = await this.options.kafka.retentionMs(name);
    this.retentions.set(name, { ms, readAt: performance.now() });
    return ms;
  }

  /** Makes the topic if it is missing, and gives its name and its number of partitions. */
  async workerTopic(topic: WorkerTopic): Promise<{ name: string; partitions: number }> {
    const { defaultTopicPartitions } = this.options;
    const found = { name: this.nameOf(topic), partitions: topic.partitions ?? defaultTopicPartitions };
    await this.ensureTopic(found.name, found.partitions);
    return found;
  }

  async workerLanes({ id, generation }: ListenerConfig, layout: Layout): Promise<Lane[]> {
    const { name } = await this.workerTopic(layout.topic);
    return layout.lanes.map(({ partition }) => ({
      topic: name,
      partition,
      key: `${id}.${generation}.${layout.number}`,
    }));
  }

  /** Those that this install has made in Kafka. */
  async userDefinedTopics(): Promise<WorkerTopic[]> {
    return (await this.options.kafka.listTopics()).flatMap((name) => {
      const [id, partitions] = name.split('.').slice(-2);
      const topic = { id, partitions: Number(partitions) };
      return this.nameOf(topic) === name ? [topic] : [];
    });
  }

  removeWorkerTopic(topic: WorkerTopic): Promise<void> {
    return this.deleteTopic(this.nameOf(topic));
  }

  removeChangeLane(captureId: string): Promise<void> {
    return this.deleteTopic(this.changeTopic(captureId));
  }

  head(lane: TopicPartition): Promise<number> {
    return this.options.kafka.head(lane);
  }

  /** Where a database's change topic has the transactions that committed from a time on. */
  findTime(captureId: string, micros: number): Promise<TimeFound> {
    return findTime(this.options.kafka, { topic: this.changeTopic(captureId), partition: 0, key: captureId }, micros);
  }

  async openWriter(
    lane: Lane,
    token: number,
    written: Position,
    signal: AbortSignal,
    onIdleFailure?: (error: unknown) => void,
  ): Promise<Destination> {
    const writer = new LaneWriter(this.options.kafka, lane, token, written, signal);
    await writer.fence(onIdleFailure);
    return writer;
  }

  async openKeyedWriter(
    lanes: readonly Lane[],
    token: number,
    sent: readonly Position[],
    signal: AbortSignal,
    options: KeyedOptions,
    onIdleFailure?: (error: unknown) => void,
  ): Promise<Destination> {
    const writers = lanes.map((lane, index) => new LaneWriter(this.options.kafka, lane, token, sent[index], signal));
    await Promise.all(writers.map((writer) => writer.fence(onIdleFailure)));
    return new KeyedWriter(writers, options);
  }

  /** Without a cursor it reads the lane whole from its `start`, or if none is given, what comes from now on. */
  async openReader(
    lane: Lane,
    cursor: Cursor,
    signal: AbortSignal,
    start?: { offset: number; position: Position },
  ): Promise<Source> {
    const from = (cursor as LaneCursor | null) ?? {
      token: 0,
      ...(start ?? { offset: await this.head(lane), position: null, writtenAtMs: Date.now() }),
    };
    return new LaneReader(this.options.kafka, lane, from, signal);
  }

  private async ensureTopic(topic: string, partitions: number): Promise<void> {
    if (this.justEnsured.has(topic)) return;
    await this.options.kafka.ensureTopic(topic, partitions);
    if (this.justEnsured.has(topic)) return;
    this.justEnsured.add(topic);
    setTimeout(() => this.justEnsured.delete(topic), TOPIC_RECHECK_MS).unref();
  }

  private deleteTopic(topic: string): Promise<void> {
    this.justEnsured.delete(topic);
    return this.options.kafka.deleteTopic(topic);
  }

  private nameOf(topic: WorkerTopic): string {
    return kafkaTopicOf(this.options.namespace, this.options.storeId, topic);
  }

  private changeTopic(captureId: string): string {
    return `${this.options.namespace}.changes.${captureId}`;
  }
}
