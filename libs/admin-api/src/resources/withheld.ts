import { ERROR_CODES, type ErrorCode, mayQuoteValues, type Problem } from '@millrace/contracts';
import { type Caller, seesValues } from '../caller';

const WITHHELD = "The error may quote a row's values, so reading it needs the role operator.";

export function messageFor(caller: Caller, code: ErrorCode | null, message: string | null): string | null {
  return !seesValues(caller) && code && mayQuoteValues(code) ? WITHHELD : message;
}

export function problemFor(caller: Caller, found: Problem | null | undefined): Problem | null {
  if (!found) return null;
  const { code, message, fix, path } = found;
  const isWithheld = !seesValues(caller) && mayQuoteValues(code);
  return isWithheld ? { code, message: WITHHELD, fix: ERROR_CODES[code].fix } : { code, message, fix, path };
}
