import type { FeedShape, FeedTable, RowEvent } from '@millrace/connector-kit';
import type { Json } from '@millrace/contracts';
import { membersOf, unreadable } from '@millrace/json-columns';
import type { LogRecord } from '@millrace/kafka';
import type { AvroSchema } from './avro-schema';
import { KEY_COLUMN, keyMembersOf, OTHER_KEY_COLUMN, plainTable, timeOf, withKey, type Decoder } from './decoder';
import { LearnedColumns, type Field, type KnownColumn, type Layout } from './learned-columns';
import { jsonString, valueBytesOf, type MessageParts } from './message-parts';
import { chosenKey, type Naming } from './named-columns';

/** A schema's fields, and which of them are the key. */
interface Keyed {
  readonly fields: readonly Field[];
  readonly key: readonly string[];
  /** Set if the message's key is one of them. */
  readonly keyColumn: string | undefined;
}

type Memory = {
  readonly columns: readonly KnownColumn[];
  readonly key: readonly string[];
  readonly keyColumn?: string;
};

/** For a value that is no record. */
const VALUE_COLUMN = 'value';
const NO_FIELDS: readonly Field[] = [];

/** For Avro without `columns`: each field of a message's record is a column. */
export class AvroDecoder implements Decoder {
  readonly learnsColumns = true;
  private readonly learned = new LearnedColumns();
  private readonly schemas = new WeakMap<AvroSchema, Keyed>();
  private last: Omit<Keyed, 'fields'> | undefined;

  constructor(
    private readonly naming: Naming,
    private readonly parts: MessageParts,
  ) {}

  get memory(): Json {
    return this.last ? { columns: this.learned.known, key: this.last.key, keyColumn: this.last.keyColumn } : null;
  }

  set memory(saved: Json) {
    const memory = saved as Memory | null;
    this.learned.endSampling(memory?.columns);
    if (memory) this.last ??= { key: memory.key, keyColumn: memory.keyColumn };
  }

  describe(): FeedTable {
    const shape = this.last && this.shapeOf(this.learned.layoutOf(NO_FIELDS), this.last);
    return plainTable(shape ?? null, this.naming.topic.tombstones);
  }

  decode(record: LogRecord, id: string): RowEvent | null {
    const [value, atMs] = [valueBytesOf(record), timeOf(record.timestampMs)];
    if (!value) return this.naming.topic.tombstones === 'ignore' ? null : this.deleteOf(record, id);
    const { json, avro } = this.parts.avro(value);
    const keyed = this.keyedOf(avro);
    const members = avro.fields ? membersOf(json) : new Map([[VALUE_COLUMN, json]]);
    if (!members) throw unreadable('Its value is null.');
    if (keyed.keyColumn) members.set(keyed.keyColumn, jsonString(this.parts.keyText(record) ?? id));
    const layout = this.learned.layoutOf(keyed.fields);
    const shape = this.shapeOf(layout, (this.last = keyed));
    return { op: 'upsert', after: withKey(layout.row(members), shape), shape, id, atMs };
  }

  /** Until a topic has shown a row, there is none to delete. */
  private deleteOf(record: LogRecord, id: string): RowEvent | null {
    const key = this.parts.key(record);
    if (!key) throw unreadable('It has neither a key nor a value.');
    if (!this.last) return null;
    const { keyColumn } = this.last;
    const names = this.last.key.filter((name) => name !== keyColumn);
    const members = keyMembersOf(key.json, names);
    if (keyColumn) members.set(keyColumn, jsonString(this.parts.keyText(record) ?? ''));
    const layout = this.learned.layoutOf(NO_FIELDS);
    const shape = this.shapeOf(layout, this.last);
    const before = withKey(
      layout.row(members, (value) => !value),
      shape,
    );
    return { op: 'delete', before, shape, id, atMs: timeOf(record.timestampMs) };
  }

  private shapeOf(layout: Layout, { key }: Pick<Keyed, 'key'>): FeedShape {
    return this.learned.shapeOf(layout, key);
  }

  private keyedOf(schema: AvroSchema): Keyed {
    let keyed = this.schemas.get(schema);
    if (keyed) return keyed;
    const own = schema.fields ?? [{ name: VALUE_COLUMN, type: schema.root.type, read: schema.root.read }];
    const name = own.some((field) => field.name === KEY_COLUMN) ? OTHER_KEY_COLUMN : KEY_COLUMN;
    const all = [{ name, type: 'text' }, ...own];
    // A stray message without the key is that message's fault, once others have had it.
    const chosen = chosenKey(this.naming, [...all, ...this.learned.known.map(([name]) => ({ name }))]);
    const key = chosen.length > 0 ? chosen : [name];
    keyed = key.includes(name) ? { fields: all, key, keyColumn: name } : { fields: own, key, keyColumn: undefined };
    this.schemas.set(schema, keyed);
    return keyed;
  }
}
