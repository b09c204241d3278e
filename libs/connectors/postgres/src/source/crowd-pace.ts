import { sizeOf, type Batch, type Change } from '@millrace/contracts';
import { crowdPauseMs, isCrowd } from '@millrace/pipeline';
import { bytesOf } from './shared-batch';

const RECHECK_MS = 10_000;
const MS_PER_RECHECK = 100;
const MS_PER_BATCH = 10;
/** A batch of the log is this large, by `sizeOf`, only under a backlog, or from some 20,000 changes a second. */
const FLOOD_BYTES = 512 * 1024;
/** A flood is over once the log has been quiet for so long. */
const QUIET_MS = 400;
const MAX_GATHERING_MS = 2_000;
/** Of the log, since a row keeps its whole batch in memory. */
const MAX_GATHERED_BYTES = 64 * 1024 * 1024;

let listeners = 0;

/**
 * Each batch of a shared log moves the cursor of every listener in the thread, and in a flood brings each a few rows,
 * which cost a transaction at the destination. Each also keeps looking at the catalog. A crowd does all this less often.
 */
export class CrowdPace {
  private held: Batch[] = [];
  private gathering: { readonly until: number; logBytes: number; ownBytes: number } | undefined;
  private passedAt = 0;
  private dueAt: number | undefined;

  constructor() {
    listeners++;
  }

  get isCrowded(): boolean {
    return isCrowd(listeners);
  }

  get recheckMs(): number {
    return Math.max(RECHECK_MS, crowdPauseMs(listeners, MS_PER_RECHECK));
  }

  /** Undefined unless a batch is held. */
  get dueInMs(): number | undefined {
    return this.dueAt === undefined ? undefined : this.dueAt - performance.now();
  }

  get isDue(): boolean {
    return (this.dueInMs ?? Infinity) <= 0;
  }

  /** Takes the listener's share of the `logged` changes. */
  hold(batch: Batch, logged: readonly Change[]): void {
    if (this.held.at(-1)?.changes.length === 0) this.held.pop();
    this.held.push(batch);
    this.dueAt = this.isCrowded ? this.dueInCrowd(batch.changes, logged) : 0;
  }

  /** All that is held, as one batch. */
  release(): Batch {
    const held = this.held.splice(0);
    [this.passedAt, this.dueAt, this.gathering] = [performance.now(), undefined, undefined];
    if (held.length === 1) return held[0];
    return { ...held[held.length - 1], changes: ([] as Change[]).concat(...held.map(({ changes }) => changes)) };
  }

  leave(): void {
    listeners--;
  }

  private dueInCrowd(own: readonly Change[], logged: readonly Change[]): number {
    const pauseMs = crowdPauseMs(listeners, MS_PER_BATCH);
    if (this.held[0].changes.length === 0) return this.passedAt + pauseMs;
    const [now, bytes] = [performance.now(), bytesOf(logged)];
    if (bytes < FLOOD_BYTES) return 0;
    const gathering = (this.gathering ??= {
      until: now + Math.min(pauseMs, MAX_GATHERING_MS),
      logBytes: 0,
      ownBytes: 0,
    });
    gathering.logBytes += bytes;
    for (const change of own) gathering.ownBytes += sizeOf(change);
    const isEnough = gathering.logBytes >= MAX_GATHERED_BYTES || gathering.ownBytes >= FLOOD_BYTES;
    return isEnough ? 0 : Math.min(gathering.until, now + QUIET_MS);
  }
}
