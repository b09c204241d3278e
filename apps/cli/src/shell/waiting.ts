import { setTimeout as delay } from 'node:timers/promises';
import { MillraceError } from '@millrace/contracts';
import type { Context } from './command';
import { EXIT } from './exit-codes';
import { failureOf } from './failure';

/** Long enough for the API to be restarted. */
const OUTAGE_MS = 60_000;

/** Ends early, and quietly, with the signal. */
export const pause = (ms: number, signal?: AbortSignal): Promise<void> =>
  delay(ms, undefined, { signal }).catch(() => undefined);

export const isUnreachable = (error: unknown): boolean => failureOf(error).exitCode === EXIT.unreachable;

/** For a command that goes on until Ctrl-C, or until nobody reads it. */
export const untilStopped = ({ io, terminal }: Context): AbortSignal =>
  AbortSignal.any([io.interruption(), terminal.closed]);

export interface Wait<Result> {
  readonly timeoutSeconds: number;
  /** Gives undefined while the wait goes on. */
  look(signal: AbortSignal): Promise<Result | undefined>;
  onOutage(cause: string): void;
  /** What goes on once the wait is given up, and how to follow it. */
  goesOn(): { readonly message: string; readonly fix: string };
}

/** Waits for work that the server does, and that goes on whatever ends the wait. */
export async function waitFor<Result>({ io }: Context, wait: Wait<Result>): Promise<Result> {
  const [interruption, deadline] = [io.interruption(), AbortSignal.timeout(wait.timeoutSeconds * 1000)];
  const signal = AbortSignal.any([interruption, deadline]);
  for (let [intervalMs, answeredAt] = [50, performance.now()]; !signal.aborted;) {
    try {
      const result = await wait.look(signal);
      if (result !== undefined) return result;
      answeredAt = performance.now();
    } catch (error) {
      if (signal.aborted) break;
      if (!isUnreachable(error) || performance.now() - answeredAt > OUTAGE_MS) throw error;
      wait.onOutage(`${failureOf(error).message} Trying again.`);
    }
    await pause(intervalMs, signal);
    intervalMs = Math.min(500, intervalMs * 1.5);
  }
  const { message, fix } = wait.goesOn();
  throw deadline.aborted
    ? new MillraceError('WAIT_TIMED_OUT', `Stopped waiting after ${wait.timeoutSeconds} s. ${message}`, { fix })
    : new MillraceError('INTERRUPTED', `Stopped waiting. ${message}`, { fix });
}
