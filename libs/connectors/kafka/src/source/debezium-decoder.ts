import type { FeedShape, FeedTable, RowEvent } from '@millrace/connector-kit';
import type { Json, Row } from '@millrace/contracts';
import { unreadable } from '@millrace/json-columns';
import type { LogRecord } from '@millrace/kafka';
import { digestOf } from '@millrace/values';
import { keyMembersOf, timeOf, withKey, type Decoder } from './decoder';
import { Envelopes, type Envelope, type Members } from './envelopes';
import { LearnedColumns, type Field, type KnownColumn, type Layout } from './learned-columns';
import { keyBytesOf, type MessageParts } from './message-parts';
import { chosenKey, type Naming } from './named-columns';
import { requireTypes } from './require-types';

type Memory = {
  readonly columns: readonly KnownColumn[];
  readonly key: readonly string[] | null;
  /** By partition: a digest of the key, if its last message was a delete, which its tombstone only repeats. */
  readonly deleted: Readonly<Record<number, string>>;
};

const OPS = new Map<string, RowEvent['op']>(
  Object.entries({ c: 'insert', r: 'copy', u: 'update', d: 'delete' } as const),
);
const NO_FIELDS: readonly Field[] = [];
const OLD_VALUES_FIX = 'Give the original table REPLICA IDENTITY FULL, and set topic.debezium.oldValues to true.';

const digestOfKey = (record: LogRecord): string => digestOf(keyBytesOf(record)?.toString('latin1') ?? null);
const isMissing = (value: Buffer | undefined): boolean => !value;

/** For Debezium's envelope: the rows of the table that it follows. */
export class DebeziumDecoder implements Decoder {
  readonly learnsColumns = true;
  private readonly envelopes: Envelopes;
  private readonly learned: LearnedColumns;
  private readonly typed = new WeakSet<readonly Field[]>();
  private key: readonly string[] | null = null;
  private deleted: Record<number, string> = {};
  private last: Envelope | undefined;

  constructor(
    private readonly naming: Naming,
    parts: MessageParts,
    private readonly isOnePartition: () => boolean,
  ) {
    this.envelopes = new Envelopes(naming.topic, parts);
    this.learned = new LearnedColumns(this.envelopes.declared);
  }

  get memory(): Json {
    return { columns: this.learned.known, key: this.key, deleted: { ...this.deleted } } satisfies Memory;
  }

  set memory(saved: Json) {
    const memory = saved as Partial<Memory> | null;
    this.learned.endSampling(memory?.columns);
    this.key = memory?.key ?? this.key;
    this.deleted = { ...memory?.deleted };
  }

  describe(): FeedTable {
    const shape = this.last && this.key && this.learned.shapeOf(this.learned.layoutOf(NO_FIELDS), this.key);
    return {
      shape: shape ?? null,
      oldValuesFix: this.hasOldValues(this.last) ? null : OLD_VALUES_FIX,
      warnings: shape ? this.warningsFor(shape) : [],
    };
  }

  decode(record: LogRecord, id: string): RowEvent | null {
    const lastDeleted = this.deleted[record.partition];
    delete this.deleted[record.partition];
    const envelope = this.envelopes.of(record);
    if (!envelope) {
      const isNews = this.naming.topic.tombstones !== 'ignore' && lastDeleted !== digestOfKey(record);
      return isNews ? this.tombstoneOf(record, id) : null;
    }
    if (envelope.op === 't') return this.truncateOf(envelope, id);
    const event = this.eventOf(envelope, record, id);
    if (event.op === 'delete') this.deleted[record.partition] = digestOfKey(record);
    return event;
  }

  private warningsFor({ columns }: FeedShape): string[] {
    const { declared } = this.envelopes;
    const unknown = [...declared.keys()].filter((typed) => !columns.some(({ name }) => name === typed));
    return unknown.length > 0 ? [`topic.columns names ${unknown.join(', ')}, which its messages do not have.`] : [];
  }

  private eventOf(envelope: Envelope, record: LogRecord, id: string): RowEvent {
    const { before, after, connector } = envelope;
    const op = OPS.get(envelope.op);
    if (!op) throw unreadable('Its op is none of c, r, u, d and t.');
    const row = op === 'delete' ? before : after;
    if (!row) throw unreadable(`It has no object as its ${op === 'delete' ? 'before' : 'after'}.`);
    const fields = envelope.fields ?? this.envelopes.fieldsShownBy(row);
    const layout = this.learned.layoutOf(fields);
    const key = this.keyOf(layout, record);
    const shape = this.learned.shapeOf(layout, key);
    if (key.length === 0 && (op === 'update' || op === 'delete')) {
      throw unreadable('It changes a row, and has no key to find that by. Name the columns of one in topic.key.');
    }
    if (!envelope.fields && !this.typed.has(fields)) {
      requireTypes(this.naming, this.envelopes.declared, { fields, key, connector });
      this.typed.add(fields);
    }
    [this.key, this.last] = [key, envelope];
    const { isUnavailable } = this.envelopes;
    const common = { op, shape, id, atMs: timeOf(envelope.atMs) };
    if (op !== 'delete') {
      const old = op === 'update' && before ? this.oldRowOf(envelope, before, key) : undefined;
      return {
        ...common,
        before: old,
        after: withKey(layout.row(row, op === 'copy' ? undefined : isUnavailable), shape),
      };
    }
    if (!this.hasOldValues(envelope)) this.requireTrueKey(record, key);
    return { ...common, before: withKey(this.oldRowOf(envelope, row, key), shape) };
  }

  /** Without REPLICA IDENTITY FULL, Debezium makes up the other values of an old row. */
  private oldRowOf(envelope: Envelope, before: Members, key: readonly string[]): Row {
    const known = this.hasOldValues(envelope) ? before : new Map([...before].filter(([name]) => key.includes(name)));
    return this.learned
      .layoutOf(envelope.fields ?? this.envelopes.fieldsShownBy(before))
      .row(known, (value) => !value || this.envelopes.isUnavailable(value));
  }

  private requireTrueKey(record: LogRecord, key: readonly string[]): void {
    const sent = this.naming.topic.key && this.envelopes.keyOf(record)?.members;
    const madeUp = sent && key.find((name) => !sent.has(name));
    if (madeUp) throw unreadable(`It deletes a row, and Debezium may have made up its ${madeUp}. ${OLD_VALUES_FIX}`);
  }

  private keyOf({ columns }: Pick<Layout, 'columns'>, record: LogRecord): readonly string[] {
    const members = this.naming.topic.key ? undefined : this.envelopes.keyOf(record)?.members;
    return members ? [...members.keys()] : chosenKey(this.naming, columns);
  }

  /** Compaction can leave it without its delete. */
  private tombstoneOf(record: LogRecord, id: string): RowEvent | null {
    const key = this.envelopes.keyOf(record);
    if (!key && this.key?.length !== 0) throw unreadable('It has neither a key nor a value.');
    if (!key || !this.key) return null;
    const names = this.key;
    const members = keyMembersOf(key.json, names);
    const given = new Map([
      ...this.learned.known.map(([name, type]) => [name, type] as const),
      ...this.envelopes.declared,
    ]);
    const layout = this.learned.layoutOf(key.fields ?? this.envelopes.fieldsShownBy(members, given));
    const shape = this.learned.shapeOf(layout, names);
    return {
      op: 'delete',
      before: withKey(layout.row(members, isMissing), shape),
      shape,
      id,
      atMs: timeOf(record.timestampMs),
    };
  }

  private truncateOf({ atMs }: Envelope, id: string): RowEvent | null {
    if (!this.isOnePartition()) {
      throw unreadable('It truncates the table, and with several partitions nothing tells which rows came before it.');
    }
    return (
      this.key && {
        op: 'truncate',
        shape: this.learned.shapeOf(this.learned.layoutOf(NO_FIELDS), this.key),
        id,
        atMs: timeOf(atMs),
      }
    );
  }

  private hasOldValues(envelope: Envelope | undefined): boolean {
    return this.naming.topic.debezium?.oldValues ?? (envelope?.connector ?? 'postgresql') !== 'postgresql';
  }
}
