import type { RowChange } from '@millrace/connector-kit';
import { dottedName, type Row, type TableShape } from '@millrace/contracts';
import { onlyKeyOf, RowJson, rowOf } from '@millrace/values';
import { invalid } from '../config';
import { JSON_ENCODING } from '../encoding/json';
import { rowWriterOf, type RowField } from '../encoding/row-writer';
import type { Encoding, Field, Schema, Write } from '../encoding/schema';
import { framed, keyWriterOf, type Draft, type Format, type Framing, type RecordKind } from './format';
import { JOURNAL_FIELDS } from './journal-fields';
import { PLAIN_TYPES, TEXT } from './plain-types';

const TOMBSTONE = [{ value: null }];

/** A table's rows with no envelope. In Avro every field is optional, so that a registry lets columns come and go. */
class PlainRows {
  readonly keySchema: Schema | null;
  readonly valueSchema: Schema;
  private readonly fields: RowField[];

  constructor(
    private readonly table: TableShape,
    name: string,
    added: readonly Field[] = [],
  ) {
    this.fields = table.columns.map((column, at) => {
      const type = PLAIN_TYPES[column.type] ?? TEXT;
      return { column: at, type, schema: { ...type.schema, optional: true, field: column.name }, unknown: null };
    });
    const schemas = this.fields.map(({ schema }) => schema);
    const keyFields = table.key.map((column) => schemas[column]);
    this.keySchema = keyFields.length > 0 ? { type: 'struct', name: `${name}.Key`, fields: keyFields } : null;
    this.valueSchema = { type: 'struct', name: `${name}.Value`, fields: [...schemas, ...added] };
  }

  keyWriter({ encoding, key }: Framing): Format['key'] {
    return keyWriterOf(this.keySchema && framed(key, this.writer(encoding, this.table.key)));
  }

  writer(encoding: Encoding, only?: readonly number[]): Write<Row> {
    if (encoding === JSON_ENCODING) {
      const json = new RowJson(this.table.columns, only);
      return (out, row) => json.write(out, row);
    }
    const fields = only?.map((column) => this.fields[column]) ?? this.fields;
    return rowWriterOf(
      encoding,
      fields,
      encoding.jointsOf({ type: 'struct', fields: fields.map(({ schema }) => schema) }),
    );
  }
}

/** The row after each change, and a tombstone for a delete. `name` is the table's default topic. */
export function rowFormat(table: TableShape, name: string): Draft {
  const rows = new PlainRows(table, name);
  return {
    keySchema: rows.keySchema,
    valueSchema: rows.valueSchema,
    finish(framing) {
      const write = framed(framing.value, rows.writer(framing.encoding));
      const whole: RecordKind[] = [{ value: (out, { after }) => write(out, after as Row) }];
      return {
        key: rows.keyWriter(framing),
        recordsOf: ({ op }) => (op === 'truncate' ? [] : op === 'delete' ? TOMBSTONE : whole),
      };
    },
  };
}

/** A row's columns and its journal fields. An update is its old row and then its new one. */
export function auditFormat(table: TableShape, name: string, journalFields: readonly string[]): Draft {
  const added = journalFields.map((field): Field => ({ type: 'string', optional: true, field: `A_${field}` }));
  const taken = table.columns.find((column) => added.some(({ field }) => field === column.name));
  if (taken) {
    const message = `${dottedName(table)} has a column ${taken.name}, which an audit record has too.`;
    throw invalid('format', message, "Give the column an alias in the listener's fields, or a mapping.");
  }
  const rows = new PlainRows(table, name, added);
  const nothing = rowOf(table.columns.map(() => undefined));

  // What was fetched afterwards may be newer than the change.
  const imageOf = ({ before, after, supplied }: RowChange, isOld: boolean): Row =>
    isOld ? (before ?? onlyKeyOf(after as Row, table)) : (supplied ?? after ?? before ?? nothing);
  return {
    keySchema: rows.keySchema,
    valueSchema: rows.valueSchema,
    finish(framing) {
      const { encoding } = framing;
      const [writeRow, writeText] = [rows.writer(encoding), encoding.writerOf({ type: 'string', optional: true })];
      const joints = encoding.jointsOf(rows.valueSchema).slice(table.columns.length);
      const kindOf = (isOld: boolean): RecordKind => {
        const write: Write<RowChange> = (out, event) => {
          const start = out.length;
          writeRow(out, imageOf(event, isOld));
          // The object goes on, so its brace is taken back. An empty one needs no comma either.
          const isEmpty = encoding === JSON_ENCODING && --out.length === start + 1;
          journalFields.forEach((field, at) => {
            out.range(joints[at], isEmpty && at === 0 ? 1 : 0, joints[at].length);
            writeText(out, JOURNAL_FIELDS[field](event, kind));
          });
          out.bytes(joints[journalFields.length]);
        };
        const kind = { value: framed(framing.value, write), isOld, idSuffix: isOld ? '-before' : undefined };
        return kind;
      };
      const [old, current] = [kindOf(true), kindOf(false)];
      return { key: rows.keyWriter(framing), recordsOf: ({ op }) => (op === 'update' ? [old, current] : [current]) };
    },
  };
}
