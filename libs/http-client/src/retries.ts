import { setTimeout as delay } from 'node:timers/promises';
import { MillraceError } from '@millrace/contracts';
import { isTransient, statusError } from './failures';
import { isSuccess, type HttpReply } from './messages';

export interface RetryPolicy {
  /** The first one included. */
  readonly maxAttempts?: number;
  readonly delayStrategy?: 'exponential' | 'linear';
  readonly delayMs?: number;
  /** Statuses to try again, besides those that always are. */
  readonly statuses?: readonly number[];
  /** Other failed replies to try again. */
  readonly when?: (reply: HttpReply) => boolean;
  /** Told of each failure that is about to be waited out. */
  readonly onRetry?: (failure: MillraceError) => void;
}

const DEFAULT_ATTEMPTS = 5;
const DEFAULT_DELAY_MS = 250;
const MAX_BACK_OFF_MS = 60_000;
const MAX_RETRY_AFTER_MS = 3_600_000;

export const RETRY_SCHEMA = {
  type: 'object',
  title: 'Retries',
  description: 'How a call that failed is made again.',
  properties: {
    maxAttempts: {
      type: 'integer',
      description: `How often a call is made before the listener shows Failed, and starts over. Default: ${DEFAULT_ATTEMPTS}.`,
      minimum: 1,
      maximum: 100,
    },
    delayStrategy: { enum: ['exponential', 'linear'], description: 'How the waits grow. Default: exponential.' },
    delayMs: {
      type: 'integer',
      description: `The first wait, in milliseconds. Default: ${DEFAULT_DELAY_MS}.`,
      minimum: 1,
      maximum: MAX_BACK_OFF_MS,
    },
    statuses: {
      type: 'array',
      description: 'Statuses to try again, besides 408, 423, 425, 429 and 5xx.',
      items: { type: 'integer', minimum: 400, maximum: 599 },
      maxItems: 200,
    },
  },
  additionalProperties: false,
};

/** The header is a number of seconds, or a date by the server's clock. */
export function retryAfterMs({ headers }: Pick<HttpReply, 'headers'>): number {
  const text = String(headers['retry-after'] ?? '').trim();
  const now = Date.parse(String(headers.date)) || Date.now();
  const waitMs = /^\d+(\.\d+)?$/.test(text) ? Number(text) * 1000 : Date.parse(text) - now;
  return waitMs > 0 ? Math.min(waitMs, MAX_RETRY_AFTER_MS) : 0;
}

function backOffMs({ delayStrategy, delayMs = DEFAULT_DELAY_MS }: RetryPolicy, attempt: number): number {
  const waitMs = delayMs * (delayStrategy === 'linear' ? attempt : 2 ** (attempt - 1));
  return Math.min(waitMs, MAX_BACK_OFF_MS) * (1 + Math.random() / 4);
}

function callsForRetry({ statuses, when }: RetryPolicy, reply: HttpReply): boolean {
  return !isSuccess(reply) && (isTransient(reply.status) || !!statuses?.includes(reply.status) || !!when?.(reply));
}

/** Gives the first reply that calls for no retry. Once the attempts are spent, throws the last one's failure. */
export async function withRetries(
  call: () => Promise<HttpReply>,
  policy: RetryPolicy,
  signal: AbortSignal | undefined,
): Promise<HttpReply> {
  for (let attempt = 1; ; attempt++) {
    const outcome = await call().catch((error: unknown) => {
      if (error instanceof MillraceError && error.code === 'HTTP_UNREACHABLE') return error;
      throw error;
    });
    const answered = !(outcome instanceof MillraceError);
    if (answered && !callsForRetry(policy, outcome)) return outcome;
    const failure = answered ? statusError(outcome, 'HTTP_UNAVAILABLE') : outcome;
    const isLast = attempt >= (policy.maxAttempts ?? DEFAULT_ATTEMPTS);
    // The last Retry-After is waited out too, since whoever gets the failure will soon start over.
    const waitMs = Math.max(answered ? retryAfterMs(outcome) : 0, isLast ? 0 : backOffMs(policy, attempt));
    if (waitMs > 0) {
      policy.onRetry?.(failure);
      await delay(waitMs, undefined, { signal }).catch(() => signal?.throwIfAborted());
    }
    if (isLast) throw failure;
  }
}
