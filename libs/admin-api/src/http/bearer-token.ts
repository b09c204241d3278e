import { MillraceError } from '@millrace/contracts';
import type { Request, RequestHandler } from 'express';
import type { Sessions } from '../resources/sessions';

export function tokenOf({ headers }: Request): string | undefined {
  return /^Bearer +(.+)$/i.exec(headers.authorization ?? '')?.[1];
}

/** For all under /v1 but the exchange of a sign-in code. Leaves the caller in `response.locals`. */
export function requireToken(sessions: Sessions): RequestHandler {
  return async (request, response, next) => {
    if (request.method === 'POST' && request.path === '/session') return next();
    const token = tokenOf(request);
    response.locals.caller = token && (await sessions.identify(token));
    if (response.locals.caller) return next();
    response.setHeader('WWW-Authenticate', 'Bearer');
    const message = token
      ? 'The bearer token is wrong, or has expired or been revoked.'
      : 'The request has no bearer token.';
    next(new MillraceError('UNAUTHORIZED', message));
  };
}
