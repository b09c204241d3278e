import { MillraceError } from '@millrace/contracts';
import { withDeadline } from '@millrace/pipeline';

const DEADLINE_MS = 30_000;

const tooLate = (): Error =>
  new MillraceError('DATABASE_UNREACHABLE', `The server gave no answer within ${DEADLINE_MS / 1000} s.`);

/** For a request that looks into a user's server. The signal is aborted once it ends, in any way. */
export function inTime<Result>(look: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const ended = new AbortController();
  return withDeadline(() => look(ended.signal), DEADLINE_MS, tooLate).finally(() => ended.abort());
}
