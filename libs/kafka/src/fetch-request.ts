import { ByteWriter } from '@millrace/values';
import type { Broker } from 'kafkajs';
import { createErrorFromCode, exchange, speaks, type Api } from './wire';
import { READ_COMMITTED } from './isolation-levels';

export interface PartitionOffset {
  readonly partition: number;
  readonly offset: number;
}

export interface AbortedTransaction {
  readonly producerId: bigint;
  readonly firstOffset: number;
}

export interface FetchedPartition {
  readonly partition: number;
  readonly error: (Error & { type: string }) | undefined;
  readonly aborted: readonly AbortedTransaction[];
  /** Record batches, of which the last may be cut short. */
  readonly log: Buffer;
}

export interface TopicStamp {
  /** Null on brokers before 2.8, which give topics none. */
  readonly id: string | null;
  readonly partitions: number;
}

/** The first version that carries zstd. */
const FETCH: Api = { apiName: 'Fetch', apiKey: 1, apiVersion: 10 };
/** The first version with a topic's id. */
const METADATA: Api = { apiName: 'Metadata', apiKey: 3, apiVersion: 10 };
const MINUS_ONE = 0xffffffff;
const FETCH_BYTES = 4 * 1024 * 1024;
const PARTITION_BYTES = 1024 * 1024;
const ID_BYTES = 16;

function fetchBody(topic: string, from: readonly PartitionOffset[], waitMs: number): Buffer {
  const body = new ByteWriter();
  const words = (...values: number[]): void => values.forEach((value) => body.uint32(value));
  // No replica; the wait; the least and the most bytes.
  words(MINUS_ONE, waitMs, 1, FETCH_BYTES);
  body.byte(READ_COMMITTED);
  // No session; one topic.
  words(0, MINUS_ONE, 1);
  body.uint16(topic.length);
  body.text(topic);
  words(from.length);
  for (const { partition, offset } of from) {
    // No leader's epoch, and no start of a replica's log.
    words(partition, MINUS_ONE, Math.floor(offset / 2 ** 32), offset % 2 ** 32, MINUS_ONE, MINUS_ONE, PARTITION_BYTES);
  }
  // No forgotten topics.
  words(0);
  return body.finish();
}

/** Committed records alone, as the broker's own bytes. kafkajs's decoding is several times slower than all the rest. */
export async function fetchLogs(
  broker: Broker,
  topic: string,
  from: readonly PartitionOffset[],
  waitMs: number,
): Promise<FetchedPartition[]> {
  if (!speaks(broker, FETCH)) throw new Error('the broker is older than 2.1');
  const reply = await exchange(broker, FETCH, fetchBody(topic, from, waitMs));
  const [, code] = [reply.int32(), reply.int16(), reply.int32()];
  if (code !== 0) throw createErrorFromCode(code);
  const readPartition = (): FetchedPartition => {
    const [partition, code] = [reply.int32(), reply.int16()];
    // The high watermark, the last stable offset and the log's start.
    reply.skip(24);
    const aborted = reply.list(reply.int32(), () => ({
      producerId: reply.int64(),
      firstOffset: Number(reply.int64()),
    }));
    return { partition, error: code ? createErrorFromCode(code) : undefined, aborted, log: reply.take(reply.int32()) };
  };
  const topics = reply.list(reply.int32(), () => {
    reply.skip(reply.int16());
    return reply.list(reply.int32(), readPartition);
  });
  return topics.flat();
}

/** As this broker knows the topic. One that was deleted and made again has another id. */
export async function stampOf(broker: Broker, topic: string): Promise<TopicStamp> {
  if (!speaks(broker, METADATA)) {
    return { id: null, partitions: (await broker.metadata([topic])).topicMetadata[0].partitionMetadata.length };
  }
  const size = topic.length + 1;
  const body = Buffer.concat([
    // The header's tags; one topic, without an id.
    Buffer.of(0, 2),
    Buffer.alloc(ID_BYTES),
    size < 0x80 ? Buffer.of(size) : Buffer.of(size | 0x80, size >> 7),
    Buffer.from(topic),
    // Its tags; no creating of topics; no lists of rights; the request's tags.
    Buffer.alloc(5),
  ]);
  const reply = await exchange(broker, METADATA, body);
  reply.skipTags();
  reply.int32();
  reply.list(reply.unsignedVarint() - 1, () => {
    // A broker's id, host, port and rack.
    reply.int32();
    reply.skipCompactString();
    reply.int32();
    reply.skipCompactString();
    reply.skipTags();
  });
  // The cluster's id, its controller, and the count of topics.
  reply.skipCompactString();
  reply.skip(5);
  const code = reply.int16();
  if (code !== 0) throw createErrorFromCode(code);
  reply.skipCompactString();
  const id = reply.take(ID_BYTES);
  reply.skip(1);
  return { id: id.some(Boolean) ? id.toString('base64url') : null, partitions: reply.unsignedVarint() - 1 };
}
