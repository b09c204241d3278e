import { setMaxListeners } from 'node:events';
import {
  carriesRow,
  type Change,
  type Checkpoint,
  type Delivery,
  type Destination,
  type PumpStatus,
  type Source,
} from '@millrace/contracts';
import { Pump, ThrottledTask, resumePoint } from '@millrace/pipeline';
import { SURELY_QUIET_MS, type Attempt, type Tally } from './attempt';
import { BacklogWatch } from './backlog-watch';
import type { PumpEnvironment } from './runtime-options';
import { setAsideIn } from './set-aside';

/** How long a write under way may take once reading has stopped. */
const DRAIN_DEADLINE_MS = 5_000;
const QUIET_CHECK_MS = 1_000;
const TALLY_INTERVAL_MS = 100;

export type Report = (update: Partial<PumpStatus>) => void;

const ageOf = ({ transaction }: Change): number =>
  Math.max(0, Math.round(Date.now() - transaction.committedAtMicros / 1000));

/** One attempt's two ends, and the pump between them. `close` closes whatever it opened. */
export class PumpRun {
  private readonly reading = new AbortController();
  private readonly writing = new AbortController();
  private readonly cleanups: (() => unknown)[] = [() => this.reading.abort(), () => this.writing.abort()];
  private readonly tallier = new ThrottledTask(
    TALLY_INTERVAL_MS,
    () => this.sendTally(),
    () => undefined,
  );
  private tally: Tally = { rows: 0, latenciesMs: [] };
  private drainMs = 0;

  constructor(
    private readonly environment: PumpEnvironment,
    private readonly attempt: Attempt,
  ) {
    setMaxListeners(0, this.reading.signal, this.writing.signal);
    attempt.signal.addEventListener('abort', this.stop);
    this.reading.signal.addEventListener('abort', () => setTimeout(() => this.writing.abort(), this.drainMs).unref());
    if (attempt.signal.aborted) this.stop();
  }

  /** Ends the pump after the write under way. */
  readonly stop = (): void => this.reading.abort();

  /** Gives it, and where to resume. */
  async openDestination(
    open: (writing: AbortSignal, reading: AbortSignal) => Promise<Destination>,
  ): Promise<[Destination, Checkpoint]> {
    this.reading.signal.throwIfAborted();
    const destination = await open(this.writing.signal, this.reading.signal);
    this.cleanups.push(() => destination.close());
    const start = await resumePoint(this.attempt.checkpoint, destination);
    this.attempt.calls.report({ written: start.written });
    return [destination, start];
  }

  /** Pumps until it is stopped, the source ends, or either end fails. Gives the checkpoint that it saved last. */
  async pump(
    open: (signal: AbortSignal) => Promise<Source>,
    destination: Destination,
    start: Checkpoint,
    onSaved?: (checkpoint: Checkpoint) => void,
  ): Promise<Checkpoint> {
    const { calls } = this.attempt;
    const source = await open(this.reading.signal);
    this.cleanups.push(() => source.close());
    const watch = new BacklogWatch(
      () => pump.unwritten,
      (backlog) => calls.report({ backlog }),
    );
    const pump: Pump = new Pump({
      source,
      destination,
      start,
      reading: this.reading,
      save: async (checkpoint) => {
        // Whoever sees the checkpoint should find the counts that go with it.
        await this.sendTally();
        await calls.save(checkpoint);
        onSaved?.(checkpoint);
      },
      setAside: setAsideIn(this.environment.store, this.attempt),
      pace: this.environment.pace,
      onWritten: (delivery) => this.count(delivery, pump.bytesPerChange, watch),
      onRead: watch.wake,
    });
    // With nothing to write, a pump that stays open has recovered too.
    let quietMs = 0;
    const quietCheck = setInterval(() => {
      if (pump.isWriting) return;
      calls.healthy((quietMs += QUIET_CHECK_MS));
      if (quietMs >= SURELY_QUIET_MS) clearInterval(quietCheck);
    }, QUIET_CHECK_MS);
    this.cleanups.push(() => clearInterval(quietCheck));
    this.drainMs = DRAIN_DEADLINE_MS;
    watch.wake();
    await pump.run().finally(() => watch.close());
    return pump.checkpoint;
  }

  async close(): Promise<void> {
    this.attempt.signal.removeEventListener('abort', this.stop);
    await this.tallier.flush();
    for (const cleanup of this.cleanups.reverse()) await cleanup();
  }

  private count({ changes, through }: Delivery, bytesPerChange: number, watch: BacklogWatch): void {
    let { rows, lagMs } = this.tally;
    for (const change of changes) if (carriesRow(change) && change.half !== 'old') rows++;
    const { latenciesMs } = this.tally;
    if (changes.length > 0) {
      const [first, last] = [changes[0], changes[changes.length - 1]];
      lagMs = ageOf(last);
      // A replayed change keeps the time of its commit.
      if (!last.requested) watch.noteWrite(lagMs);
      if (!first.requested && rows > this.tally.rows) latenciesMs.push(ageOf(first));
    }
    this.tally = { rows, written: through, lagMs, bytesPerChange, latenciesMs };
    this.tallier.request();
  }

  private sendTally(): Promise<void> {
    if (this.tally.written !== undefined) {
      this.attempt.calls.count(this.tally);
      this.attempt.calls.healthy();
      this.tally = { rows: 0, latenciesMs: [] };
    }
    return Promise.resolve();
  }
}
