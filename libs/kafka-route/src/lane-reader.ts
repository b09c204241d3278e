import {
  BEFORE_ALL,
  MillraceError,
  changesAfter,
  epochIn,
  problemOf,
  storeRestored,
  type Batch,
  type Position,
  type Problem,
  type Source,
} from '@millrace/contracts';
import { FrameAssembler, type Frame } from '@millrace/frames';
import type { KafkaClient, KafkaRecord, PartitionFeed } from '@millrace/kafka';
import { joinSmall } from './join-small';
import type { Lane } from './lane';

export type LaneCursor = {
  readonly offset: number;
  /** The highest writer's token seen. */
  readonly token: number;
  /** Where the chain of frames has reached. Null for a reader that joins at the head, and takes any first frame. */
  readonly position: Position | null;
  /** When the record before `offset` was written, from which follows when the next could expire. */
  readonly writtenAtMs?: number;
};

/** How often the cursor moves past other lanes' records, when this lane has none. */
const IDLE_CURSOR_MS = 10_000;

function lossIn({ topic }: Lane): Problem {
  const message = `Changes expired or were deleted from the Kafka topic ${topic} before they were read.`;
  return problemOf(new MillraceError('FRAMES_LOST', message));
}

/** Reads one lane's frames. Their ranges decide what is new and what is missing; Kafka's offsets only say where to look. */
export class LaneReader implements Source {
  readonly batches: AsyncIterable<Batch>;
  private readonly feed: PartitionFeed;
  private interrupt: ((reason: unknown) => void) | undefined;

  constructor(
    kafka: KafkaClient,
    private readonly lane: Lane,
    start: LaneCursor,
    private readonly signal: AbortSignal,
  ) {
    this.feed = kafka.joinFeed(lane);
    signal.addEventListener('abort', () => this.interrupt?.(signal.reason), { once: true });
    this.batches = this.read(start);
  }

  /** Kafka keeps frames for their retention, whoever has read them. */
  acknowledge(): void {}

  close(): Promise<void> {
    this.feed.leave();
    return Promise.resolve();
  }

  private async *read({ offset, token, position, writtenAtMs }: LaneCursor): AsyncGenerator<Batch> {
    const assembler = new FrameAssembler(token);
    let yieldedAt = performance.now();
    const batchOf = (changes: Frame['changes'], gap?: Problem): Batch => {
      yieldedAt = performance.now();
      token = assembler.token;
      return {
        changes,
        gap,
        through: position ?? BEFORE_ALL,
        cursor: { offset, token, position, ...(writtenAtMs && { writtenAtMs }) },
      };
    };

    const { lane } = this;
    function* batchesIn(records: readonly KafkaRecord[]): Generator<Batch> {
      for (const record of records) {
        offset = record.offset + 1;
        writtenAtMs = record.writtenAtMs;
        const frame = record.key === lane.key ? assembler.add(record.value) : undefined;
        if (!frame) continue;
        const reached = position ?? frame.after;
        // Each gap begins a later epoch, unless the writer has forgotten some. All that it sends would then be dropped.
        if (frame.gap && epochIn(frame.through) < epochIn(reached))
          throw storeRestored("it has forgotten earlier gaps in the source's log");
        // A writer that resumed from its checkpoint repeats itself. Before a cut it waits to see its token saved.
        if (position !== null && frame.through <= position) {
          if (assembler.token > token) yield batchOf([]);
          continue;
        }
        position = frame.through;
        yield batchOf(
          changesAfter(frame.changes, reached),
          frame.gap ?? (frame.after > reached ? lossIn(lane) : undefined),
        );
      }
    }

    yield batchOf([]);
    for (;;) {
      const records = await this.fetch(offset);
      for (const batch of joinSmall(batchesIn(records))) yield batch;
      if (records.length > 0 && assembler.isBetweenFrames && performance.now() - yieldedAt > IDLE_CURSOR_MS)
        yield batchOf([]);
    }
  }

  /** The fetch may be shared with other lanes, so an abort ends the wait for it and not the fetch. */
  private fetch(offset: number): Promise<KafkaRecord[]> {
    this.signal.throwIfAborted();
    return new Promise((resolve, reject) => {
      this.interrupt = reject;
      this.feed.read(offset).then(resolve, reject);
    });
  }
}
