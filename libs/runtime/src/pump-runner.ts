import { setMaxListeners } from 'node:events';
import {
  actionOf,
  hasTrait,
  problemOf,
  type Lease,
  type Problem,
  type PumpSpec,
  type PumpStatus,
} from '@millrace/contracts';
import { backOffMs, Bell } from '@millrace/pipeline';
import { equippedFor } from './apps/stand-ins';
import { SURELY_QUIET_MS, type AttemptCalls } from './attempt';
import { removeFootprint } from './footprints';
import { inspectPump } from './inspect-pump';
import { logFailure } from './log-failure';
import { runAttempt } from './run-attempt';
import type { RuntimeOptions } from './runtime-options';
import { turnOf } from './start-in-turn';
import { StatusBoard } from './status-board';
import type { Watches } from './watches';

const RETRY_GROWTH = 1.5;
const INSPECT_INTERVAL_MS = 10_000;

/** An attempt that is ended while it opens fails with the abort itself, which is no fault of its listener. */
const unlessAborted = (signal: AbortSignal) => (error: unknown) => {
  if (!signal.aborted) throw error;
};

/** One pump's life in this process: take its lease, run it, and act on each error as its code says. */
export class PumpRunner {
  readonly ended: Promise<void>;
  private readonly stopping = new AbortController();
  private readonly bell = new Bell(this.stopping.signal);
  private readonly board = new StatusBoard((error) => this.onReportError(error));
  private reading: AbortController | undefined;
  private retries = 0;
  private lease: Lease | null = null;
  private awaitsLease = false;

  /** An `orphan` is no longer planned: what it made is removed, and then its lease. */
  constructor(
    private readonly options: RuntimeOptions,
    private readonly holderId: string,
    private readonly watches: Watches,
    public spec: PumpSpec,
    readonly orphan: boolean,
    predecessor: Promise<void> | undefined,
  ) {
    this.ended = (predecessor ?? Promise.resolve()).then(() => this.live());
  }

  get status(): PumpStatus | undefined {
    return this.lease ? this.board.status : undefined;
  }

  get isStandingBy(): boolean {
    return this.awaitsLease;
  }

  /** The lease may be free now. */
  wake(): void {
    if (this.awaitsLease) this.bell.ring();
  }

  stop(): Promise<void> {
    this.stopping.abort();
    this.reading?.abort();
    return this.ended;
  }

  private get isStopped(): boolean {
    return this.stopping.signal.aborted;
  }

  private async live(): Promise<void> {
    const inspection = setInterval(() => void this.inspect(), INSPECT_INTERVAL_MS);
    while (!this.isStopped) {
      try {
        await this.takeTurn();
      } catch (error) {
        // If this loop ended, its lease would stay alive under the last status. What was thrown may defy description.
        if (!this.isStopped) await this.onFailure(error).catch((cause: unknown) => this.onFailure(cause));
      }
    }
    clearInterval(inspection);
    if (this.lease) this.board.report({ releasedAtMs: Date.now() });
    await this.board.flush();
    // If the store is down, the lease runs out by itself.
    await this.lease?.release().catch(() => undefined);
  }

  private async takeTurn(): Promise<void> {
    const { options, spec, board } = this;
    await board.flush();
    const lease = (this.lease = await options.store.acquire(spec, this.holderId));
    if (this.isStopped) return;
    if (!lease) {
      this.awaitsLease = true;
      board.setFailure(undefined);
      await this.bell.wait();
      this.awaitsLease = false;
    } else if (this.orphan) {
      const environment = await equippedFor(options, spec);
      const leave = await turnOf(spec, this.stopping.signal);
      await removeFootprint(environment, spec).finally(leave);
      await lease.remove();
      options.logger.info(this.logFields(), 'Removed what the pump had made');
      this.stopping.abort();
    } else {
      board.attach(lease, spec.held ? 'Held' : 'Starting');
      // It will make no attempt that could show that it has recovered.
      if (spec.held) board.setFailure(undefined);
      void this.inspect();
      const reading = (this.reading = new AbortController());
      setMaxListeners(0, reading.signal);
      if (spec.held) await new Bell(reading.signal).wait();
      else await this.attempt(lease, reading.signal).catch(unlessAborted(reading.signal));
    }
  }

  private attempt(lease: Lease, signal: AbortSignal): Promise<void> {
    const { options, spec, board } = this;
    const ended = new AbortController();
    const calls: AttemptCalls = {
      save: async (checkpoint) => {
        // A cut carries a lane's counts over as soon as it sees the lane's checkpoint.
        if (spec.kind === 'deliver') await board.flush();
        await lease.save(checkpoint);
      },
      cut: (layout) => lease.cut(layout),
      report: (update) => {
        for (const stall of Object.values(update.stalls ?? {}))
          if (stall) options.logger.warn({ ...this.logFields(), code: 'STALLED' }, stall.message);
        board.report(update);
      },
      count: (tally) => {
        board.count(tally);
        options.onTally?.(spec, tally);
      },
      healthy: this.onHealthy,
      ...(spec.kind !== 'capture' && {
        nextWatch: (wasWatched) => this.watches.next(spec.listener.id, wasWatched, ended.signal),
        showTail: async (window) => options.store.saveTail?.(spec.listener.id, window),
      }),
    };
    const attempt = { spec, token: lease.token, checkpoint: lease.checkpoint, calls, signal };
    return (options.host ? options.host(attempt) : runAttempt(options, attempt)).finally(() => ended.abort());
  }

  private readonly onHealthy = (quietMs = SURELY_QUIET_MS): void => {
    const { problem, backlog } = this.board.status;
    // A write that the server failed, as for a lock, is yet to come again.
    const awaitsWrite =
      hasTrait(problem?.code, 'showsAtWrite') || (problem?.code === 'DATABASE_ERROR' && !!backlog?.bytes);
    if (quietMs < SURELY_QUIET_MS && awaitsWrite) return;
    this.retries = 0;
    if (!this.board.isFailing) return;
    this.board.setFailure(undefined);
    this.options.logger.info(this.logFields(), 'The pump has recovered');
  };

  private async onFailure(error: unknown): Promise<void> {
    const problem = problemOf(error);
    if (problem.message !== this.board.status.problem?.message)
      logFailure(this.options.logger, this.logFields(), error);
    if (problem.code !== 'LEASE_LOST' && actionOf(error) !== 'reset') this.board.setFailure(problem);
    // If this fails, the next attempt meets the same error and tries again.
    await this.escalate(error, problem).catch(() => undefined);
    if (!this.isStopped) await this.bell.wait(backOffMs(this.retries, this.options.retryCapMs, RETRY_GROWTH));
    this.retries++;
  }

  /** These are changes of config, so the supervisor replaces this runner once it has read them. */
  private async escalate(error: unknown, problem: Problem): Promise<void> {
    const { spec } = this;
    const { store } = this.options;
    if (spec.kind === 'capture' || this.orphan) return;
    switch (actionOf(error)) {
      case 'disable':
        return store.disableListener(spec.listener.id, spec.revision, problem);
      case 'operator':
        return store.deactivateListener(spec.listener.id, spec.revision, problem);
      case 'reset':
        return store.startGeneration(spec.listener.id, spec.revision, problem);
      default:
    }
  }

  private async inspect(): Promise<void> {
    if (!this.lease || this.orphan) return;
    // An outage of the source is the pump's to report.
    await equippedFor(this.options, this.spec)
      .then((options) => inspectPump(options, this.spec, this.board, this.stopping.signal))
      .catch(() => undefined);
  }

  private onReportError(error: unknown): void {
    if (problemOf(error).code === 'LEASE_LOST') this.reading?.abort();
  }

  private logFields(): object {
    const { spec } = this;
    return { pump: spec.id, listener: spec.kind === 'capture' ? undefined : spec.listener.name };
  }
}
