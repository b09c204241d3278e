import {
  MillraceError,
  type Change,
  type Position,
  type Problem,
  type TableShape,
  type Transaction,
  type Witness,
} from '@millrace/contracts';
import { ByteWriter, readValues, writeValue, type Value } from '@millrace/values';
import { BodyReader, type LaterPieces } from './body-reader';
import { rangeOfText, shapeOfText, witnessOfText } from './frame-json';
import { unreadable } from './unreadable';

/** The changes of one lane in `(after, through]`. */
export interface Frame {
  readonly after: Position;
  readonly through: Position;
  readonly gap?: Problem;
  readonly changes: readonly Change[];
}

/** An op's index is its stored code: add to the end only. */
const OPS = [
  'insert',
  'update',
  'delete',
  'truncate',
  'copy',
  'marker',
  'copy-start',
  'copy-end',
  'copy-end-unproven',
  'sweep',
  'shape',
  'seen',
] as const;
const OP_MASK = 0x0f;
const HAS_BEFORE = 0x10;
const HAS_AFTER = 0x20;
/** A byte of the rarer flags below follows the rows. */
const HAS_NOTES = 0x40;
const HAS_SUPPLIED = 0x01;
const UNCERTAIN = 0x02;
const INSERT_ONLY = 0x04;
const HALVES = [undefined, 'old', 'new'] as const;
const HALF_SHIFT = 3;
const HALF_MASK = 0x18;
const EARLY = 0x20;
const REQUESTS = [undefined, 'row', 'shaped', 'event'] as const;
const REQUEST_SHIFT = 6;
/** These two entries hold for the changes that follow them. */
const TRANSACTION_ENTRY = 0x80;
const TABLE_ENTRY = 0x81;
/** Table numbers start over. */
const NEW_TABLES_ENTRY = 0x82;
/** Holds for the next change alone: a row of its message key and its old one. */
const MESSAGE_KEYS_ENTRY = 0x83;
/** So does this one. */
const WITNESS_ENTRY = 0x84;
/** Follows the entry of its transaction. */
const WRITERS_ENTRY = 0x85;
/** A transaction with the position of the one before it, as the events of a feed's batch have. */
const SAME_POSITION_ENTRY = 0x86;

// Far more than any writer makes. What is decoded takes many times the room of its bytes, so damage must stop here.
const MAX_CHANGES = 1_000_000;

const shapeTexts = new WeakMap<TableShape, string>();

function textOfShape(shape: TableShape): string {
  let text = shapeTexts.get(shape);
  if (text === undefined) shapeTexts.set(shape, (text = JSON.stringify(shape)));
  return text;
}

function writeChange(
  writer: ByteWriter,
  { op, index, before, after, supplied, uncertain, insertOnly, half, early, requested }: Change,
): void {
  const notes =
    (supplied ? HAS_SUPPLIED : 0) |
    (uncertain ? UNCERTAIN : 0) |
    (insertOnly ? INSERT_ONLY : 0) |
    (early ? EARLY : 0) |
    (requested ? REQUESTS.indexOf(requested) << REQUEST_SHIFT : 0) |
    (half ? HALVES.indexOf(half) << HALF_SHIFT : 0);
  writer.byte(OPS.indexOf(op) | (before ? HAS_BEFORE : 0) | (after ? HAS_AFTER : 0) | (notes ? HAS_NOTES : 0));
  writer.uint32(index);
  if (before) writer.bytes(before);
  if (after) writer.bytes(after);
  if (notes) writer.byte(notes);
  if (supplied) writer.bytes(supplied);
}

export function encodeChanges({ after, through, gap, changes }: Frame, writer = new ByteWriter()): Buffer {
  writer.sizedText(JSON.stringify({ after, through, gap }));
  writeEntries(writer, changes);
  return writer.finish();
}

/** What it writes refers to nothing before it, so runs of entries can be joined. */
export function writeEntries(writer: ByteWriter, changes: readonly Change[]): void {
  if (changes.length > 0) writer.byte(NEW_TABLES_ENTRY);
  const tableNumbers = new Map<TableShape, number>();
  let table: TableShape | undefined;
  let transaction: Transaction | undefined;
  for (const change of changes) {
    if (change.transaction !== transaction) {
      const hasSamePosition = change.transaction.position === transaction?.position;
      transaction = change.transaction;
      writer.byte(hasSamePosition ? SAME_POSITION_ENTRY : TRANSACTION_ENTRY);
      if (!hasSamePosition) writer.sizedText(transaction.position);
      writer.sizedText(transaction.id);
      writer.double(transaction.committedAtMicros);
      if (transaction.writers !== undefined) {
        writer.byte(WRITERS_ENTRY);
        writer.sizedText(transaction.writers);
      }
    }
    if (change.table !== table) {
      table = change.table;
      const known = tableNumbers.get(table);
      writer.byte(TABLE_ENTRY);
      writer.uint32(known ?? tableNumbers.size);
      if (known === undefined) {
        tableNumbers.set(table, tableNumbers.size);
        writer.sizedText(textOfShape(table));
      }
    }
    if (change.messageKey !== undefined) {
      writer.byte(MESSAGE_KEYS_ENTRY);
      writer.uint16(2);
      writeValue(writer, change.messageKey);
      writeValue(writer, change.oldMessageKey);
    }
    if (change.witness) {
      writer.byte(WITNESS_ENTRY);
      writer.sizedText(JSON.stringify(change.witness));
    }
    writeChange(writer, change);
  }
}

function withNotes(change: Change, reader: BodyReader): Change {
  const notes = reader.byte();
  return {
    ...change,
    supplied: notes & HAS_SUPPLIED ? reader.row(change.table.columns.length) : undefined,
    uncertain: (notes & UNCERTAIN) !== 0,
    insertOnly: (notes & INSERT_ONLY) !== 0,
    requested: REQUESTS[notes >> REQUEST_SHIFT],
    early: (notes & EARLY) !== 0,
    half: HALVES[(notes & HALF_MASK) >> HALF_SHIFT],
  };
}

function readFrame(reader: BodyReader): Frame {
  const range = rangeOfText(reader.text());
  const changes: Change[] = [];
  const tables: TableShape[] = [];
  let table: TableShape | undefined;
  let transaction: Transaction | undefined;
  let keys: Value[] | undefined;
  let witness: Witness | undefined;
  while (!reader.isAtEnd) {
    const entry = reader.byte();
    if (entry === TRANSACTION_ENTRY) {
      transaction = { position: reader.text(), id: reader.text(), committedAtMicros: reader.double() };
    } else if (entry === SAME_POSITION_ENTRY && transaction) {
      transaction = { position: transaction.position, id: reader.text(), committedAtMicros: reader.double() };
    } else if (entry === NEW_TABLES_ENTRY) {
      tables.length = 0;
    } else if (entry === MESSAGE_KEYS_ENTRY) {
      keys = readValues(reader.row(2));
    } else if (entry === WITNESS_ENTRY) {
      witness = witnessOfText(reader.text());
    } else if (entry === WRITERS_ENTRY && transaction) {
      transaction = { ...transaction, writers: reader.text() };
    } else if (entry === TABLE_ENTRY) {
      const number = reader.uint32();
      if (number === tables.length) tables.push(shapeOfText(reader.text()));
      table = tables[number];
    } else {
      const op = OPS[entry & OP_MASK];
      if (entry > TRANSACTION_ENTRY || !op || !table || !transaction) throw unreadable('it holds an unknown entry');
      if (changes.length === MAX_CHANGES) throw unreadable('it holds too many changes');
      const index = reader.uint32();
      const before = entry & HAS_BEFORE ? reader.row(table.columns.length) : null;
      const after = entry & HAS_AFTER ? reader.row(table.columns.length) : null;
      if (op === 'delete' ? !before : !after && (op === 'insert' || op === 'update' || op === 'copy'))
        throw unreadable('a change lacks its row');
      const change = keys
        ? { op, table, transaction, index, before, after, messageKey: keys[0], oldMessageKey: keys[1] }
        : { op, table, transaction, index, before, after };
      keys = undefined;
      const noted = entry & HAS_NOTES ? withNotes(change, reader) : change;
      changes.push(witness ? { ...noted, witness } : noted);
      witness = undefined;
    }
  }
  return { ...range, changes };
}

/** The rows that it gives are views of `body`, or of the pieces that follow it. */
export function decodeChanges(body: Buffer, later?: LaterPieces): Frame {
  try {
    return readFrame(new BodyReader(body, later));
  } catch (error) {
    throw error instanceof MillraceError ? error : unreadable('it is damaged', error);
  }
}
