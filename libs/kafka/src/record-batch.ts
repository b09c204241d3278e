import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { ByteWriter, beginSized, endSized, writeVarint } from '@millrace/values';
import { crc32c } from '@node-rs/crc32';
import { lz4FrameOf } from './lz4-frame';

export type Compression = 'none' | 'gzip' | 'lz4';

const CODECS = {
  gzip: { id: 1, compress: promisify(gzip) },
  lz4: { id: 3, compress: lz4FrameOf },
};

// Where the fields of a batch's header are. Those left at -1 say that no idempotent producer wrote it.
const [LENGTH, LEADER_EPOCH, MAGIC, CHECKSUM, ATTRIBUTES, LAST_OFFSET] = [8, 12, 16, 17, 21, 23];
const [FIRST_TIME, LAST_TIME, COUNT, HEADER_BYTES] = [27, 35, 57, 61];
const NULL_SIZE = -1;

/** For the whole process. Reused, since fresh memory costs more to touch than to fill. */
const spares: ByteWriter[] = [];
let roomForSpares = 16 * 1024 * 1024;

/** The bytes of a record's parts are written straight into its batch. */
export interface RecordContent {
  /** Null for none. */
  readonly key: ByteWriter | null;
  readonly hasValue: boolean;
  writeValue(out: ByteWriter): void;
  /** Their count, and then each one's name and value behind its length. */
  writeHeaders(out: ByteWriter): void;
}

/** Records for one partition, in Kafka's format 2. */
export class RecordBatch {
  count = 0;
  private readonly out: ByteWriter;

  constructor(expectedBytes = 2048) {
    const spare = spares.pop();
    roomForSpares += spare?.buffer.length ?? 0;
    this.out = spare ?? new ByteWriter(HEADER_BYTES + expectedBytes);
    this.out.length = HEADER_BYTES;
  }

  get size(): number {
    return this.out.length;
  }

  /** Adds the record, unless the batch would then be larger than `maxBytes`. Gives that size either way. */
  add(record: RecordContent, maxBytes: number): number {
    const { out } = this;
    const before = out.length;
    const start = beginSized(out);
    // No attributes, and the batch's own time.
    out.byte(0);
    out.byte(0);
    writeVarint(out, this.count);
    writeVarint(out, record.key ? record.key.length : NULL_SIZE);
    if (record.key) out.range(record.key.buffer, 0, record.key.length);
    if (record.hasValue) {
      const value = beginSized(out);
      record.writeValue(out);
      endSized(out, value);
    } else {
      writeVarint(out, NULL_SIZE);
    }
    record.writeHeaders(out);
    endSized(out, start);
    const size = out.length;
    if (size > maxBytes) out.length = before;
    else this.count++;
    return size;
  }

  async finish(compression: Compression): Promise<Buffer> {
    let [bytes, codecId] = [this.out.finish(), 0];
    if (compression !== 'none') {
      const { id, compress } = CODECS[compression];
      const records = await compress(bytes.subarray(HEADER_BYTES));
      if (HEADER_BYTES + records.length < bytes.length)
        [bytes, codecId] = [bytes.subarray(0, HEADER_BYTES + records.copy(bytes, HEADER_BYTES)), id];
    }
    bytes.fill(0, 0, LENGTH).fill(0xff, LENGTH, HEADER_BYTES);
    bytes.writeInt32BE(bytes.length - LEADER_EPOCH, LENGTH);
    bytes[MAGIC] = 2;
    bytes.writeInt16BE(codecId, ATTRIBUTES);
    bytes.writeInt32BE(this.count - 1, LAST_OFFSET);
    const now = BigInt(Date.now());
    for (const at of [FIRST_TIME, LAST_TIME]) bytes.writeBigInt64BE(now, at);
    bytes.writeInt32BE(this.count, COUNT);
    bytes.writeUInt32BE(crc32c(bytes.subarray(ATTRIBUTES)), CHECKSUM);
    return bytes;
  }

  /** Gives its memory to a later batch. Neither it nor what `finish` gave may be used again. */
  release(): void {
    if (this.out.buffer.length > roomForSpares) return;
    roomForSpares -= this.out.buffer.length;
    spares.push(this.out);
  }
}

/** Records of one key, with no headers. */
export function plainBatchOf(keyText: string, values: readonly (Buffer | null)[]): RecordBatch {
  const key = new ByteWriter(3 * keyText.length);
  key.text(keyText);
  const batch = new RecordBatch();
  const writeHeaders = (out: ByteWriter): void => writeVarint(out, 0);
  for (const value of values)
    batch.add(
      { key, hasValue: value !== null, writeValue: (out) => out.bytes(value as Buffer), writeHeaders },
      Infinity,
    );
  return batch;
}
