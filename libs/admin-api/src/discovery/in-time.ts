import { MillraceError } from '@millrace/contracts';

const DEADLINE_MS = 30_000;

/** For a request that looks into a user's server. */
export async function inTime<Result>(look: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const ended = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>((_, reject) => {
    const message = `The server gave no answer within ${DEADLINE_MS / 1000} s.`;
    timer = setTimeout(() => reject(new MillraceError('DATABASE_UNREACHABLE', message)), DEADLINE_MS);
  });
  try {
    return await Promise.race([look(ended.signal), late]);
  } finally {
    clearTimeout(timer);
    ended.abort();
  }
}
