import { ApiError } from '@millrace/api-client';
import { ERROR_CODES, problemOf, type ErrorCode } from '@millrace/contracts';
import type { Terminal } from '../terminal/terminal';
import { dim, red, type Text } from '../terminal/text';
import { EXIT, type ExitCode } from './exit-codes';

export interface Fault {
  readonly code: string;
  readonly message: string;
  readonly fix: string;
  /** The field at fault. */
  readonly path?: string;
  /** Printed before the message: such as `millrace.yaml:12:3`. */
  readonly where?: string;
}

/** Thrown to end a command with several faults at once, or with an exit code of its own choice. */
export class Failure extends Error {
  constructor(
    readonly faults: readonly Fault[],
    readonly exitCode: ExitCode = exitCodeOf(faults[0].code),
  ) {
    super(faults[0].message);
  }
}

const EXIT_BY_CODE: Partial<Record<ErrorCode, ExitCode>> = {
  UNAUTHORIZED: EXIT.notAllowed,
  FORBIDDEN: EXIT.notAllowed,
  NOT_READY: EXIT.unreachable,
  NO_API_HERE: EXIT.unreachable,
  STORE_UNAVAILABLE: EXIT.unreachable,
  INVALID_CONFIG: EXIT.badInput,
  WAIT_TIMED_OUT: EXIT.timedOut,
  INTERRUPTED: EXIT.interrupted,
};

function exitCodeOf(code: string): ExitCode {
  const refused = ERROR_CODES[code as ErrorCode]?.action === 'refuse';
  return EXIT_BY_CODE[code as ErrorCode] ?? (refused ? EXIT.badInput : EXIT.failed);
}

export function failureOf(error: unknown): Failure {
  if (error instanceof Failure) return error;
  if (!(error instanceof ApiError)) return new Failure([problemOf(error)]);
  const faults = error.errors.map(({ detail, ...fault }) => ({ ...fault, message: detail }));
  if (error.kind === 'unreachable') return new Failure(faults, EXIT.unreachable);
  if (error.status === 401)
    return new Failure([{ ...faults[0], fix: "Set MILLRACE_TOKEN to a token of this API, such as its admin's." }]);
  return new Failure(faults, error.status === 422 ? EXIT.badInput : undefined);
}

/** The same failure, with each fault changed. */
export function reworded(error: unknown, reword: (fault: Fault) => Fault): Failure {
  const { faults, exitCode } = failureOf(error);
  return new Failure(faults.map(reword), exitCode);
}

/** A mistyped command line is quoted back, and may hold a URL. */
const withoutPasswords = (text: string): string => text.replace(/(:\/\/[^\s:/]*:)\S*@/g, '$1***@');

function linesOf({ code, message, fix, where }: Fault): Text[] {
  return [
    [red('Error: '), where ? `${where}: ` : '', message, dim(` [${code}]`)],
    ['  Fix: ', fix],
  ];
}

export function reportFailure(terminal: Terminal, error: unknown): ExitCode {
  const { faults, exitCode } = failureOf(error);
  const shown = faults.map(({ code, message, fix, path, where }) => ({
    code,
    message: withoutPasswords(message),
    fix,
    path,
    where,
  }));
  if (terminal.json) terminal.printJson({ error: { ...shown[0], errors: shown } });
  else terminal.note(...shown.flatMap(linesOf));
  return exitCode;
}
