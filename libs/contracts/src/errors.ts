import { ERROR_CODES, type ErrorAction, type ErrorCode } from './error-codes';
import { hasTrait } from './error-codes/traits';

/** An error as it is stored and shown. */
export interface Problem {
  readonly code: ErrorCode;
  /** The cause. */
  readonly message: string;
  readonly fix: string;
  /** The field at fault, such as `topic.table`. */
  readonly path?: string;
}

const BRAND = Symbol.for('millrace.error');

export class MillraceError extends Error implements Problem {
  readonly fix: string;
  readonly path?: string;

  constructor(
    readonly code: ErrorCode,
    message: string,
    details: { fix?: string; path?: string; cause?: unknown } = {},
  ) {
    super(message, { cause: details.cause });
    this.name = 'MillraceError';
    this.fix = details.fix ?? ERROR_CODES[code].fix;
    this.path = details.path;
    Object.defineProperty(this, BRAND, {});
  }

  /** A connector app that standalone loads brings a copy of this class. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return this === MillraceError ? BRAND in Object(value) : super[Symbol.hasInstance](value);
  }

  static from(problem: Problem): MillraceError {
    return new MillraceError(problem.code, problem.message, problem);
  }
}

/** A destination has met a later generation of its writer. That writer is stale, or else its store was restored. */
export class LaterGeneration extends MillraceError {
  constructor(readonly generation: number) {
    super('LEASE_LOST', 'A later generation of the listener holds the mark at the destination.');
  }
}

export function storeRestored(evidence: string): MillraceError {
  return new MillraceError('STORE_RESTORED', `Millrace's store was restored from an older backup: ${evidence}.`);
}

export function messageOf(error: unknown): string {
  // Node reports a refused connection to a name with several addresses as an AggregateError with no message.
  const { message, errors } = (error ?? {}) as Partial<AggregateError>;
  return message || (Array.isArray(errors) && errors.map(messageOf).join('; ')) || String(error);
}

export function problemOf(error: unknown): Problem {
  const { code, message, fix, path } =
    error instanceof MillraceError ? error : new MillraceError('UNEXPECTED', messageOf(error));
  return path === undefined ? { code, message, fix } : { code, message, fix, path };
}

export function actionOf(error: unknown): ErrorAction {
  return ERROR_CODES[problemOf(error).code].action;
}

/** The message and the fix of such an error are for operators alone: neither a viewer nor a log may have them. */
export function mayQuoteValues(code: ErrorCode): boolean {
  return ERROR_CODES[code].action === 'dead-letter' || hasTrait(code, 'passedOn');
}

/** The cause and the fix, for a person. */
export function describeProblem({ message, fix }: Problem): string {
  return `${/[.!?;]$/.test(message) ? message : `${message}.`} ${fix}`;
}

export function isOutage(error: unknown): boolean {
  return hasTrait(problemOf(error).code, 'outage');
}

/** Whether a problem's path is that of this field, or of one inside it. */
export function isWithin(path: string | undefined, parent: string): boolean {
  return `${path}.`.startsWith(`${parent}.`);
}
