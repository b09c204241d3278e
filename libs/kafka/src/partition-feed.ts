import type { KafkaRecord } from './broker-link';

const TAIL_BYTES = 1024 * 1024;
/** The more readers there are, the likelier that some fall behind, and each of those decodes every frame for itself. */
const TAIL_BYTES_PER_READER = 32 * 1024;
const MAX_TAIL_BYTES = 8 * TAIL_BYTES;

/**
 * One partition, for all its readers in a process. Readers at the head share each fetch, and one just behind is served
 * from the last few. One that is further behind fetches alone, so that no reader ever waits for another.
 */
export class PartitionFeed {
  private readonly fetches = new Map<number, Promise<KafkaRecord[]>>();
  private tail: KafkaRecord[] = [];
  private tailBytes = 0;
  private readers = 0;

  constructor(
    private readonly fetch: (offset: number) => Promise<KafkaRecord[]>,
    private readonly onUnused: () => void,
  ) {}

  join(): void {
    this.readers++;
  }

  leave(): void {
    if (--this.readers === 0) this.onUnused();
  }

  /** The next records, or none after a few idle seconds. If the offset is no longer in the log, the oldest that are. */
  read(offset: number): Promise<KafkaRecord[]> {
    const inTail = this.tail.length > 0 ? offset - this.tail[0].offset : -1;
    if (this.tail[inTail]?.offset === offset) return Promise.resolve(this.tail.slice(inTail));

    let fetching = this.fetches.get(offset);
    if (!fetching) {
      fetching = this.fetch(offset)
        .then((records) => this.remember(records, offset))
        .finally(() => this.fetches.delete(offset));
      this.fetches.set(offset, fetching);
    }
    return fetching;
  }

  private remember(records: KafkaRecord[], askedFor: number): KafkaRecord[] {
    if (records.length === 0) return records;
    // Records from before the offset mean that the topic was made anew, so the tail is another log's.
    const next = records[0].offset < askedFor ? -1 : (this.tail.at(-1)?.offset ?? -1) + 1;
    if (this.readers < 2 || records[0].offset > next) {
      this.tail = [];
      this.tailBytes = 0;
    }
    if (this.readers < 2) return records;

    for (const record of records) {
      if (record.offset < next) continue;
      this.tail.push(record);
      this.tailBytes += record.value.length;
    }
    let expired = 0;
    const limit = Math.min(TAIL_BYTES + this.readers * TAIL_BYTES_PER_READER, MAX_TAIL_BYTES);
    while (this.tailBytes > limit) this.tailBytes -= this.tail[expired++].value.length;
    this.tail.splice(0, expired);
    return records;
  }
}
