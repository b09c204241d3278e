import { MAX_NAME_BYTES, MillraceError, type TableName } from '@millrace/contracts';
import pg from 'pg';

export const quoteName: (name: string) => string = pg.escapeIdentifier;
export const quoteText: (text: string) => string = pg.escapeLiteral;

export function quoteTable({ schema, name }: TableName): string {
  return `${quoteName(schema)}.${quoteName(name)}`;
}

export function quoteNames(names: readonly string[]): string {
  return names.map(quoteName).join(', ');
}

/** As a person would type it: quoted only where it must be. */
export function showTable({ schema, name }: TableName): string {
  return [schema, name].map((part) => (/^[a-z_][a-z0-9_]*$/.test(part) ? part : quoteName(part))).join('.');
}

const PART = String.raw`"(?:[^"\0]|"")+"|[^".\0]+`;
const ONE_OR_TWO_PARTS = new RegExp(String.raw`^(?:(${PART})\.)?(${PART})$`);

/** Reads `name` or `schema.name` as SQL does: in lower case, unless it is in double quotes. */
function parseParts(text: string, path: string): string[] {
  const parts = (ONE_OR_TWO_PARTS.exec(text.trim())?.slice(1) ?? [])
    .filter((part) => part !== undefined)
    .map((part) =>
      part.startsWith('"')
        ? part.slice(1, -1).replaceAll('""', '"')
        : part.trim().replace(/[A-Z]/g, (letter) => letter.toLowerCase()),
    );
  if (parts.length > 0 && parts.every((part) => part !== '' && Buffer.byteLength(part) <= MAX_NAME_BYTES)) return parts;
  throw new MillraceError('INVALID_CONFIG', `${JSON.stringify(text)} is not a PostgreSQL name.`, {
    path,
    fix: `Write it as in SQL, such as public.orders or "My Schema"."Order.Line", with at most ${MAX_NAME_BYTES} bytes to a part.`,
  });
}

export function parseTableName(text: string, path: string): TableName {
  const parts = parseParts(text, path);
  return parts.length === 1 ? { schema: 'public', name: parts[0] } : { schema: parts[0], name: parts[1] };
}

export function parseSchemaName(text: string, path: string): string {
  const parts = parseParts(text, path);
  if (parts.length === 1) return parts[0];
  throw new MillraceError('INVALID_CONFIG', `${JSON.stringify(text)} names a table, not a schema.`, {
    path,
    fix: 'Give it as table instead.',
  });
}
