import { withDeadline } from '@millrace/pipeline';

/** An app answers only so many calls at once, so a check that hangs has to give up its place. */
export const CHECK_DEADLINE_MS = 30_000;

/** Rejects when the time is up, even if an author's code goes on. 0 is no limit. */
export function inTime<Result>(timeoutMs: number, run: () => Promise<Result>): Promise<Result> {
  return withDeadline(
    run,
    timeoutMs > 0 ? timeoutMs : Infinity,
    () => new Error(`It took over ${timeoutMs / 1000} s.`),
  );
}
