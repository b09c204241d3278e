import { setMaxListeners } from 'node:events';
import {
  actionOf,
  hasTrait,
  problemOf,
  type JobLease,
  type Json,
  type ListenerPumpSpec,
  type Logger,
} from '@millrace/contracts';
import { backOffMs, Bell, ThrottledTask } from '@millrace/pipeline';
import { logFailure } from '../log-failure';
import type { JobAttempt, JobCalls } from './job-attempt';

const REPORT_INTERVAL_MS = 250;
const MAX_RETRY_MS = 10_000;
/** An error that a pump would retry for ever ends a job after this many, so that its caller hears of it. */
const MAX_FAILURES = 5;

/** One job's life in this process: run it until it ends, and start it over after an outage. */
export class JobRunner {
  readonly ended: Promise<void>;
  private readonly stopping = new AbortController();
  private readonly bell = new Bell(this.stopping.signal);
  private readonly reporter = new ThrottledTask(
    REPORT_INTERVAL_MS,
    () => this.lease.report(this.progress),
    () => undefined,
  );
  private progress: Json = null;

  constructor(
    private readonly lease: JobLease,
    public spec: ListenerPumpSpec,
    private readonly host: (attempt: JobAttempt) => Promise<Json>,
    private readonly logger: Logger,
    predecessor: Promise<void> | undefined,
  ) {
    setMaxListeners(0, this.stopping.signal);
    this.ended = (predecessor ?? Promise.resolve()).then(() => this.live());
  }

  stop(): Promise<void> {
    this.stopping.abort();
    return this.ended;
  }

  private async live(): Promise<void> {
    const { lease, stopping } = this;
    let failures = 0;
    for (let retries = 0; !stopping.signal.aborted; retries++) {
      try {
        await lease.stumble(null);
        const result = await this.host({ calls: this.calls(), signal: stopping.signal });
        await this.reporter.flush();
        return await lease.finish({ result });
      } catch (error) {
        if (stopping.signal.aborted) return;
        const problem = problemOf(error);
        const isFinal =
          !hasTrait(problem.code, 'suspendsJobs') && (actionOf(error) !== 'retry' || ++failures >= MAX_FAILURES);
        if (problem.code !== 'LEASE_LOST') logFailure(this.logger, { listener: this.spec.listener.name }, error);
        const recorded = isFinal ? lease.finish({ problem }) : lease.stumble(problem);
        if (await recorded.then(() => isFinal).catch(() => false)) return;
        if (!stopping.signal.aborted) await this.bell.wait(backOffMs(retries, MAX_RETRY_MS));
      }
    }
  }

  private calls(): JobCalls {
    const { lease } = this;
    return {
      read: () => lease.read(),
      file: (requests, letterIds) => lease.file(requests, letterIds),
      forgetRequests: (upToId) => lease.forgetRequests(upToId),
      letters: (choice, afterId) => lease.letters(choice, afterId),
      settle: (settlement) => lease.settle(settlement),
      spec: () => Promise.resolve(this.spec),
      progress: (progress) => {
        this.progress = progress;
        return Promise.resolve(this.reporter.request());
      },
    };
  }
}
