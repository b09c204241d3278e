import { setTimeout as delay } from 'node:timers/promises';
import {
  type CopyRequest,
  type Json,
  type ListenerConfig,
  type ListenerPumpSpec,
  type SyncConfig,
} from '@millrace/contracts';
import { sourceOf } from '../environment-parts';
import { footprintOf } from '../footprints';
import type { PumpEnvironment } from '../runtime-options';
import type { JobAttempt, JobCalls } from './job-attempt';
import type { JobContext } from './job-context';
import { reachOf, type Reach } from './reach';

const FIRST_POLL_MS = 15;
const POLL_GROWTH = 1.1;
const MAX_POLL_MS = 500;

/** A job's dealings with its listener, all of which pass through the store. */
export class ListenerJob implements JobContext {
  readonly listener: ListenerConfig;
  readonly sync: SyncConfig;
  readonly signal: AbortSignal;
  readonly calls: JobCalls;

  constructor(
    readonly environment: PumpEnvironment,
    readonly spec: ListenerPumpSpec,
    { calls, signal }: JobAttempt,
  ) {
    this.listener = spec.listener;
    this.sync = spec.sync;
    this.signal = signal;
    this.calls = calls;
  }

  readonly progress = (progress: Json): void => void this.calls.progress(progress).catch(() => undefined);

  readonly untilDelivered = async (): Promise<void> => {
    const source = sourceOf(this.environment, this.spec);
    if (!source.bookmark) return this.copy([{ kind: 'catch-up' }]);
    await this.untilFlowing();
    const isPast = await source.bookmark(await footprintOf(this.environment, this.spec));
    await this.until(
      ({ reading, delivered, isCopying }) => reading?.state === 'Running' && !isCopying && isPast(delivered),
    );
  };

  readonly copy = async (requests: readonly CopyRequest[]): Promise<void> => {
    if (requests.length > 0) await this.untilArrived(await this.file(requests));
  };

  /** A request cannot be taken back, so none is filed while it would only wait. Gives the id of the last. */
  async file(requests: readonly CopyRequest[], letterIds: readonly string[] = []): Promise<number> {
    await this.untilFlowing();
    return this.calls.file(requests, letterIds);
  }

  /** `watch` sees each step of the copy that takes the request in. */
  async untilArrived(request: number, watch?: (reach: Reach) => void): Promise<Reach> {
    const arrival = await this.until((reach) => {
      if ((reach.reading?.copy?.request ?? 0) < request) return false;
      watch?.(reach);
      return !reach.isCopying;
    });
    await this.calls.forgetRequests(request);
    return arrival;
  }

  private async untilFlowing(): Promise<void> {
    await this.until(({ reading }, { held, sync }) => reading?.state === 'Running' && !held && !sync.paused);
  }

  private async until(holds: (reach: Reach, spec: ListenerPumpSpec) => boolean): Promise<Reach> {
    for (let pollMs = FIRST_POLL_MS; ; pollMs = Math.min(pollMs * POLL_GROWTH, MAX_POLL_MS)) {
      this.signal.throwIfAborted();
      const spec = await this.calls.spec();
      const reach = await reachOf(this.environment.store, spec);
      if (reach && holds(reach, spec)) return reach;
      await delay(pollMs, undefined, { signal: this.signal });
    }
  }
}
