import { capitalized } from '@millrace/api-client';
import type { Schema } from './schema';

const INITIALS = new Set(['api', 'ca', 'http', 'id', 'json', 'jwt', 'sasl', 'sql', 'ssl', 'tls', 'uri', 'url', 'wal']);

/** `timeoutMs` gives "Timeout (ms)", and `sasl_username` "SASL username". */
export function wordsOf(key: string): string {
  const words = key
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[\s_-]+/)
    .map((word) => (INITIALS.has(word) ? word.toUpperCase() : word === 'ms' ? '(ms)' : word))
    .join(' ');
  return capitalized(words);
}

export const labelOf = (key: string, schema: Schema): string => schema.title ?? wordsOf(key);
