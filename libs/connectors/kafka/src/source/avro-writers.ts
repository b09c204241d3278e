import { isUtf8 } from 'node:buffer';
import { Fault, spellerOf } from '@millrace/filter-language';
import { MAX_DEPTH, MAX_DOCUMENT_BYTES, type Reader } from '@millrace/json-columns';
import { uuidOfHex, type ByteWriter } from '@millrace/values';
import { misread, type AvroBytes } from './avro-bytes';

/** Reads one Avro value, and writes it as JSON. */
export type JsonWriter = (from: AvroBytes, json: ByteWriter, depth: number) => void;

const spellReal = spellerOf('real');

/** JSON has no number for NaN and the infinities, so they become strings. */
const numberOrString = (text: string): string => (/\d$/.test(text) ? text : JSON.stringify(text));
const floatText = (value: number): string => (Object.is(value, -0) ? '-0' : String(value));

export const bytesWriter =
  (size?: number): JsonWriter =>
  (from, json) =>
    json.text(`"${from.take(size ?? from.count()).toString('base64')}"`);

const writeString: JsonWriter = (from, json) => {
  const bytes = from.take(from.count());
  if (!isUtf8(bytes)) throw misread('a string is not UTF-8');
  json.text(JSON.stringify(bytes.toString()));
};

export const PRIMITIVE_WRITERS: ReadonlyMap<string, JsonWriter> = new Map<string, JsonWriter>([
  ['null', (_, json) => json.text('null')],
  ['boolean', (from, json) => json.text(choose(['false', 'true'], from.bytes[from.skip(1)]))],
  ['int', (from, json) => json.text(String(from.long()))],
  ['long', (from, json) => json.text(String(from.long()))],
  ['float', (from, json) => json.text(numberOrString(spellReal(floatText(from.bytes.readFloatLE(from.skip(4))))))],
  ['double', (from, json) => json.text(numberOrString(floatText(from.bytes.readDoubleLE(from.skip(8)))))],
  ['bytes', bytesWriter()],
  ['string', writeString],
]);

export function choose<Choice>(choices: readonly Choice[], index: number): Choice {
  if (index in choices) return choices[index];
  throw misread('it makes a choice that the schema does not have');
}

function requireRoom(json: ByteWriter, depth: number): void {
  if (depth >= MAX_DEPTH) throw misread(`it is nested more than ${MAX_DEPTH} deep`);
  if (json.length > MAX_DOCUMENT_BYTES) throw misread(`it holds more than ${MAX_DOCUMENT_BYTES} bytes`);
}

/** The list may be filled later, since a record can hold itself. */
export function recordWriter(members: readonly { label: string; write: JsonWriter }[]): JsonWriter {
  return (from, json, depth) => {
    requireRoom(json, depth);
    json.text('{');
    for (const { label, write } of members) {
      json.text(label);
      write(from, json, depth + 1);
    }
    json.text('}');
  };
}

export function collectionWriter(kind: 'array' | 'map', write: JsonWriter): JsonWriter {
  const [open, close] = kind === 'map' ? '{}' : '[]';
  return (from, json, depth) => {
    json.text(open);
    from.eachItem((isFirst) => {
      requireRoom(json, depth);
      if (!isFirst) json.text(',');
      if (kind === 'map') {
        writeString(from, json, depth);
        json.text(':');
      }
      write(from, json, depth + 1);
    });
    json.text(close);
  };
}

/** Writes what a value means in place of how it is stored: a date for a count of days. */
export function logicalWriter(write: JsonWriter, type: string, read: Reader): JsonWriter {
  const quote = type.startsWith('numeric') ? numberOrString : JSON.stringify;
  return (from, json, depth) => {
    const start = json.length;
    write(from, json, depth);
    try {
      const text = read(json.buffer, start, json.length);
      json.length = start;
      json.text(quote(text));
    } catch (error) {
      throw error instanceof Fault ? misread(`a value is no ${type}, as ${error.message}`) : error;
    }
  };
}

export const writeDuration: JsonWriter = (from, json) => {
  const [months, days, millis] = [0, 1, 2].map(() => from.bytes.readUInt32LE(from.skip(4)));
  json.text(`"P${months}M${days}DT${Math.floor(millis / 1000)}.${String(millis % 1000).padStart(3, '0')}S"`);
};

export const writeFixedUuid: JsonWriter = (from, json) => json.text(`"${uuidOfHex(from.take(16).toString('hex'))}"`);
