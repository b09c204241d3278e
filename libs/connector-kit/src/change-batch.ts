import {
  dottedName,
  plainColumnsOf,
  type Change,
  type Column,
  type Row,
  type RowOp,
  type TableShape,
} from '@millrace/contracts';
import { readValue, readValues, timestampText } from '@millrace/values';
import type { EventReader, RowChange } from './events';

/** By column: the source's own text, or null. A value that the source did not send is left out. */
export type RowValues = Readonly<Record<string, string | null>>;

export interface ChangeEvent {
  /** The same each time that the change is delivered. */
  readonly id: string;
  /** Sorts as text, in the order of the changes. */
  readonly position: string;
  /** A change of key comes as a delete and an insert. `copy` is a row that was read from the table. */
  readonly op: RowOp;
  /** As `schema.name`. */
  readonly table: string;
  readonly columns: readonly Pick<Column, 'name' | 'type'>[];
  /** Empty for a truncate, and for a table without a key. */
  readonly key: RowValues;
  readonly before: RowValues | null;
  readonly after: RowValues | null;
  /** ISO 8601, with microseconds. */
  readonly committedAt: string;
  /** The value of `messageKeyExpression`, if there is one. */
  readonly messageKey?: string | null;
}

/** What a run of changes came to, for one row. A truncate stands for all the rows that its table had until then. */
export interface FinalRow extends Pick<ChangeEvent, 'position' | 'table' | 'columns' | 'key'> {
  readonly op: 'upsert' | 'delete' | 'truncate';
  /** Null unless it is an upsert. */
  readonly row: RowValues | null;
}

export interface ChangeBatch {
  /** Every change, in order. */
  readonly changes: readonly ChangeEvent[];
  /** Each row's final state, in the order of their last changes. */
  readonly conflated: readonly FinalRow[];
}

const publicColumns = new WeakMap<TableShape, ChangeEvent['columns']>();

function columnsOf(table: TableShape): ChangeEvent['columns'] {
  if (!publicColumns.has(table)) publicColumns.set(table, plainColumnsOf(table));
  return publicColumns.get(table) as ChangeEvent['columns'];
}

export function valuesOf({ columns }: TableShape, row: Row | null): RowValues | null {
  if (!row) return null;
  const known: [string, string | null][] = [];
  readValues(row).forEach((value, at) => value !== undefined && known.push([columns[at].name, value]));
  return Object.fromEntries(known);
}

function keyValuesOf({ table, before, after }: Change): RowValues {
  const row = after ?? before;
  return row ? Object.fromEntries(table.key.map((at) => [table.columns[at].name, readValue(row, at) ?? null])) : {};
}

function eventOf(change: RowChange, reader: EventReader): ChangeEvent {
  const { op, table, transaction, messageKey } = change;
  return {
    id: reader.idOf(change),
    position: reader.positionOf(change),
    op,
    table: dottedName(table),
    columns: columnsOf(table),
    key: keyValuesOf(change),
    before: valuesOf(table, change.before),
    after: valuesOf(table, change.after),
    committedAt: timestampText(transaction.committedAtMicros),
    ...(messageKey === undefined ? {} : { messageKey }),
  };
}

export function conflateEvents(changes: readonly ChangeEvent[]): FinalRow[] {
  const finals = new Map<string | number, FinalRow>();
  changes.forEach(({ op, position, table, columns, key, after }, at) => {
    if (op === 'truncate') {
      for (const [id, earlier] of finals) if (earlier.table === table) finals.delete(id);
      return finals.set(at, { op, position, table, columns, key, row: null });
    }
    // Rows without a key are only ever added, so each stands for itself.
    const keyValues = Object.values(key);
    const id = keyValues.length > 0 ? JSON.stringify([table, keyValues]) : at;
    const earlier = finals.get(id);
    const row = after && earlier?.columns === columns ? { ...earlier.row, ...after } : after;
    finals.delete(id);
    return finals.set(id, { op: row ? 'upsert' : 'delete', position, table, columns, key, row });
  });
  return [...finals.values()];
}

export function batchOf(changes: readonly Change[], reader: EventReader): ChangeBatch {
  const events = reader.eventsOf(changes).map((change) => eventOf(change, reader));
  return { changes: events, conflated: conflateEvents(events) };
}
