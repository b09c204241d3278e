import { FORMAT_VERSIONS, messageOf, MillraceError, requireKnownFormat } from '@millrace/contracts';
import { serverNameOf, tlsFailureOf, tlsVariables, type TlsOptions } from '@millrace/tls';
import { Redis } from 'ioredis';

export interface RedisServer {
  readonly redisUrl: string;
  readonly redisTls?: TlsOptions;
}

const RECONNECT_MS = 500;

/** By the word that starts Redis's reply, or Node's code. */
const FIXES: readonly [RegExp, string][] = [
  [
    /^(WRONGPASS|NOAUTH) /,
    'Put the right user and password in MILLRACE_REDIS_URL, as rediss://user:password@host:6379.',
  ],
  [
    /^NOPERM |^ERR The user executing the script/,
    'Allow the user ~<namespace>:* &<namespace>:* +@read +@write +@scripting +@pubsub +@connection +time +info.',
  ],
  [
    /ECONNRESET|EPIPE|ETIMEDOUT/,
    'Check that the server of MILLRACE_REDIS_URL is up. A port with TLS needs rediss://, and may need MILLRACE_REDIS_TLS_CERT.',
  ],
];

function redisError(error: unknown): MillraceError {
  const failure = tlsFailureOf(error, tlsVariables('MILLRACE_REDIS'));
  const message = failure?.cause ?? messageOf(error);
  const fix = failure?.fix ?? FIXES.find(([pattern]) => pattern.test(message))?.[1];
  return new MillraceError('REDIS_UNAVAILABLE', message, { fix });
}

function tlsOf({ redisUrl, redisTls }: RedisServer): object | undefined {
  const { protocol, hostname } = new URL(redisUrl);
  return protocol === 'rediss:'
    ? { ...redisTls, servername: serverNameOf(hostname.replace(/^\[|\]$/g, '')) }
    : undefined;
}

/** Begins a script: `now` is Redis's clock, in milliseconds. */
export const READ_CLOCK = `
  local time = redis.call('TIME')
  local now = time[1] * 1000 + math.floor(time[2] / 1000)`;

/** Goes before every script, which then does nothing to a newer release's table. One without the field has format 1. */
const REFUSE_NEWER = `
  local format = tonumber(redis.call('HGET', KEYS[1], 'format') or 1)
  if format > ${FORMAT_VERSIONS.registry} then return { 'format', format } end`;

/** Runs scripts on the registry's two keys: the table of subscriptions, and the roll of workers heard from lately. */
export class RedisLink {
  readonly redis: Redis;
  readonly keys: [table: string, roll: string];
  private connectionError: unknown;

  constructor(server: RedisServer, namespace: string, deadlineMs: number) {
    this.keys = [`${namespace}:subscriptions`, `${namespace}:workers`];
    this.redis = new Redis(server.redisUrl, {
      tls: tlsOf(server),
      connectTimeout: deadlineMs,
      commandTimeout: deadlineMs,
      maxRetriesPerRequest: 0,
      retryStrategy: () => RECONNECT_MS,
    });
    this.redis.on('error', (error) => (this.connectionError = error));
    this.redis.on('ready', () => (this.connectionError = undefined));
  }

  /** Fails with `REDIS_UNAVAILABLE` or `FORMAT_TOO_NEW`. */
  async run(script: string, ...values: (string | number)[]): Promise<unknown> {
    const reply = await this.redis
      .eval(REFUSE_NEWER + script, this.keys.length, ...this.keys, ...values)
      // A command says only that it was given up; the connection knows why.
      .catch((error: unknown) => Promise.reject(redisError(this.connectionError ?? error)));
    if (Array.isArray(reply) && reply[0] === 'format')
      requireKnownFormat('registry', Number(reply[1]), `The registry ${this.keys[0]} in Redis`);
    return reply;
  }
}
