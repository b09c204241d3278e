import { STATUS_CODES } from 'node:http';
import { type ErrorCode, MillraceError, type Problem } from '@millrace/contracts';
import { type ArgumentsHost, Catch, type ExceptionFilter, HttpException, Logger } from '@nestjs/common';
import type { Request, Response } from 'express';
import { Refusal } from '../input/faults';
import { MAX_BODY_BYTES, MAX_CONFIG_BYTES, takesWholeConfig } from './json-body';

const UNPROCESSABLE = 422;

const STATUSES: Partial<Record<ErrorCode, number>> = {
  MALFORMED_REQUEST: 400,
  UNAUTHORIZED: 401,
  SIGN_IN_EXPIRED: 401,
  FORBIDDEN: 403,
  NOT_FOUND: 404,
  IN_USE: 409,
  EDIT_CONFLICT: 409,
  PLAN_CHANGED: 409,
  LISTENER_STOPPED: 409,
  TOO_MANY_JOBS: 409,
  JOB_ENDED: 409,
  BODY_TOO_LARGE: 413,
  TOO_MANY_TAILS: 429,
  UNEXPECTED: 500,
  NOT_READY: 503,
  STORE_UNAVAILABLE: 503,
  STORE_TOO_NEW: 503,
  FORMAT_TOO_NEW: 503,
  CONNECTOR_APP_DOWN: 503,
  REDIS_UNAVAILABLE: 503,
  KAFKA_UNAVAILABLE: 503,
  DATABASE_UNREACHABLE: 503,
  SECRET_KEY_ROTATED: 503,
};

/** Answers every error as an RFC 9457 problem document. */
@Catch()
export class ProblemFilter implements ExceptionFilter {
  private readonly logger = new Logger('AdminApi');

  catch(thrown: unknown, host: ArgumentsHost): void {
    const error = thrown instanceof MillraceError ? thrown : this.translate(thrown, host.switchToHttp().getRequest());
    const status = error instanceof Refusal ? UNPROCESSABLE : (STATUSES[error.code] ?? UNPROCESSABLE);
    const errors = (error instanceof Refusal ? error.problems : [error]).map(membersOf);
    host
      .switchToHttp()
      .getResponse<Response>()
      .status(status)
      .type('application/problem+json')
      .json({ type: 'about:blank', title: STATUS_CODES[status], status, ...membersOf(error), errors });
  }

  /** The framework's own messages quote the request, so none is passed on. */
  private translate(thrown: unknown, request: Request): MillraceError {
    const status = thrown instanceof HttpException ? thrown.getStatus() : 500;
    if (status === 404) return new MillraceError('NOT_FOUND', 'The API has no such method and path.');
    const limit = takesWholeConfig(request) ? MAX_CONFIG_BYTES : MAX_BODY_BYTES;
    if (status === 413) return new MillraceError('BODY_TOO_LARGE', `The body is larger than ${limit} bytes.`);
    if (status < 500) {
      return new MillraceError('MALFORMED_REQUEST', "The request's path or the encoding of its body cannot be read.", {
        fix: 'Percent-encode the name in the path (write "%" as %25), and send the body as plain JSON.',
      });
    }
    // Nest's logger is the app's, which keeps an error's place and drops its words.
    this.logger.error(thrown instanceof Error ? thrown : new Error(String(thrown)));
    return new MillraceError('UNEXPECTED', 'The request failed unexpectedly.', {
      fix: "Send it again. If this persists, report it with the API's log.",
    });
  }
}

function membersOf({ message, code, path, fix }: Problem): object {
  return { detail: message, code, path, fix };
}
