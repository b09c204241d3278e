import { setImmediate } from 'node:timers/promises';
import {
  changesAfter,
  isRenumbered,
  type Checkpoint,
  type Delivery,
  type Destination,
  type Source,
} from '@millrace/contracts';
import { BatchQueue, type Stop, type Unwritten } from './batch-queue';
import { Bell } from './bell';
import { DeadLetterRun, type SetAside } from './dead-letter-run';
import { NarrowingWriter } from './narrowing-writer';
import { ThrottledTask } from './throttled-task';

export type { Unwritten };

const SAVE_INTERVAL_MS = 250;

/** Under load the next delivery may wait a moment to grow. Each wait sustains itself only above 12,000 and 30,000 changes a second. */
function lingerMsAfter(changes: number, tables: number): number {
  if (changes >= 2048 && tables > 100) return Math.min(changes / 30, tables / 2, 500) + 70;
  return changes >= 2048 ? 70 : changes >= 256 ? 20 : 0;
}

/** Told the size of each delivery, by `sizeOf`. Gives the milliseconds to rest before the next. */
export type Pace = (bytes: number) => number;

export interface PumpOptions {
  readonly source: Source;
  readonly destination: Destination;
  readonly start: Checkpoint;
  /** Aborting it ends the pump after the write under way. The pump aborts it when it ends, to end the source. */
  readonly reading: AbortController;
  readonly save: (checkpoint: Checkpoint) => Promise<void>;
  readonly setAside: SetAside;
  readonly onWritten: (delivery: Delivery) => void;
  /** Called when changes have come to wait. */
  readonly onRead?: () => void;
  readonly pace?: Pace;
}

/** Moves batches from a source to a destination: write, then save the cursor, then acknowledge, always in that order. */
export class Pump {
  private readonly queue = new BatchQueue();
  private readonly bell: Bell;
  private readonly writer: NarrowingWriter;
  private readonly saver: ThrottledTask;
  private durable: Checkpoint;
  private writing: Promise<void> | undefined;
  /** Of the deliveries that have left the queue and are not durable yet, the oldest first. */
  private readonly underWay: Unwritten[] = [];
  private readonly taken = { changes: 0, bytes: 0 };
  /** A full queue ends the lingering, but not the rest. */
  private lingerUntil = 0;
  private restUntil = 0;
  private sourceEnded = false;
  private failure: { error: unknown } | undefined;

  constructor(private readonly options: PumpOptions) {
    this.durable = options.start;
    this.bell = new Bell(options.reading.signal);
    this.writer = new NarrowingWriter(options.destination, new DeadLetterRun(options.setAside), (part) =>
      this.pass(part),
    );
    this.saver = new ThrottledTask(SAVE_INTERVAL_MS, () => this.save(), this.fail);
  }

  /** How far it has come. Once `run` has resolved, this is saved. */
  get checkpoint(): Checkpoint {
    return this.durable;
  }

  get isWriting(): boolean {
    return this.writing !== undefined;
  }

  get unwritten(): Unwritten | undefined {
    const all = this.underWay.concat(this.queue.unwritten ?? []);
    return all.length > 0 ? { first: all[0].first, bytes: all.reduce((sum, { bytes }) => sum + bytes, 0) } : undefined;
  }

  /** The mean so far, by `sizeOf`. */
  get bytesPerChange(): number {
    return Math.round(this.taken.bytes / Math.max(1, this.taken.changes));
  }

  async run(): Promise<void> {
    const reading = this.read();
    await this.deliver().catch(this.fail);
    await this.writing;
    await this.saver.flush();
    this.options.reading.abort();
    await reading;
    if (this.failure) throw this.failure.error;
  }

  private get isStopped(): boolean {
    return this.options.reading.signal.aborted;
  }

  private readonly fail = (error: unknown): void => {
    this.failure ??= { error };
    this.options.reading.abort();
  };

  private async read(): Promise<void> {
    let seen = this.durable.position;
    try {
      for await (const batch of this.options.source.batches) {
        if (batch.through < seen) continue;
        while (!this.queue.accepts(batch) && !this.isStopped) await this.bell.wait();
        if (this.isStopped) return;
        const wasEmpty = this.queue.isEmpty;
        this.queue.push({ ...batch, changes: changesAfter(batch.changes, seen) });
        seen = batch.through;
        if (batch.changes.length > 0) this.options.onRead?.();
        if (wasEmpty || this.queue.isFull) this.bell.ring();
      }
    } catch (error) {
      // What was read before the failure is still delivered.
      if (!this.isStopped) this.failure ??= { error };
    } finally {
      this.sourceEnded = true;
      this.bell.ring();
    }
  }

  private async deliver(): Promise<void> {
    let after = this.durable.written;
    for (;;) {
      await this.untilWorthTaking();
      const taken = this.queue.take();
      if (!taken || this.isStopped) return;
      const { batch, stops, tables, bytes } = taken;
      this.bell.ring();
      if (batch.changes.length > 0) this.underWay.push({ first: batch.changes[0], bytes });
      this.taken.changes += batch.changes.length;
      this.taken.bytes += bytes;

      const delivery = batch.changes.length > 0 || batch.gap ? { ...batch, after } : undefined;
      if (this.writing) {
        // The write under way may have only just begun, and has to reach the destination first.
        await setImmediate();
        if (delivery) this.options.destination.prepare?.(delivery);
        await this.writing;
        if (this.isStopped) return;
      }
      if (delivery) {
        after = delivery.through;
        this.lingerUntil = performance.now() + lingerMsAfter(delivery.changes.length, tables);
        this.restUntil = performance.now() + (this.options.pace?.(bytes) ?? 0);
        this.writing = this.write(delivery, stops);
      } else {
        this.advance({ ...this.durable, position: batch.through, cursor: batch.cursor });
      }
    }
  }

  private async untilWorthTaking(): Promise<void> {
    const { restUntil, lingerUntil } = this;
    while (performance.now() < restUntil && !this.isStopped) await this.bell.wait(restUntil - performance.now());
    while (!this.isStopped && !this.sourceEnded && !this.queue.isFull) {
      if (this.writing || this.queue.isEmpty) await this.bell.wait();
      else if (performance.now() < lingerUntil) await this.bell.wait(lingerUntil - performance.now());
      else return;
    }
  }

  private async write(delivery: Delivery, stops: readonly Stop[]): Promise<void> {
    try {
      await this.noteAttempt(delivery);
      const startedAt = performance.now();
      await this.writer.write(delivery, this.durable.cursor, stops);
      if (delivery.changes.length > 0) this.underWay.shift();
      this.queue.adaptTo(performance.now() - startedAt);
    } catch (error) {
      if (error !== this.options.reading.signal.reason) this.fail(error);
    }
    this.writing = undefined;
    this.bell.ring();
  }

  private pass(part: Delivery): void {
    const { through, cursor } = part;
    const { attempted } = this.durable;
    // A receipt is for a whole delivery, so nothing short of its end may take its place.
    if (!attempted || attempted.position === through)
      this.advance({ position: through, cursor, written: through, state: this.options.destination.state });
    this.options.onWritten(part);
  }

  private async noteAttempt({ changes, through, cursor }: Delivery): Promise<void> {
    const { receipts } = this.options.destination;
    if (!receipts || !changes.some(isRenumbered)) return;
    this.advance({ ...this.durable, attempted: { position: through, cursor, receipt: await receipts.issue() } });
    await this.saver.flush();
    this.options.reading.signal.throwIfAborted();
  }

  private advance(checkpoint: Checkpoint): void {
    this.durable = checkpoint;
    this.saver.request();
  }

  private async save(): Promise<void> {
    const checkpoint = this.durable;
    await this.options.save(checkpoint);
    this.options.source.acknowledge(checkpoint.cursor);
  }
}
