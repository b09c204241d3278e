import type { Page } from '@millrace/api-client';
import { MillraceError } from '@millrace/contracts';

export type { Page };

export interface PageRequest {
  readonly limit: number;
  readonly cursor: string | undefined;
}

export const DEFAULT_LIMIT = 100;

export const SERIAL_KEYS = /^\d{1,18}$/;

interface Ordered<Row> {
  /** What any key looks like. */
  readonly keys: RegExp;
  keyOf(row: Row): string;
  read(after: string | undefined, limit: number): Promise<Row[]>;
}

/** A cursor holds the last key of its page, so rows that come and go meanwhile shift nothing. */
export async function readPage<Row>({ limit, cursor }: PageRequest, rows: Ordered<Row>): Promise<Page<Row>> {
  const after = cursor ? Buffer.from(cursor, 'base64url').toString() : undefined;
  if (after !== undefined && (cursorAt(after) !== cursor || !rows.keys.test(after))) throw foreignCursor();
  const found = await rows.read(after, limit + 1);
  const items = found.slice(0, limit);
  return { items, next: found.length > limit ? cursorAt(rows.keyOf(items[limit - 1])) : null };
}

function cursorAt(key: string): string {
  return Buffer.from(key).toString('base64url');
}

export function foreignCursor(): MillraceError {
  return new MillraceError('MALFORMED_REQUEST', 'cursor is not one that this list gave.', {
    path: 'cursor',
    fix: 'Send the "next" of the page before, or no cursor for the first page.',
  });
}
