import type { FeedShape, FeedTable, RowEvent } from '@millrace/connector-kit';
import type { Column, Row } from '@millrace/contracts';
import {
  copyCell,
  DOCUMENT_COLUMN,
  JsonColumns,
  JsonPath,
  cellWriterOf,
  impliedColumns,
  unreadable,
  type CellWriter,
} from '@millrace/json-columns';
import { headersOf, type LogRecord } from '@millrace/kafka';
import { HEADER_BYTES, schemaIdOf } from '@millrace/schema-registry';
import { ByteWriter, RowSlab, textOfBytes, UNCHANGED_CELL, timestampText, writeValue } from '@millrace/values';
import { KEY_COLUMN, OTHER_KEY_COLUMN, keyPartsOf, plainTable, timeOf, withKey, type Decoder } from './decoder';
import { isUnreadable, valueBytesOf, type MessageParts } from './message-parts';
import { chosenKey, namesInUse, type Naming } from './named-columns';
import { PARTS, type MessageColumn } from './topic';

type Part = (typeof PARTS)[number];

const SLAB_BYTES = 256 * 1024;
const EMPTY = Buffer.from('{}');

function isPlainText(bytes: Buffer, start: number, end: number): boolean {
  for (let at = start; at < end; at++) if (bytes[at] === 0 || bytes[at] > 0x7f) return false;
  return true;
}

/** For JSON, and for Avro with `columns`: the config alone says what the columns are. */
export class ColumnDecoder implements Decoder {
  readonly learnsColumns = false;
  private readonly shape: FeedShape;
  private readonly groups: { readonly part: Part; readonly columns: JsonColumns }[];
  /** Whether the first column is the message's key. */
  private readonly hasKeyColumn: boolean;
  private readonly keyCells: { readonly column: number; readonly name: string; readonly write: CellWriter }[];
  private readonly slab = new RowSlab(SLAB_BYTES);

  constructor(
    private readonly naming: Naming,
    private readonly parts: MessageParts,
  ) {
    const { topic } = naming;
    const implied = (): MessageColumn[] =>
      impliedColumns(topic, [KEY_COLUMN, DOCUMENT_COLUMN.name], namesInUse(naming));
    const given: readonly MessageColumn[] = topic.columns ?? [...implied(), DOCUMENT_COLUMN];
    const configs = PARTS.map((part) => given.filter(({ from = 'value' }) => from === part));
    this.groups = PARTS.map((part, at) => ({ part, columns: new JsonColumns(configs[at]) })).filter(
      ({ part, columns }) => part === 'value' || columns.columns.length > 0,
    );
    const own = this.groups.flatMap(({ columns }) => columns.columns);
    const keyColumn: Column = {
      name: own.some(({ name }) => name === KEY_COLUMN) ? OTHER_KEY_COLUMN : KEY_COLUMN,
      type: 'text',
    };
    const chosen = chosenKey(naming, [keyColumn, ...own]);
    const key = chosen.length > 0 ? chosen : [keyColumn.name];
    this.hasKeyColumn = !topic.columns || key.includes(keyColumn.name);
    const columns = this.hasKeyColumn ? [keyColumn, ...own] : own;
    this.shape = { columns, key: key.map((name) => columns.findIndex((column) => column.name === name)) };
    this.keyCells = own.flatMap(({ name, type }, at) => {
      const { path, from = 'value' } = configs.flat()[at];
      const nameInKey = (path && new JsonPath(path, 'topic.columns').steps?.at(-1)) ?? name;
      const column = at + Number(this.hasKeyColumn);
      const isInKey = key.includes(name) && (from === 'value' || from === 'key');
      return isInKey ? { column, name: String(nameInKey), write: cellWriterOf(name, type) } : [];
    });
  }

  describe(): FeedTable {
    return plainTable(this.shape, this.naming.topic.tombstones);
  }

  decode(record: LogRecord, id: string): RowEvent | null {
    const atMs = timeOf(record.timestampMs);
    if (record.valueStart >= 0) return { op: 'upsert', after: this.rowOf(record, id), id, atMs };
    return this.naming.topic.tombstones === 'ignore' ? null : { op: 'delete', before: this.keyRowOf(record), id, atMs };
  }

  private rowOf(record: LogRecord, id: string): Row {
    const writer = this.slab.begin(this.shape.columns.length);
    if (this.hasKeyColumn) this.writeKey(writer, record, id);
    for (const { part, columns } of this.groups) {
      if (part === 'value' && this.naming.topic.messageFormat !== 'avro') this.writeJson(writer, columns, record);
      else columns.writeCells(writer, this.documentOf(part, record));
    }
    return withKey(this.slab.end(), this.shape);
  }

  /** A message without a key is a row of its own. */
  private writeKey(writer: ByteWriter, record: LogRecord, id: string): void {
    const { bytes, keyStart, keyEnd } = record;
    if (keyStart < 0) return writeValue(writer, this.shape.key.includes(0) ? id : null);
    if (this.naming.topic.keyFormat || !isPlainText(bytes, keyStart, keyEnd))
      return writeValue(writer, this.parts.keyText(record));
    copyCell(writer, bytes, keyStart, keyEnd);
  }

  /** A registry's serializer for JSON puts a schema's id before it. */
  private writeJson(writer: ByteWriter, columns: JsonColumns, { bytes, valueStart, valueEnd }: LogRecord): void {
    if (schemaIdOf(bytes, valueStart, valueEnd) === undefined)
      return columns.writeCells(writer, bytes, valueStart, valueEnd);
    try {
      columns.writeCells(writer, bytes, valueStart + HEADER_BYTES, valueEnd);
    } catch (error) {
      throw isUnreadable(error)
        ? unreadable(`${error.message} If it is Avro, set topic.messageFormat to avro.`)
        : error;
    }
  }

  private documentOf(part: Part, record: LogRecord): Buffer {
    if (part === 'value') return this.parts.avro(valueBytesOf(record) as Buffer).json;
    if (part === 'key') return this.parts.key(record)?.json ?? EMPTY;
    if (part === 'headers') {
      const headers = [...headersOf(record)].map(([name, value]) => [name, value && textOfBytes(value)]);
      return Buffer.from(JSON.stringify(Object.fromEntries(headers)));
    }
    const { partition, offset, timestampMs } = record;
    const timestamp = timeOf(timestampMs) && timestampText(timestampMs * 1000);
    const [topic, key] = [this.naming.topic.topicName, this.parts.keyText(record)];
    return Buffer.from(JSON.stringify({ topic, partition, offset, timestamp, key }));
  }

  private keyRowOf(record: LogRecord): Row {
    const key = this.parts.key(record);
    if (!key) throw unreadable('It has neither a key nor a value.');
    const found = keyPartsOf(
      key.json,
      this.keyCells.map(({ name }) => name),
    );
    const writer = new ByteWriter(64);
    writer.uint16(this.shape.columns.length);
    this.shape.columns.forEach((_, column) => {
      const at = this.keyCells.findIndex((cell) => cell.column === column);
      const part = found[at];
      if (column === 0 && this.hasKeyColumn) this.writeKey(writer, record, '');
      else if (part) this.keyCells[at].write(writer, part, 0, part.length);
      else writer.byte(UNCHANGED_CELL);
    });
    return withKey(writer.finish(), this.shape);
  }
}
