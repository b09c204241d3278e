import type { FeedShape } from '@millrace/connector-kit';
import { MAX_COLUMNS, MAX_NAME_BYTES, type Column, type Row } from '@millrace/contracts';
import { cellWriterOf, unreadable } from '@millrace/json-columns';
import { ByteWriter, UNCHANGED_CELL, writeValue } from '@millrace/values';
import type { Reading } from './logical-types';

export interface Field extends Reading {
  readonly name: string;
  /** The text of the value that messages without this field are taken to have. */
  readonly fallback?: string;
}

export type KnownColumn = readonly [name: string, type: string, fallback: string | null];

/** Rows of all the known columns, from messages that have some fields. */
export interface Layout {
  readonly columns: readonly Column[];
  /** A value that is missing or `isUnknown` counts as not sent if that is given, and otherwise as its default. */
  row(members: ReadonlyMap<string, Buffer>, isUnknown?: (value: Buffer | undefined) => boolean): Row;
}

/** Of a field whose value shows no type. */
export const UNKNOWN = 'unknown';
/** Each holds all the values of those before it. */
const WIDENING = [UNKNOWN, 'smallint', 'integer', 'bigint', 'numeric'];

const holds = (wide: string, narrow: string): boolean =>
  wide === narrow ||
  wide === 'text' ||
  narrow === UNKNOWN ||
  (WIDENING.includes(narrow) && WIDENING.indexOf(narrow) < WIDENING.indexOf(wide));

/**
 * The columns that a topic's messages have shown so far. Old and new producers write side by side, so every row has
 * all of them: otherwise an older message would leave a newer one's value standing in its row.
 */
export class LearnedColumns {
  known: readonly KnownColumn[] = [];
  private isSampling = true;
  private layouts = new WeakMap<readonly Field[], Layout>();
  private readonly columnLists = new Map<string, readonly Column[]>();
  private readonly shapes = new WeakMap<readonly Column[], Map<string, FeedShape>>();

  /** `declared` are the types that the config gives. */
  constructor(private readonly declared: ReadonlyMap<string, string> = new Map()) {}

  /** What a listener knew before goes first, since its destination was made by that. */
  endSampling(remembered: readonly KnownColumn[] = []): void {
    const sampled = this.known.filter(([name]) => !remembered.some(([other]) => other === name));
    this.isSampling = false;
    this.change(
      [...remembered, ...sampled].map(([name, type, fallback]) => [name, type === UNKNOWN ? 'text' : type, fallback]),
    );
  }

  /** Cached by the identity of the list. */
  layoutOf(fields: readonly Field[]): Layout {
    let layout = this.layouts.get(fields);
    if (!layout) {
      this.learn(fields);
      this.layouts.set(fields, (layout = this.compile(fields)));
    }
    return layout;
  }

  /** Equal shapes are one object. */
  shapeOf({ columns }: Layout, keyNames: readonly string[]): FeedShape {
    const byKey = this.shapes.get(columns) ?? new Map<string, FeedShape>();
    let shape = byKey.get(keyNames.join('\0'));
    if (shape) return shape;
    shape = { columns, key: keyNames.map((name) => columns.findIndex((column) => column.name === name)) };
    const missing = keyNames[shape.key.indexOf(-1)];
    if (missing !== undefined)
      throw unreadable(`Its key has ${missing}, which is no column. Name the key in topic.key.`);
    this.shapes.set(columns, byKey.set(keyNames.join('\0'), shape));
    return shape;
  }

  private learn(fields: readonly Field[]): void {
    const known = new Map(this.known.map((column) => [column[0], column]));
    for (const { name, type: shown, fallback = null } of fields) {
      if (Buffer.byteLength(name) > MAX_NAME_BYTES || !/^[^\0]+$/.test(name))
        throw unreadable(`${name} cannot be a column's name.`);
      const type = shown === UNKNOWN && !this.isSampling ? (known.get(name)?.[1] ?? 'text') : shown;
      const [, had = type, oldFallback = null] = known.get(name) ?? [];
      known.set(name, [name, holds(type, had) ? type : had, oldFallback ?? fallback]);
    }
    if (known.size > MAX_COLUMNS) throw unreadable(`With its fields the topic has more than ${MAX_COLUMNS} columns.`);
    if (JSON.stringify([...known.values()]) !== JSON.stringify(this.known)) this.change([...known.values()]);
  }

  private change(known: readonly KnownColumn[]): void {
    this.known = known;
    this.layouts = new WeakMap();
  }

  private compile(fields: readonly Field[]): Layout {
    const byName = new Map(fields.map((field) => [field.name, field]));
    const cells = this.known.map(([name, knownType, fallback]) => {
      const field = byName.get(name);
      const type = this.declared.get(name) ?? (!field || holds(knownType, field.type) ? knownType : field.type);
      const write = cellWriterOf(name, !field || field.type === UNKNOWN ? type : field.type, field?.read);
      return { name, type, fallback, write };
    });
    const listed = cells.map(({ name, type }) => ({ name, type }));
    const columns = this.columnLists.get(JSON.stringify(listed)) ?? listed;
    this.columnLists.set(JSON.stringify(listed), columns);
    return {
      columns,
      row(members, isUnknown) {
        const writer = new ByteWriter(256);
        writer.uint16(cells.length);
        for (const { name, fallback, write } of cells) {
          const value = members.get(name);
          if (isUnknown?.(value)) writer.byte(UNCHANGED_CELL);
          else if (value) write(writer, value, 0, value.length);
          else writeValue(writer, fallback);
        }
        return writer.finish();
      },
    };
  }
}
