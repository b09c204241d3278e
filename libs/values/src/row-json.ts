import type { Column, Row } from '@millrace/contracts';
import type { ByteWriter } from './byte-writer';
import { FIRST_CELL, NULL_CELL, TEXT_START, UNCHANGED_CELL, cellEnd } from './row';

type Kind = 'number' | 'boolean' | 'json' | 'string';

const [OPEN, CLOSE, COMMA, QUOTE, BACKSLASH, SPACE, ZERO, NINE, LETTER_T] = Buffer.from('{},"\\ 09t');
const [NULL, TRUE, FALSE] = ['null', 'true', 'false'].map((word) => Buffer.from(word));

/** `json` stays a string: unlike `jsonb` it may repeat a key or hold \u0000, which nesting it would lose. */
export function jsonKindOf(type: string): Kind {
  if (/^(smallint|integer|bigint|real|double precision|numeric(\(.*\))?)$/.test(type)) return 'number';
  return type === 'boolean' ? 'boolean' : type === 'jsonb' ? 'json' : 'string';
}

function writeJsonString(writer: ByteWriter, source: Buffer, start: number, end: number): void {
  writer.byte(QUOTE);
  let plainFrom = start;
  for (let index = start; index < end; index++) {
    const byte = source[index];
    if (byte >= SPACE && byte !== QUOTE && byte !== BACKSLASH) continue;
    writer.range(source, plainFrom, index);
    writer.text(JSON.stringify(String.fromCharCode(byte)).slice(1, -1));
    plainFrom = index + 1;
  }
  writer.range(source, plainFrom, end);
  writer.byte(QUOTE);
}

/** Writes rows as JSON objects, straight from their bytes, so that numbers keep every digit. */
export class RowJson {
  private readonly members: ({ label: Buffer; kind: Kind } | undefined)[];

  /** `only` picks some of the columns, by index. */
  constructor(columns: readonly Column[], only?: readonly number[]) {
    const wanted = only ? columns.slice(0, Math.max(-1, ...only) + 1) : columns;
    this.members = wanted.map(({ name, type }, index) =>
      only && !only.includes(index)
        ? undefined
        : { label: Buffer.from(`${JSON.stringify(name)}:`), kind: jsonKindOf(type) },
    );
  }

  /** An unchanged value is left out. */
  write(writer: ByteWriter, row: Row): void {
    let separator = OPEN;
    let cell = FIRST_CELL;
    for (const member of this.members) {
      const [tag, start, end] = [row[cell], cell + TEXT_START, cellEnd(row, cell)];
      cell = end;
      if (!member || tag === UNCHANGED_CELL) continue;
      writer.byte(separator);
      separator = COMMA;
      writer.range(member.label, 0, member.label.length);
      // NaN and the infinities, which end in a letter, are no JSON numbers.
      const isNumber = member.kind === 'number' && row[end - 1] >= ZERO && row[end - 1] <= NINE;
      if (tag === NULL_CELL) writer.bytes(NULL);
      else if (member.kind === 'boolean') writer.bytes(row[start] === LETTER_T ? TRUE : FALSE);
      else if (isNumber || member.kind === 'json') writer.range(row, start, end);
      else writeJsonString(writer, row, start, end);
    }
    if (separator === OPEN) writer.byte(OPEN);
    writer.byte(CLOSE);
  }
}
