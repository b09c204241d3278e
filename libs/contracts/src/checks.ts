import type { Check } from './connector';
import { problemOf } from './errors';

/** `scope` is a sentence that says who can do without what has failed. */
export function failedCheck(name: string, error: unknown, scope?: string): Check {
  const { message, fix } = problemOf(error);
  return { name, status: 'failed', message: scope ? `${message} ${scope}` : message, fix };
}

/** Passes with what the probe says, unless that throws. */
export async function checkThat(name: string, probe: () => string | Promise<string>, scope?: string): Promise<Check> {
  try {
    return { name, status: 'passed', message: await probe() };
  } catch (error) {
    return failedCheck(name, error, scope);
  }
}
