import { MillraceError } from '@millrace/contracts';

const FIXES: Partial<Record<MillraceError['code'], string>> = {
  NO_POSITION: 'To go on, set autoOffsetReset to Earliest, which hands over every row again, or to Latest.',
  TOO_MANY_DEAD_LETTERS: 'Mend what they name, and run it again.',
};

/** A program shows only an error's message, so that takes in the fix, which must not speak of the API. */
export function forProgram(error: unknown): Error {
  if (!(error instanceof MillraceError)) return error as Error;
  const { code, message, path, cause } = error;
  const fix =
    FIXES[code] ?? error.fix.replace(/(send the request again|enable the listener|set active to true)/, 'run it again');
  return new MillraceError(code, `${message} ${fix}`, { fix, path, cause });
}
