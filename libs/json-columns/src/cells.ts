import { Fault } from '@millrace/filter-language';
import { type ByteWriter, NULL_CELL, TEXT_CELL } from '@millrace/values';
import { elementsOf } from './json-parts';
import { LETTER_N, OPEN_ARRAY, OPEN_OBJECT, QUOTE, textAt, unreadable } from './json-text';
import { copyCell, shortcutOf } from './shortcuts';
import { scalarSpellerOf } from './spellers';

/** Writes the checked JSON value at these bytes as a row's cell. A negative `start` is a missing value. */
export type CellWriter = (writer: ByteWriter, json: Buffer, start: number, end: number) => void;

/** Gives a checked JSON value, which is not `null`, as PostgreSQL's text. It may throw a `Fault`. */
export type Reader = (json: Buffer, start: number, end: number) => string;

export const isJsonType = (type: string): boolean => type === 'json' || type === 'jsonb';

/** A PostgreSQL array of these texts. */
function arrayLiteral(elements: readonly (string | null)[]): string {
  const quoted = (text: string): string =>
    /^$|^null$|[\s"\\{},]/i.test(text) ? `"${text.replace(/["\\]/g, '\\$&')}"` : text;
  return `{${elements.map((text) => (text === null ? 'NULL' : quoted(text))).join(',')}}`;
}

export function arrayReaderOf(read: Reader): Reader {
  return (json, start, end) => {
    const elements = elementsOf(json.subarray(start, end));
    if (!elements) throw new Fault('it is not an array');
    return arrayLiteral(elements.map((part) => (part[0] === LETTER_N ? null : read(part, 0, part.length))));
  };
}

export function readerOf(type: string): Reader {
  if (isJsonType(type)) return (json, start, end) => json.toString('utf8', start, end);
  if (type.endsWith('[]')) return arrayReaderOf(readerOf(type.slice(0, -2)));
  const spell = scalarSpellerOf(type);
  const takesAnything = type === 'text' || type.startsWith('character varying');
  return (json, start, end) => {
    if (!takesAnything && (json[start] === OPEN_OBJECT || json[start] === OPEN_ARRAY)) {
      throw new Fault(`it is an ${json[start] === OPEN_ARRAY ? 'array' : 'object'}`);
    }
    return spell(textAt(json, start, end), json[start] === QUOTE);
  };
}

/** What it gives throws DOCUMENT_UNREADABLE, and quotes no value. `ownReader` is for values in some other encoding. */
export function cellWriterOf(name: string, type: string, ownReader?: Reader): CellWriter {
  const read = ownReader ?? readerOf(type);
  const shortcut = ownReader ? undefined : isJsonType(type) ? copyCell : shortcutOf(type);
  return (writer, json, start, end) => {
    if (start < 0 || json[start] === LETTER_N) return writer.byte(NULL_CELL);
    if (shortcut?.(writer, json, start, end)) return;
    try {
      const text = read(json, start, end);
      writer.byte(TEXT_CELL);
      writer.sizedText(text);
    } catch (error) {
      throw error instanceof Fault ? unreadable(`The value of ${name} does not fit ${type}: ${error.message}.`) : error;
    }
  };
}
