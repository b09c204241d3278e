import type { Batch } from '@millrace/contracts';

const RECHECK_MS = 10_000;
/** Up to so many listeners in a thread, none is held back. */
const UNCROWDED = 50;
const MS_PER_IDLE_CURSOR = 10;
const MS_PER_RECHECK = 100;

let listeners = 0;

/**
 * Each batch of a shared log moves the cursor of every listener, and each listener keeps looking at the catalog. In a
 * crowd each does both less often, so that together they save 100 idle cursors a second at most, and take 10 looks.
 */
export class CrowdPace {
  private held: Batch | undefined;
  private passedAt = 0;

  constructor() {
    listeners++;
  }

  get recheckMs(): number {
    return Math.max(RECHECK_MS, listeners * MS_PER_RECHECK);
  }

  /** Undefined unless a batch is held. */
  get dueInMs(): number | undefined {
    return this.held && this.passedAt + listeners * MS_PER_IDLE_CURSOR - performance.now();
  }

  /** Whether the batch goes on now. If not, it is held until it is due, or a later one takes its place. */
  passes(batch: Batch, onlyMovesCursor: boolean): boolean {
    this.held = batch;
    if (onlyMovesCursor && listeners > UNCROWDED && (this.dueInMs as number) > 0) return false;
    this.release();
    return true;
  }

  release(): Batch {
    const batch = this.held as Batch;
    this.held = undefined;
    this.passedAt = performance.now();
    return batch;
  }

  leave(): void {
    listeners--;
  }
}
