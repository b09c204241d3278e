export interface Place {
  readonly file: string;
  /** Both from 1. Left out where the whole file is meant. */
  readonly line?: number;
  readonly column?: number;
}

/** None quotes a value, which may be a secret. */
export interface FileFault {
  readonly code: string;
  readonly message: string;
  readonly fix: string;
  /** From the top of the config, such as `listeners.orders.topic.table`. */
  readonly path?: string;
  /** Left out for a fault in something that no file has. */
  readonly place?: Place;
}

export const fileFault = (place: Place, message: string, fix: string): FileFault => ({
  code: 'CONFIG_FILE_INVALID',
  message,
  fix,
  place,
});

/** As editors and terminals link it: `millrace.yaml:12:3`. */
export const showPlace = ({ file, line, column }: Place): string => [file, line, column].filter(Boolean).join(':');

/** A slip of indentation can make a key of what was meant as a value. */
export const showKey = (key: string): string => (/^[\p{L}\p{N} ._()/-]{1,200}$/u.test(key) ? `"${key}"` : 'this key');

export function inFileOrder({ place: first }: FileFault, { place: second }: FileFault): number {
  if (!first || !second) return Number(!first) - Number(!second);
  return first.file === second.file ? (first.line ?? 0) - (second.line ?? 0) : first.file < second.file ? -1 : 1;
}
