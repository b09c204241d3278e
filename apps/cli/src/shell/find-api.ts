import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { MillraceClient } from '@millrace/api-client';
import { isLoopback, messageOf, MillraceError } from '@millrace/contracts';
import type { Io } from './io';

export interface ApiAddress {
  readonly url: string;
  readonly token: string;
}

function localUrl({ MILLRACE_HOST: host, MILLRACE_PORT: port }: Io['env']): string {
  const reachable = !host || host === '0.0.0.0' || host === '::' ? '127.0.0.1' : host;
  return `http://${reachable.includes(':') ? `[${reachable}]` : reachable}:${port || 8420}`;
}

function parse(text: string, from: string): URL {
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password && !url.search && !url.hash) return url;
  throw new MillraceError('INVALID_SETTING', `${from} is not the address of an API.`, {
    fix: 'Set MILLRACE_URL to one such as http://127.0.0.1:8420, and give the token as MILLRACE_TOKEN.',
  });
}

const noToken = (cause: string, fix: string): MillraceError => new MillraceError('UNAUTHORIZED', cause, { fix });

/** Standalone's own token is an admin's, so it goes only to where standalone listens on this machine. */
function localToken(url: URL, { env, cwd }: Pick<Io, 'env' | 'cwd'>): string {
  if (url.href !== URL.parse(localUrl(env))?.href || !isLoopback(url.hostname))
    throw noToken(`There is no token for ${url.origin}.`, 'Set MILLRACE_TOKEN.');
  const path = resolve(cwd, env.MILLRACE_DATA_DIR || '.millrace', 'admin-token');
  try {
    return env.MILLRACE_ADMIN_TOKEN || readFileSync(path, 'utf8');
  } catch (error) {
    const missing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    throw noToken(
      `MILLRACE_TOKEN is not set, and ${missing ? `there is no ${path}` : `${path} cannot be read: ${messageOf(error)}`}.`,
      'Set MILLRACE_URL and MILLRACE_TOKEN, or run this in the folder where "millrace start" runs.',
    );
  }
}

export function findApi(io: Pick<Io, 'env' | 'cwd'>): ApiAddress {
  const { MILLRACE_URL, MILLRACE_TOKEN } = io.env;
  const url = MILLRACE_URL
    ? parse(MILLRACE_URL, 'MILLRACE_URL')
    : parse(localUrl(io.env), 'MILLRACE_HOST with MILLRACE_PORT');
  return { url: url.href.replace(/(\/v1)?\/*$/, ''), token: MILLRACE_TOKEN || localToken(url, io) };
}

export const connect = (io: Io): MillraceClient => new MillraceClient(findApi(io));
