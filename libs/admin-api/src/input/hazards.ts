import { MillraceError } from '@millrace/contracts';

const MAX_DEPTH = 32;

/** Refuses what no code that reads a body is ready for. */
export function refuseHazards(value: unknown, depth = 1): void {
  if (typeof value === 'string' && value.includes('\0')) throw hazard('holds a NUL character', 'Remove it.');
  if (typeof value !== 'object' || value === null) return;
  if (depth > MAX_DEPTH) throw hazard(`is nested more than ${MAX_DEPTH} deep`, 'Send a flatter one.');
  for (const [key, inner] of Object.entries(value)) {
    if (key in Object.prototype) throw hazard(`has the reserved key "${key}"`, 'Use another name.');
    refuseHazards(inner, depth + 1);
  }
}

function hazard(complaint: string, fix: string): MillraceError {
  return new MillraceError('MALFORMED_REQUEST', `The body ${complaint}.`, { fix });
}
