import type { Row } from '@millrace/contracts';
import { FIRST_CELL, NULL_CELL, TEXT_CELL, TEXT_START, cellEnd, type ByteWriter } from '@millrace/values';

const TAB = 0x09;
const NEWLINE = 0x0a;
const BACKSLASH = 0x5c;
const CAPITAL_N = 0x4e;

function byteTable(pairs: Record<string, string>): Uint8Array {
  const table = new Uint8Array(256);
  for (const [from, to] of Object.entries(pairs)) table[from.charCodeAt(0)] = to.charCodeAt(0);
  return table;
}

/** These escapes mean the same in `COPY` text and in an `E'...'` literal. */
const ESCAPES = byteTable({ '\\': '\\', "'": "'", '\n': 'n', '\r': 'r', '\t': 't', '\0': '0' });
const UNESCAPES = byteTable({ b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' });

export function writeEscaped(writer: ByteWriter, source: Buffer, start: number, end: number): void {
  // Spare room for the separator that follows.
  writer.reserve(2 * (end - start) + 1);
  let out = writer.buffer;
  let at = writer.length;
  for (let index = start; index < end; index++) {
    // Four at a time take little more than half as long.
    for (; index + 4 < end; index += 4, at += 4) {
      const first = source[index];
      const second = source[index + 1];
      const third = source[index + 2];
      const fourth = source[index + 3];
      if ((ESCAPES[first] | ESCAPES[second] | ESCAPES[third] | ESCAPES[fourth]) !== 0) break;
      out[at] = first;
      out[at + 1] = second;
      out[at + 2] = third;
      out[at + 3] = fourth;
    }
    const byte = source[index];
    const escape = ESCAPES[byte];
    if (escape === 0) {
      out[at++] = byte;
      continue;
    }
    out[at++] = BACKSLASH;
    out[at++] = escape;
    if (byte === 0) {
      // As three octal digits, so that the server rejects this one value and no digit after it joins in.
      writer.length = at;
      writer.reserve(2 * (end - index) + 1);
      out = writer.buffer;
      out[at++] = escape;
      out[at++] = escape;
    }
  }
  writer.length = at;
}

/** Writes the columns whose entry in `wanted` is 1 as one line. An unchanged value is written as NULL. */
export function writeCopyLine(writer: ByteWriter, row: Row, wanted: Uint8Array): void {
  for (let column = 0, cell = FIRST_CELL; column < wanted.length; column++) {
    const end = cellEnd(row, cell);
    if (wanted[column] === 1) {
      if (row[cell] === TEXT_CELL) {
        writeEscaped(writer, row, cell + TEXT_START, end);
      } else {
        writer.reserve(3);
        writer.buffer[writer.length++] = BACKSLASH;
        writer.buffer[writer.length++] = CAPITAL_N;
      }
      writer.buffer[writer.length++] = TAB;
    }
    cell = end;
  }
  writer.buffer[writer.length - 1] = NEWLINE;
}

/** Writes one line of `COPY ... TO STDOUT` as a row. */
export function writeRowOfCopyLine(writer: ByteWriter, line: Buffer, columns: number): void {
  writer.uint16(columns);
  writer.reserve(line.length + TEXT_START * columns);
  const out = writer.buffer;
  let at = writer.length;
  for (let index = 0; index < line.length; index++) {
    if (line[index] === BACKSLASH && line[index + 1] === CAPITAL_N) {
      out[at++] = NULL_CELL;
      index += 2;
      continue;
    }
    const cell = at;
    at += TEXT_START;
    for (let byte = line[index]; byte !== TAB && byte !== NEWLINE; byte = line[++index]) {
      if (byte === BACKSLASH) byte = UNESCAPES[line[++index]] || line[index];
      out[at++] = byte;
    }
    out[cell] = TEXT_CELL;
    out.writeUInt32BE(at - cell - TEXT_START, cell + 1);
  }
  writer.length = at;
}
