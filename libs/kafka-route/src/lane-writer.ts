import type { Destination, Position, Receipts } from '@millrace/contracts';
import { FrameAssembler, recordsOf, type Frame } from '@millrace/frames';
import type { KafkaClient } from '@millrace/kafka';
import { crowdTurnstile } from '@millrace/pipeline';
import type { Lane } from './lane';

/** Under a broker's default limit for one batch of records. */
const SEND_BYTES = 960 * 1024;
/** An idle lane still gets an empty frame this often, so that a reader learns if the frames before it have expired. */
const IDLE_FRAME_MS = 60_000;

/** Each send under way takes a connection of its own. */
const sends = crowdTurnstile();

/** Writes each delivery as one frame, with one send in flight. After a failure it writes nothing more. */
export class LaneWriter implements Destination {
  /** A receipt is the offset from which to look for the frame. */
  readonly receipts: Receipts = {
    issue: () => this.kafka.head(this.lane),
    arrived: (offset, through) => this.finds(offset as number, through),
  };
  private sending: Promise<void> = Promise.resolve();
  private idleTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly kafka: KafkaClient,
    private readonly lane: Lane,
    private readonly token: number,
    public written: Position,
    private readonly signal: AbortSignal,
  ) {}

  /**
   * Fences earlier writers with an empty frame before anything is read. Otherwise one of them could still carry the
   * lane past a marker of ours, and readers would drop the copied rows that we send at that marker.
   */
  async fence(onIdleFailure: (error: unknown) => void = () => undefined): Promise<void> {
    await this.writeEmptyFrame();
    if (this.signal.aborted) return;
    // A failure stays in `sending`, where the next write meets it.
    this.idleTimer = setInterval(() => void this.writeEmptyFrame().catch(onIdleFailure), IDLE_FRAME_MS);
    this.signal.addEventListener('abort', this.stopIdleFrames);
  }

  write(frame: Frame): Promise<void> {
    this.written = frame.through;
    return (this.sending = this.sending.then(() => sends.during(this.lane.topic, this.signal, () => this.send(frame))));
  }

  close(): Promise<void> {
    this.stopIdleFrames();
    return Promise.resolve();
  }

  private readonly stopIdleFrames = (): void => {
    clearInterval(this.idleTimer);
    this.signal.removeEventListener('abort', this.stopIdleFrames);
  };

  /** Whether readers got an earlier writer's frame before our fence, after which they take none. */
  private async finds(from: number, through: Position): Promise<boolean> {
    const head = await this.kafka.head(this.lane);
    const feed = this.kafka.joinFeed(this.lane);
    const assembler = new FrameAssembler(0);
    try {
      for (let offset = from; offset < head && assembler.token < this.token; this.signal.throwIfAborted()) {
        for (const record of await feed.read(offset)) {
          offset = record.offset + 1;
          if (record.key === this.lane.key && assembler.add(record.value)?.through === through) return true;
        }
      }
      return false;
    } finally {
      feed.leave();
    }
  }

  private writeEmptyFrame(): Promise<void> {
    return this.write({ after: this.written, through: this.written, changes: [] });
  }

  private async send(frame: Frame): Promise<void> {
    let records: Buffer[] = [];
    let bytes = 0;
    for (const record of recordsOf(frame, this.token)) {
      if (bytes + record.length > SEND_BYTES) {
        await this.kafka.produce(this.lane, this.lane.key, records, this.signal);
        records = [];
        bytes = 0;
      }
      records.push(record);
      bytes += record.length;
    }
    await this.kafka.produce(this.lane, this.lane.key, records, this.signal);
  }
}
