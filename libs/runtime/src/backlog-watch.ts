import type { Backlog, Change } from '@millrace/contracts';
import type { Unwritten } from '@millrace/pipeline';

/** Also the age from which a change counts as late, so that a pump which keeps up has nothing to report. */
const LOOK_INTERVAL_MS = 1_000;

/** Tells how far a pump is behind. Its timer runs only while changes come or wait. */
export class BacklogWatch {
  private timer: NodeJS.Timeout | undefined;
  private oldest: { readonly change: Change; readonly sinceMs: number } | undefined;
  private lateWriteSinceMs: number | undefined;
  /** A pump counts as behind until it is seen not to be. */
  private isBehind = true;
  private isClosed = false;

  constructor(
    private readonly unwritten: () => Unwritten | undefined,
    private readonly report: (backlog: Backlog | null) => void,
  ) {}

  readonly wake = (): void => {
    if (!this.isClosed) this.timer ??= setTimeout(() => this.look(), LOOK_INTERVAL_MS);
  };

  /** A pump that reads a backlog more slowly than it writes is behind even while it holds nothing. */
  noteWrite(latencyMs: number): void {
    this.lateWriteSinceMs = latencyMs > LOOK_INTERVAL_MS ? Date.now() - latencyMs : undefined;
  }

  /** What a failed attempt leaves unwritten still waits. */
  close(): void {
    this.isClosed = true;
    clearTimeout(this.timer);
    const held = this.held();
    if (held) this.report(held);
  }

  private look(): void {
    const sinceMs = this.lateWriteSinceMs;
    const found = this.held() ?? (sinceMs === undefined ? undefined : { sinceMs, bytes: 0 });
    const backlog = found && Date.now() - found.sinceMs > LOOK_INTERVAL_MS ? found : null;
    if (backlog || this.isBehind) this.report(backlog);
    this.isBehind = backlog !== null;
    this.timer = this.lateWriteSinceMs = undefined;
    if (found) this.wake();
  }

  private held(): Backlog | undefined {
    const unwritten = this.unwritten();
    if (!unwritten) return (this.oldest = undefined);
    const { first: change, bytes } = unwritten;
    if (change !== this.oldest?.change) {
      // A replayed change keeps the time of its commit, and has waited only since it was asked for.
      const committedAtMs = change.requested ? Infinity : Math.floor(change.transaction.committedAtMicros / 1000);
      this.oldest = { change, sinceMs: Math.min(committedAtMs, Date.now()) };
    }
    return { sinceMs: this.oldest.sinceMs, bytes };
  }
}
