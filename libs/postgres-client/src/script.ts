import type { Row } from '@millrace/contracts';
import { ByteWriter, NULL_CELL, TEXT_START, cellEnd } from '@millrace/values';
import { writeEscaped } from './copy-text';

const MESSAGE_HEADER_BYTES = 5;
const COPY_DONE = Buffer.from([0x63, 0, 0, 0, 4]);
/** The server starts on a message only once it has all of it in memory. */
const COPY_MESSAGE_BYTES = 64 * 1024;

function startQuery(capacity: number): ByteWriter {
  const writer = new ByteWriter(capacity);
  writer.text('Q');
  writer.length = MESSAGE_HEADER_BYTES;
  return writer;
}

function finishQuery(writer: ByteWriter): Buffer {
  writer.buffer.writeUInt32BE(writer.length - 1, 1);
  return writer.finish();
}

function copyMessages(data: Buffer): Buffer[] {
  const messages: Buffer[] = [];
  for (let at = 0; at < data.length; at += COPY_MESSAGE_BYTES) {
    const [header, part] = [Buffer.from('d....'), data.subarray(at, at + COPY_MESSAGE_BYTES)];
    header.writeUInt32BE(part.length + MESSAGE_HEADER_BYTES - 1, 1);
    messages.push(header, part);
  }
  return [...messages, COPY_DONE];
}

/**
 * Statements and the data of their `COPY`s, as protocol messages. The server runs one query's statements as one
 * transaction and takes the data as it reaches each `COPY`, so all of it is sent without waiting.
 */
export class Script {
  private readonly query = startQuery(2048);
  private readonly copies: ByteWriter[] = [];

  sql(text: string): void {
    this.query.text(text);
  }

  /** A cell as an untyped literal, which the server reads with the column's own input function. */
  literal(row: Row, cell: number): void {
    if (row[cell] === NULL_CELL) return this.sql('null');
    this.sql("E'");
    writeEscaped(this.query, row, cell + TEXT_START, cellEnd(row, cell));
    this.query.byte(0x27);
  }

  /** Gives the writer for its lines. */
  copyInto(target: string, expectedBytes: number): ByteWriter {
    this.sql(`copy ${target} from stdin;`);
    const data = new ByteWriter(expectedBytes + 1024);
    this.copies.push(data);
    return data;
  }

  /** Call it once. `first` is SQL to run ahead of the rest. */
  messages(first = ''): Buffer[] {
    this.query.byte(0);
    let query = this.query;
    if (first) {
      query = startQuery(first.length + this.query.length);
      query.text(first);
      query.range(this.query.buffer, MESSAGE_HEADER_BYTES, this.query.length);
    }
    return [finishQuery(query), ...this.copies.flatMap((data) => copyMessages(data.finish()))];
  }
}
