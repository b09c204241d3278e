import { setMaxListeners } from 'node:events';
import { constants, getPriority, setPriority } from 'node:os';
import type { MessagePort } from 'node:worker_threads';
import type { Json, Logger } from '@millrace/contracts';
import type { Attempt, AttemptCalls, JobAttempt, JobCalls } from '@millrace/runtime';
import { createBirpc } from 'birpc';
import { channelOver, type LoopFunctions, type MainFunctions, type StoreCalls } from './protocol';

/** Leaves a thread about a third of a core that another wants too: enough for its small syncs not to pause. */
const NICENESS = 3;

interface Work {
  pump(attempt: Attempt): Promise<void>;
  job(attempt: JobAttempt): Promise<Json>;
}

function remote<Calls extends object>(call: (method: keyof Calls, args: unknown[]) => unknown): Calls {
  return new Proxy({} as Calls, {
    get:
      (_, method) =>
      (...args: unknown[]) =>
        call(method as keyof Calls, args),
  });
}

/** An event loop's side of the port. `prepare` is given what the main thread lends, and returns how to run the work. */
export function serveAttempts(port: MessagePort, prepare: (store: StoreCalls, logger: Logger) => Work): void {
  const running = new Map<number, AbortController>();
  async function untilStopped<Result>(id: number, run: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    const stopping = new AbortController();
    setMaxListeners(0, stopping.signal);
    running.set(id, stopping);
    try {
      return await run(stopping.signal);
    } finally {
      running.delete(id);
    }
  }
  const main = createBirpc<MainFunctions, LoopFunctions>(
    {
      ping: () => undefined,
      run: (id, attempt) => untilStopped(id, (signal) => work.pump({ ...attempt, calls: callsOf(id), signal })),
      runJob: (id) => untilStopped(id, (signal) => work.job({ calls: jobCallsOf(id), signal })),
      stop: (id) => running.get(id)?.abort(),
      lowerPriority: () => setPriority(Math.min(getPriority() + NICENESS, constants.priority.PRIORITY_LOW)),
    },
    channelOver(port),
  );

  const callsOf = (id: number): AttemptCalls => ({
    save: async (...args) => void (await main.attempt(id, 'save', args)),
    cut: async (...args) => void (await main.attempt(id, 'cut', args)),
    report: (...args) => void main.attempt.asEvent(id, 'report', args),
    count: (...args) => void main.attempt.asEvent(id, 'count', args),
    healthy: (...args) => void main.attempt.asEvent(id, 'healthy', args),
    nextWatch: (...args) => main.attempt(id, 'nextWatch', args) as Promise<string | null | undefined>,
    showTail: async (...args) => void (await main.attempt(id, 'showTail', args)),
  });
  const jobCallsOf = (id: number): JobCalls => remote<JobCalls>((method, args) => main.attempt(id, method, args));
  const log = (level: keyof Logger) => (fields: object, message: string) =>
    void main.log.asEvent(level, fields, message);

  const store = remote<StoreCalls>((method, args) => main.store(method, args));
  const work = prepare(store, { debug: log('debug'), info: log('info'), warn: log('warn'), error: log('error') });
}
