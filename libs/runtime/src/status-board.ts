import { isDeepStrictEqual } from 'node:util';
import { MillraceError, problemOf, type Backlog, type Lease, type Problem, type PumpStatus } from '@millrace/contracts';
import { ThrottledTask } from '@millrace/pipeline';
import type { Tally } from './attempt';

const REPORT_INTERVAL_MS = 250;

/** A pump's status, kept across its attempts and passed on to the store. */
export class StatusBoard {
  private current: PumpStatus = { state: 'Starting' };
  private failure: { readonly problem: Problem; readonly backlog: Backlog } | undefined;
  private lease: Lease | undefined;
  private reported: PumpStatus | undefined;
  private readonly reporter: ThrottledTask;

  constructor(onReportError: (error: unknown) => void) {
    this.reporter = new ThrottledTask(REPORT_INTERVAL_MS, () => this.send(), onReportError);
  }

  /** A failure shows, and so does what it left waiting, until the pump has recovered: not just until it tries again. */
  get status(): PumpStatus {
    const { current, failure } = this;
    if (failure) return { ...current, ...failure, state: 'Failed', backlog: current.backlog ?? failure.backlog };
    const stall = Object.values(current.stalls ?? {}).find((each) => each);
    if (!stall) return current;
    return { ...current, state: 'Failed', problem: problemOf(new MillraceError('STALLED', stall.message)) };
  }

  get isFailing(): boolean {
    return this.failure !== undefined;
  }

  /** Counts and warnings carry on from whoever held the lease last. It is behind until an attempt shows otherwise. */
  attach(lease: Lease, state: PumpStatus['state']): void {
    this.lease = lease;
    this.reported = undefined;
    const { releasedAtMs = Date.now(), stalls = {}, ...earlier } = lease.status ?? {};
    const sinceMs = Math.min(releasedAtMs, ...Object.values(stalls).map((stall) => stall?.sinceMs ?? Infinity));
    const backlog = lease.status?.backlog ?? { sinceMs, bytes: 0 };
    const resumed = lease.status?.state === 'Held' && state !== 'Held' && { resumedAtMs: Date.now() };
    this.current = { ...earlier, ...resumed, state, problem: null, waitingFor: null, backlog };
    this.reporter.request();
  }

  readonly report = (update: Partial<PumpStatus>): void => {
    const { warnings, stalls } = this.current;
    this.current = {
      ...this.current,
      ...update,
      warnings: { ...warnings, ...update.warnings },
      ...(update.stalls && { stalls: { ...stalls, ...update.stalls } }),
    };
    this.reporter.request();
  };

  count({ rows, written, lagMs = this.current.lagMs, bytesPerChange }: Tally): void {
    this.current = { ...this.current, written, changes: (this.current.changes ?? 0) + rows, lagMs };
    if (rows > 0) this.current = { ...this.current, bytesPerChange };
    this.reporter.request();
  }

  setFailure(problem: Problem | undefined): void {
    const backlog = this.status.backlog ?? { sinceMs: Date.now(), bytes: 0 };
    this.failure = problem && { problem, backlog };
    this.reporter.request();
  }

  flush(): Promise<void> {
    return this.reporter.flush();
  }

  private async send(): Promise<void> {
    const { status, lease } = this;
    if (!lease || isDeepStrictEqual(status, this.reported)) return;
    await lease.report(status);
    if (lease === this.lease) this.reported = status;
  }
}
