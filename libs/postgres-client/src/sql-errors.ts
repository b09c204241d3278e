import { MillraceError, messageOf, type ErrorCode } from '@millrace/contracts';
import { showEndpoint, type Endpoint } from './connection-url';
import { SELF_HOSTED, slotsExhaustedFix } from './hosting';
import { SESSION_CHANGED, sharedSessionError } from './pooled-session';

/** By SQLSTATE, or by its class. */
const CODES: Record<string, ErrorCode | undefined> = {
  '08': 'DATABASE_UNREACHABLE',
  '28': 'LOGIN_REFUSED',
  '3D000': 'DATABASE_MISSING',
  '42501': 'PRIVILEGE_MISSING',
  '53400': 'SLOTS_EXHAUSTED',
  '55006': 'SLOT_IN_USE',
  '57P01': 'DATABASE_UNREACHABLE',
  '57P02': 'DATABASE_UNREACHABLE',
  '57P03': 'DATABASE_UNREACHABLE',
};

export interface ServerError {
  readonly severity: string;
  readonly code: string;
  readonly message: string;
  /** The server's own function that reported it. */
  readonly routine?: string;
}

function isServerError(error: unknown): error is ServerError {
  return typeof (error as Partial<ServerError> | undefined)?.severity === 'string';
}

export function sqlStateOf(error: unknown): string | undefined {
  const cause = error instanceof MillraceError ? error.cause : error;
  return isServerError(cause) ? cause.code : undefined;
}

/** Bad data, or what a constraint refuses. The server's words about it may quote a row. */
export const isBadValue = (error: unknown): boolean => /^2[23]/.test(sqlStateOf(error) ?? '');

/** A trigger may RAISE any state, with a row's values in its words. */
function codeOf({ code, routine }: ServerError): ErrorCode {
  return routine === 'exec_stmt_raise'
    ? 'DATABASE_ERROR'
    : (CODES[code] ?? CODES[code.slice(0, 2)] ?? 'DATABASE_ERROR');
}

export function classify(error: unknown, endpoint: Endpoint, hosting = SELF_HOSTED): MillraceError {
  if (error instanceof MillraceError) return error;
  if (sqlStateOf(error) === SESSION_CHANGED) return sharedSessionError(endpoint, hosting);
  const code = isServerError(error) ? codeOf(error) : 'DATABASE_UNREACHABLE';
  const fix = code === 'SLOTS_EXHAUSTED' ? slotsExhaustedFix(hosting) : undefined;
  return new MillraceError(code, `PostgreSQL at ${showEndpoint(endpoint)}: ${messageOf(error)}`, { fix, cause: error });
}
