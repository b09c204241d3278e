import type { Feed, FeedBatch, FeedContext, FeedEvent, FeedTable } from '@millrace/connector-kit';
import type { ConnectionAttributes, Json } from '@millrace/contracts';
import { unreadable } from '@millrace/json-columns';
import { TopicReader, lossAt, type LogRecord } from '@millrace/kafka';
import { kafkaSettingsOf } from '../connection/settings';
import { AvroDecoder } from './avro-decoder';
import { ColumnDecoder } from './column-decoder';
import { DebeziumDecoder } from './debezium-decoder';
import { timeOf, type Decoder } from './decoder';
import { joinKeyChange, requireWholeInsert, unfinishedKeyChange, type Decoded } from './key-changes';
import { MessageParts, isUnreadable, keyBytesOf, valueBytesOf } from './message-parts';
import type { KafkaTopic } from './topic';

export type KafkaCursor = {
  /** Of the topic. One that was deleted and made again has another. */
  readonly id: string | null;
  /** The next to read, by partition. */
  readonly offsets: readonly number[];
  readonly format?: string;
  readonly memory?: Json;
};

const SAMPLED_RECORDS = 50;
const SAMPLED_PARTITIONS = 8;
const ID_LENGTH = 8;

const idOf = ({ partition, offset }: LogRecord, topicId: string | null): string =>
  `${partition}:${offset}${topicId ? `@${topicId.slice(0, ID_LENGTH)}` : ''}`;

/** All the partitions of one topic. */
export class KafkaFeed implements Feed<KafkaCursor> {
  private readonly reader: TopicReader;
  private readonly parts: MessageParts;
  private readonly decoder: Decoder;
  private readonly format: string;
  private partitionCount = 0;

  constructor(context: FeedContext<KafkaTopic, ConnectionAttributes>) {
    const { connection, topic, signal } = context;
    this.format = topic.messageFormat ?? 'json';
    this.reader = new TopicReader(kafkaSettingsOf(connection), topic.topicName, signal);
    this.parts = new MessageParts(topic, connection, signal);
    if (this.format === 'debezium')
      this.decoder = new DebeziumDecoder(context, this.parts, () => this.partitionCount === 1);
    else if (this.format === 'avro' && !topic.columns) this.decoder = new AvroDecoder(context, this.parts);
    else this.decoder = new ColumnDecoder(context, this.parts);
  }

  async describe(): Promise<FeedTable> {
    if (this.decoder.learnsColumns) {
      await this.eventsOf(await this.reader.sample(SAMPLED_RECORDS, SAMPLED_PARTITIONS), null);
      this.decoder.memory = null;
    } else {
      await this.reader.survey();
    }
    return this.decoder.describe();
  }

  head(lost?: KafkaCursor): Promise<KafkaCursor> {
    return this.cursorAt('end', lost);
  }

  earliest(lost?: KafkaCursor): Promise<KafkaCursor> {
    return this.cursorAt('start', lost);
  }

  async *read(from: KafkaCursor): AsyncGenerator<FeedBatch<KafkaCursor>> {
    const { format, decoder } = this;
    decoder.memory = (from.format === format && from.memory) || null;
    let held: readonly LogRecord[] = [];
    for await (const { id, offsets, records: arrived } of this.reader.read(from)) {
      this.partitionCount = offsets.length;
      const records = held.length > 0 ? [...held, ...arrived] : arrived;
      const waiting = this.joinsKeyChanges && arrived.length > 0 ? unfinishedKeyChange(records) : 0;
      held = records.slice(records.length - waiting);
      const events = await this.eventsOf(waiting > 0 ? records.slice(0, -waiting) : records, id);
      const memory = decoder.learnsColumns && { format, memory: decoder.memory };
      yield {
        events,
        cursor: { id, offsets: waiting > 0 ? [held[0].offset] : offsets, ...memory },
        subjectOf: this.subjectsOf(records, id),
      };
    }
  }

  reaches(cursor: KafkaCursor, head: KafkaCursor): boolean {
    return head.offsets.every((offset, partition) => (cursor.offsets.at(partition) ?? 0) >= offset);
  }

  async close(): Promise<void> {
    this.reader.close();
    await this.parts.close();
  }

  /** Across partitions, the old key's earlier changes could still be on their way. */
  private get joinsKeyChanges(): boolean {
    return this.format === 'debezium' && this.partitionCount === 1;
  }

  /** After a gap, the partitions that lost nothing go on from where they were. */
  private async cursorAt(end: 'start' | 'end', lost?: KafkaCursor): Promise<KafkaCursor> {
    const survey = await this.reader.survey();
    const offsets = survey.partitions.map((found, partition) => {
      const kept = lost?.id === survey.id ? (lost.offsets.at(partition) ?? 0) : undefined;
      return kept === undefined || lossAt(kept, partition, survey) ? found[end] : kept;
    });
    return { ...lost, id: survey.id, offsets };
  }

  /** Only a replay asks. */
  private subjectsOf(records: readonly LogRecord[], topicId: string | null): (event: FeedEvent) => string {
    let byId: Map<string, LogRecord> | undefined;
    return ({ id }) => {
      byId ??= new Map(records.map((record) => [idOf(record, topicId), record]));
      return this.parts.subjectOf(byId.get(id) as LogRecord);
    };
  }

  private async eventsOf(records: readonly LogRecord[], topicId: string | null): Promise<FeedEvent[]> {
    await this.parts.prepare(records);
    const events: FeedEvent[] = [];
    let previous: Decoded | undefined;
    for (const record of records) {
      const id = idOf(record, topicId);
      try {
        if (record.fault) throw unreadable(record.fault);
        const event = this.decoder.decode(record, id);
        if (!event) continue;
        const joined = previous && joinKeyChange(previous, [event, record]);
        if (joined) events.pop();
        else requireWholeInsert(event);
        events.push(joined ?? event);
        if (this.joinsKeyChanges) previous = [event, record];
      } catch (error) {
        if (!isUnreadable(error)) throw error;
        const raw = valueBytesOf(record) ?? keyBytesOf(record) ?? Buffer.alloc(0);
        const reason = `Offset ${record.offset} of partition ${record.partition}: ${error.message}`;
        events.push({ op: 'undecodable', id, reason, raw, atMs: timeOf(record.timestampMs) });
        previous = undefined;
      }
    }
    return events;
  }
}
