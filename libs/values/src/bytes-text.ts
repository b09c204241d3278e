import { isUtf8 } from 'node:buffer';

/** Bytes that are no text are written as PostgreSQL writes a bytea. */
export function textOfBytes(bytes: Buffer): string {
  return isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : `\\x${bytes.toString('hex')}`;
}

/** Of 32 digits. */
export const uuidOfHex = (hex: string): string =>
  `${hex.slice(0, 8)}-${hex.slice(8, 12)}-${hex.slice(12, 16)}-${hex.slice(16, 20)}-${hex.slice(20)}`;
