import { ApiError } from './api-error';

function keyOf(typed: string): string {
  if (!/^\s*[[{]/.test(typed)) return JSON.stringify(typed);
  try {
    JSON.parse(typed);
    return typed;
  } catch {
    const detail = `The key ${typed} is not valid JSON.`;
    const fix = 'Write a key of several columns as [17, "b"], and text that begins with a bracket as ["[text"].';
    throw new ApiError('problem', 400, { code: 'MALFORMED_REQUEST', detail, fix });
  }
}

/** Built as text, since a long number in a key would lose digits if it were parsed. */
export function backfillBody(tables: readonly string[] | undefined, keys: readonly string[] = []): string {
  const fields = [
    tables && `"tables":${JSON.stringify(tables)}`,
    keys.length > 0 && `"keys":[${keys.map(keyOf).join()}]`,
  ];
  return `{${fields.filter(Boolean).join()}}`;
}
