import type { FeedEvent, FeedShape, FeedTable, RowEvent } from '@millrace/connector-kit';
import type { Json, Row } from '@millrace/contracts';
import { membersOf, unreadable } from '@millrace/json-columns';
import type { LogRecord } from '@millrace/kafka';
import { TEXT_CELL, cellAt } from '@millrace/values';
import { indexOfName } from './named-columns';

/** Turns the messages of one format into events. */
export interface Decoder {
  /** Whether its columns come from the messages, so that it has to see some before it can `describe`. */
  readonly learnsColumns: boolean;
  describe(): FeedTable;
  /** Null for a message that says nothing new. Throws DOCUMENT_UNREADABLE. */
  decode(record: LogRecord, id: string): FeedEvent | null;
  /** What it has to remember of the messages so far. It is kept in the cursor. */
  memory?: Json;
}

export const KEY_COLUMN = 'key';
/** Where a message has a column of that name itself. */
export const OTHER_KEY_COLUMN = 'message_key';

/** Later than any true time, and than a count of microseconds can hold. */
const MAX_TIME_MS = 9e12;

export const timeOf = (ms: number): number | undefined => (ms > 0 && ms < MAX_TIME_MS ? Math.floor(ms) : undefined);

/** What a topic of plain messages has in common, whatever their encoding. */
export function plainTable(shape: FeedShape | null, tombstones = 'delete'): FeedTable {
  const ops: RowEvent['op'][] = tombstones === 'delete' ? ['upsert', 'delete'] : ['upsert'];
  const oldValuesFix =
    'A message has no old values, and a tombstone has only its key. Read the new row alone; if tombstones do not matter, set topic.tombstones to ignore.';
  return { shape, ops, oldValuesFix };
}

export function withKey(row: Row, { columns, key }: FeedShape): Row {
  for (const column of key) {
    if (row[cellAt(row, column)] !== TEXT_CELL)
      throw unreadable(`It has no value for the key ${columns[column].name}.`);
  }
  return row;
}

/** Of what Kafka Connect's JSON converter writes with schemas. Undefined for any other JSON. */
export function connectPartsOf(json: Buffer): { schema: Buffer; payload: Buffer } | undefined {
  const members = membersOf(json);
  const [schema, payload] = [members?.get('schema'), members?.get('payload')];
  return members?.size === 2 && schema && payload ? { schema, payload } : undefined;
}

/** What a message's key has for each of a row's key columns. The key of one column may be just its value. */
export function keyPartsOf(json: Buffer, names: readonly string[]): (Buffer | undefined)[] {
  const key = connectPartsOf(json)?.payload ?? json;
  const members = membersOf(key);
  if (!members) return names.length === 1 ? [key] : [];
  return names.map((name) => [...members.values()][indexOfName([...members.keys()], name)]);
}

/** The same by name, without those that it lacks. */
export function keyMembersOf(json: Buffer, names: readonly string[]): Map<string, Buffer> {
  return new Map(keyPartsOf(json, names).flatMap((part, at) => (part ? [[names[at], part]] : [])));
}
