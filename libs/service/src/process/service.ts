import type { RequestListener } from 'node:http';
import { describeProblem, problemOf, type Logger, type MillraceError } from '@millrace/contracts';
import { Metrics } from '@millrace/telemetry';
import type { ServiceSettings } from '../settings/groups';

/** Says in words what is being waited for, or null if nothing is. */
export type ReadinessCheck = () => string | null | Promise<string | null>;

/** The running process, as its modules see it. */
export class Service {
  readonly metrics = new Metrics();
  /** Unique to this run, so that a replica is never taken for its predecessor. */
  readonly replicaId: string;
  /** Answers all but the health endpoints, once there is an API. */
  api: RequestListener | null = null;
  /** Where it listens, once it does. */
  url = '';
  started = false;
  private readonly checks = new Map<string, ReadinessCheck>();
  private readonly closers: (() => Promise<void>)[] = [];

  constructor(
    readonly name: string,
    readonly settings: ServiceSettings,
    readonly logger: Logger,
    /** Aborted when the process is told to stop. */
    readonly stopping: AbortSignal,
    /** Stops the process for a cause that waiting cannot mend, with status 1. */
    readonly abandon: (cause: MillraceError) => void,
  ) {
    this.replicaId = `${name}-${crypto.randomUUID().slice(0, 13)}`;
  }

  /** Makes readiness depend on a server. */
  needs(server: string, check: ReadinessCheck): void {
    this.checks.set(server, check);
  }

  /** By server. */
  async waitingFor(): Promise<Record<string, string>> {
    const answers = await Promise.all([...this.checks].map(async ([server, check]) => [server, await check()]));
    return Object.fromEntries(answers.filter(([, reason]) => reason !== null)) as Record<string, string>;
  }

  onClose(close: () => Promise<void>): void {
    this.closers.unshift(close);
  }

  /** The last to be opened is the first to be closed. One failure does not leave the rest open. */
  async close(): Promise<void> {
    for (const close of this.closers) {
      await close().catch((error) => this.logger.warn({}, `While stopping: ${describeProblem(problemOf(error))}`));
    }
  }
}
