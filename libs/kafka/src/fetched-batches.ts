import { messageOf } from '@millrace/contracts';
import { crc32c } from '@node-rs/crc32';
import { CODECS } from './codecs';
import type { FetchedPartition } from './fetch-request';
import { WireReader } from './wire';

/** Its parts are ranges of `bytes`, which its whole batch shares. A null key or value starts at -1. */
export interface LogRecord {
  readonly partition: number;
  readonly offset: number;
  readonly timestampMs: number;
  readonly bytes: Buffer;
  readonly keyStart: number;
  readonly keyEnd: number;
  readonly valueStart: number;
  readonly valueEnd: number;
  /** Set if it stands for a whole batch that cannot be read, whose bytes are its value. */
  readonly fault?: string;
}

export interface FetchedBatch {
  /** Null if it has nothing for a reader: it marks a transaction's end, or belongs to one that was aborted. */
  readonly bytes: Buffer | null;
  /** Past all its offsets, those that compaction has removed too. */
  readonly nextOffset: number;
}

/** Where a batch has each field. */
const AT = {
  size: 8,
  sized: 12,
  magic: 16,
  crc: 17,
  attributes: 21,
  lastDelta: 23,
  firstTime: 27,
  maxTime: 35,
  producer: 43,
  count: 57,
  records: 61,
};
const MAGIC = 2;
const [CODEC_BITS, BROKERS_TIME, TRANSACTIONAL, CONTROL] = [0x07, 0x08, 0x10, 0x20];

/** The whole batches of a fetch. Throws for damage, which a second fetch may not have. */
export function batchesOf({ partition, log, aborted }: FetchedPartition): FetchedBatch[] {
  const upcoming = aborted.toSorted((first, second) => second.firstOffset - first.firstOffset);
  const aborting = new Set<bigint>();
  const batches: FetchedBatch[] = [];
  for (let start = 0, end; start + AT.sized <= log.length; start = end) {
    end = start + AT.sized + log.readUInt32BE(start + AT.size);
    if (end > log.length) break;
    const bytes = log.subarray(start, end);
    const offset = Number(bytes.readBigInt64BE());
    const place = `offset ${offset} of partition ${partition}`;
    if (bytes[AT.magic] !== MAGIC) throw new Error(`${place} is in a format from before Kafka 0.11`);
    if (crc32c(bytes.subarray(AT.attributes)) !== bytes.readUInt32BE(AT.crc)) throw new Error(`${place} is damaged`);

    const nextOffset = offset + bytes.readInt32BE(AT.lastDelta) + 1;
    const [attributes, producerId] = [bytes.readInt16BE(AT.attributes), bytes.readBigInt64BE(AT.producer)];
    while ((upcoming.at(-1)?.firstOffset ?? Infinity) < nextOffset) aborting.add(upcoming.splice(-1)[0].producerId);
    if (attributes & CONTROL && isAbortMarker(bytes)) aborting.delete(producerId);
    const isHidden = attributes & CONTROL || (attributes & TRANSACTIONAL && aborting.has(producerId));
    batches.push({ bytes: isHidden ? null : bytes, nextOffset });
  }
  return batches;
}

/** A marker's key is a version and its kind, which is 0 for an abort. Compaction may have emptied its batch. */
function isAbortMarker(batch: Buffer): boolean {
  const [marker] = readRecords(batch, batch.subarray(AT.records), 0, 0);
  return marker?.bytes.readInt16BE(marker.keyStart + 2) === 0;
}

function readRecords(batch: Buffer, bytes: Buffer, partition: number, fromOffset: number): LogRecord[] {
  const baseOffset = Number(batch.readBigInt64BE());
  const hasBrokersTime = (batch.readInt16BE(AT.attributes) & BROKERS_TIME) !== 0;
  const baseTime = Number(batch.readBigInt64BE(hasBrokersTime ? AT.maxTime : AT.firstTime));
  const reader = new WireReader(bytes);
  const records: LogRecord[] = [];
  for (let left = batch.readInt32BE(AT.count); left > 0; left--) {
    const end = reader.varint() + reader.at;
    reader.skip(1);
    const delay = reader.varint();
    const offset = baseOffset + reader.varint();
    const keySize = reader.varint();
    const keyStart = keySize < 0 ? -1 : reader.skip(keySize);
    const keyEnd = reader.at;
    const valueSize = reader.varint();
    const valueStart = valueSize < 0 ? -1 : reader.skip(valueSize);
    const valueEnd = reader.at;
    if (valueEnd >= end || end > bytes.length) throw new Error('a record is longer than its batch');
    reader.at = end;
    const timestampMs = hasBrokersTime ? baseTime : baseTime + delay;
    if (offset >= fromOffset)
      records.push({ partition, offset, timestampMs, bytes, keyStart, keyEnd, valueStart, valueEnd });
  }
  return records;
}

/** A fetch starts with a whole batch, so what lies before the offset is left out here. */
export async function recordsOf(batch: Buffer, partition: number, fromOffset: number): Promise<LogRecord[]> {
  if (batch.readInt32BE(AT.count) === 0) return [];
  const codec = batch.readInt16BE(AT.attributes) & CODEC_BITS;
  const decompress = await CODECS.at(codec)?.load();
  try {
    if (!decompress) throw new Error('that codec is not known');
    return readRecords(batch, decompress(batch.subarray(AT.records)), partition, fromOffset);
  } catch (error) {
    const what = `${batch.readInt32BE(AT.count)} messages, in ${CODECS.at(codec)?.name ?? `codec ${codec}`},`;
    const fault = `A batch of ${what} cannot be read: ${messageOf(error)}.`;
    const whole = { bytes: batch, keyStart: -1, keyEnd: 0, valueStart: 0, valueEnd: batch.length };
    return [{ partition, offset: Number(batch.readBigInt64BE()), timestampMs: -1, ...whole, fault }];
  }
}

/** Of two with one name the last counts. */
export function headersOf({ bytes, valueEnd }: LogRecord): Map<string, Buffer | null> {
  const reader = new WireReader(bytes, valueEnd);
  const readPart = (size = reader.varint()): Buffer | null => (size < 0 ? null : reader.take(size));
  return new Map(reader.list(reader.varint(), () => [String(readPart()), readPart()] as const));
}
