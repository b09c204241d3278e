import { Script, createContext } from 'node:vm';
import { invalidField, messageOf } from '@millrace/contracts';
import type { HttpReply, RetryPolicy } from '@millrace/http-client';
import type { RetryCondition, RetryConfig } from './config';

const MAX_MATCHED_BYTES = 64 * 1024;
const MATCH_DEADLINE_MS = 1_000;

let sandbox: { readonly script: Script; readonly context: Record<string, unknown> } | undefined;

function textsOf({ status, body, headers }: HttpReply, part: keyof RetryCondition): string[] {
  if (part === 'responseCode') return [String(status)];
  if (part === 'body') return [body.toString('utf8', 0, MAX_MATCHED_BYTES)];
  return Object.entries(headers).map(([name, value]) => `${name}=${String(value)}`);
}

function matcherOf(part: keyof RetryCondition, source: string, field: string): (reply: HttpReply) => boolean {
  let pattern: RegExp;
  try {
    pattern = new RegExp(source, part === 'header' ? 'i' : '');
  } catch (error) {
    throw invalidField(field, `is not a regular expression: ${messageOf(error)}`, 'Correct it.');
  }
  return (reply) => {
    // Nothing else can end a match that backtracks, and other syncs share the thread.
    sandbox ??= { script: new Script('matches()'), context: createContext() };
    sandbox.context.matches = () => textsOf(reply, part).some((text) => pattern.test(text));
    try {
      return sandbox.script.runInContext(sandbox.context, { timeout: MATCH_DEADLINE_MS }) as boolean;
    } catch {
      throw invalidField(field, 'takes too long to match', 'Write it without a repetition inside another.');
    }
  };
}

/** Throws INVALID_CONFIG. */
export function retryPolicyOf({ conditions = [], ...policy }: RetryConfig = {}): RetryPolicy {
  const tests = conditions.map((condition, at) =>
    Object.entries(condition).map(([part, source]) =>
      matcherOf(part as keyof RetryCondition, source, `lookup.retry.conditions.${at}.${part}`),
    ),
  );
  return { ...policy, when: (reply) => tests.some((all) => all.every((matches) => matches(reply))) };
}
