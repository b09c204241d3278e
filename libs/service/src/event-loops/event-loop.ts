import { Worker } from 'node:worker_threads';
import { messageOf, MillraceError, type DeadLetter, type Json, type Logger } from '@millrace/contracts';
import { framesOf, type Attempt, type AttemptCalls, type JobAttempt, type JobCalls } from '@millrace/runtime';
import { createBirpc, type BirpcReturn } from 'birpc';
import { channelOver, type LoopFunctions, type MainFunctions, type StoreCalls } from './protocol';

export interface LoopOptions {
  /** A module that calls `serveAttempts`. */
  readonly entry: URL;
  readonly workerData: unknown;
  readonly store: StoreCalls;
  readonly logger: Logger;
  /** How often a loop is asked for a sign of life. */
  readonly pulseMs: number;
}

// Counted in pulses and not by the clock: a process that is frozen for a minute misses only one.
const HUNG_PULSES = 10;
const START_PULSES = 60;
const IDLE_PULSES = 60;

/** The main thread's side of one `worker_threads` event loop. */
export class EventLoop {
  /** Settles once the loop takes attempts, or has failed. */
  readonly started: Promise<void>;
  private readonly worker: Worker;
  private readonly remote: BirpcReturn<LoopFunctions, MainFunctions>;
  private readonly attempts = new Map<number, AttemptCalls | JobCalls>();
  private readonly timer: NodeJS.Timeout;
  private attemptsMade = 0;
  private pulsesLeft = START_PULSES;
  private idlePulses = 0;
  private hasLowPriority = false;

  constructor(
    private readonly options: LoopOptions,
    private readonly events: { onIdle(): void; onFailure(error: MillraceError, stack?: string): void },
  ) {
    this.worker = new Worker(options.entry, { workerData: options.workerData });
    this.worker.on('message', () => (this.pulsesLeft = HUNG_PULSES));
    this.worker.on('error', (error) => this.fail(`failed: ${messageOf(error)}`, framesOf(error)));
    this.worker.on('exit', (code) => this.fail(`ended with status ${code}.`));
    this.remote = createBirpc<LoopFunctions, MainFunctions>(
      {
        store: (method, args) =>
          method === 'saveDeadLetter'
            ? options.store.saveDeadLetter(withBuffer(args[0] as DeadLetter))
            : invoke(options.store, method, args),
        attempt: (id, method, args) => {
          const calls = this.attempts.get(id);
          if (!calls) throw new MillraceError('LEASE_LOST', 'The attempt has already ended.');
          return invoke(calls as AttemptCalls & JobCalls, method, args);
        },
        log: (level, fields, message) => options.logger[level](fields, message),
      },
      channelOver(this.worker),
    );
    this.started = this.ping();
    this.timer = setInterval(() => this.pulse(), options.pulseMs);
  }

  run({ calls, signal, ...attempt }: Attempt): Promise<void> {
    return this.host(calls, signal, (id) => this.remote.run(id, attempt));
  }

  runJob({ calls, signal }: JobAttempt): Promise<Json> {
    return this.host(calls, signal, (id) => this.remote.runJob(id));
  }

  /** For good, since raising it again takes privileges. */
  lowerPriority(): void {
    // Elsewhere a priority belongs to the whole process.
    if (this.hasLowPriority || process.platform !== 'linux') return;
    this.hasLowPriority = true;
    this.remote.lowerPriority().catch((error) => {
      this.options.logger.debug({}, `An event loop keeps its priority: ${messageOf(error)}`);
    });
  }

  /** Its attempts fail at once, with `error`. The thread is not waited for, since native code cannot be interrupted. */
  end(error?: MillraceError): void {
    clearInterval(this.timer);
    this.remote.$close(error);
    void this.worker.terminate();
  }

  private async host<Result>(
    calls: AttemptCalls | JobCalls,
    signal: AbortSignal,
    run: (id: number) => Promise<Result>,
  ): Promise<Result> {
    const id = this.attemptsMade++;
    const stop = (): void => void this.remote.stop(id).catch(() => undefined);
    this.attempts.set(id, calls);
    this.idlePulses = 0;
    signal.addEventListener('abort', stop);
    try {
      return await run(id);
    } finally {
      signal.removeEventListener('abort', stop);
      this.attempts.delete(id);
    }
  }

  private pulse(): void {
    if (this.pulsesLeft-- === 0) return this.fail('gave no sign of life, and was terminated.');
    void this.ping();
    if (this.attempts.size === 0 && ++this.idlePulses === IDLE_PULSES) this.events.onIdle();
  }

  private ping(): Promise<void> {
    return this.remote.ping().catch(() => undefined);
  }

  private fail(what: string, stack?: string): void {
    if (this.remote.$closed) return;
    const error = new MillraceError('EVENT_LOOP_FAILED', `The event loop of a topic ${what}`);
    this.end(error);
    this.events.onFailure(error, stack);
  }
}

function invoke<Target>(target: Target, method: keyof Target, args: unknown[]): unknown {
  return (target[method] as (...args: unknown[]) => unknown).apply(target, args);
}

/** A Buffer arrives from another thread as a plain Uint8Array. */
function withBuffer({ change, ...letter }: DeadLetter): DeadLetter {
  return { ...letter, change: Buffer.from(change.buffer, change.byteOffset, change.byteLength) };
}
