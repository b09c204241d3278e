import { MillraceError, type Change, type Row, type TableShape, type Transaction } from '@millrace/contracts';
import { POSTGRES_EPOCH_MICROS, readLsn, type Lsn } from '@millrace/postgres-client';
import { FIRST_CELL, NULL_CELL, UNCHANGED_CELL, cellEnd, fillUnchanged, rowEnd, rowOf } from '@millrace/values';
import { WRITERS_PREFIX } from '../writers-message';

/** A table as the log describes it. Its shape lacks the types' names and the key until the catalog is asked. */
export interface Relation {
  readonly shape: TableShape & { columns: { name: string; type: string }[]; key: number[] };
  readonly types: { readonly oid: number; readonly modifier: number }[];
  /** Null under REPLICA IDENTITY FULL, which flags every column. */
  readonly identityColumns: string[] | null;
}

export interface DecoderEvents {
  onChange(change: Change): void;
  onCommit(end: Lsn): void;
  onRelation(relation: Relation): void;
}

const MARKER_TABLE: TableShape = {
  id: 'marker',
  schema: '',
  name: '',
  columns: [{ name: 'marker', type: 'text' }],
  key: [],
};

const [BEGIN, COMMIT, RELATION, INSERT, UPDATE, DELETE, TRUNCATE, MESSAGE, ORIGIN, TYPE] = Buffer.from('BCRIUDTMOY');
const [NEW_ROW, OLD_KEY, OLD_ROW, FULL_IDENTITY] = Buffer.from('NKOf');
const MAX_MARKER_BYTES = 64;
const MAX_WRITERS_BYTES = 64 * 1024;

export function transactionPosition(epoch: number, lsn: Lsn): string {
  return `${epoch.toString(16).padStart(6, '0')}-${lsn}`;
}

function unreadable(why: string, cause?: unknown): MillraceError {
  return new MillraceError('STREAM_UNREADABLE', `The replication stream cannot be read: ${why}.`, { cause });
}

/** An old key comes padded with NULLs, which are not the row's values. */
function markPaddingUnchanged(row: Row): void {
  for (let cell = FIRST_CELL; cell < row.length; cell = cellEnd(row, cell))
    if (row[cell] === NULL_CELL) row[cell] = UNCHANGED_CELL;
}

/** Protocol version 1, which sends only committed transactions, each whole and in commit order. */
export class PgoutputDecoder {
  private readonly relations = new Map<number, { shape: TableShape; message: Buffer }>();
  private transaction: Transaction | undefined;
  private index = 0;
  private bytes: Buffer = Buffer.alloc(0);
  private at = 0;
  private end = 0;

  constructor(
    private readonly epoch: number,
    private readonly markerPrefix: string,
    private readonly events: DecoderEvents,
  ) {}

  get isInTransaction(): boolean {
    return this.transaction !== undefined;
  }

  /** The rows that it gives are views of `bytes`. */
  decode(bytes: Buffer, start: number, end: number): void {
    this.bytes = bytes;
    this.at = start;
    this.end = end;
    try {
      this.dispatch(bytes[this.skip(1)]);
    } catch (error) {
      throw error instanceof MillraceError ? error : unreadable('a message is damaged', error);
    }
  }

  private dispatch(type: number): void {
    switch (type) {
      case INSERT:
      case UPDATE:
      case DELETE:
        return this.rowChange(type);
      case BEGIN:
        return this.begin();
      case COMMIT:
        return this.commit();
      case RELATION:
        return this.relation();
      case TRUNCATE:
        return this.truncate();
      case MESSAGE:
        return this.message();
      case ORIGIN:
      case TYPE:
        return;
      default:
        throw unreadable(`a message has the unknown type ${type}`);
    }
  }

  private begin(): void {
    if (this.transaction) throw unreadable('a transaction begins inside another');
    const position = transactionPosition(this.epoch, readLsn(this.bytes, this.skip(8)));
    const committedAtMicros = (this.uint32() | 0) * 2 ** 32 + this.uint32() + POSTGRES_EPOCH_MICROS;
    this.transaction = { position, id: String(this.uint32()), committedAtMicros };
    this.index = 0;
  }

  private commit(): void {
    if (!this.transaction) throw unreadable('a commit ends no transaction');
    const end = readLsn(this.bytes, this.skip(25) + 9);
    this.transaction = undefined;
    this.events.onCommit(end);
  }

  private rowChange(type: number): void {
    const table = this.table();
    const kind = this.bytes[this.at];
    const before = type !== INSERT && (kind === OLD_KEY || kind === OLD_ROW) ? this.row(table) : null;
    const after = type !== DELETE && this.bytes[this.at] === NEW_ROW ? this.row(table) : null;
    if (!(type === DELETE ? before : after)) throw unreadable('a change lacks its row');
    // Otherwise a length that is too small would cut a value short, unnoticed.
    if (this.at !== this.end) throw unreadable('a change goes on after its row');
    if (before && kind === OLD_KEY) markPaddingUnchanged(before);
    if (!after) return this.emit('delete', table, before, null);
    this.emit(type === INSERT ? 'insert' : 'update', table, before, before ? fillUnchanged(after, before) : after);
  }

  private truncate(): void {
    const count = this.uint32();
    this.skip(1);
    if (this.at + 4 * count !== this.end) throw unreadable('a truncate miscounts its tables');
    for (let truncated = 0; truncated < count; truncated++) this.emit('truncate', this.table(), null, null);
  }

  /** Every slot of a database gets all its messages: those of other installs and of the application too. */
  private message(): void {
    const transactional = this.bytes[this.skip(9)] === 1;
    const prefix = this.name();
    const size = this.uint32();
    if (transactional && prefix === WRITERS_PREFIX && size <= MAX_WRITERS_BYTES && this.transaction) {
      this.transaction = { ...this.transaction, writers: this.bytes.toString('latin1', this.skip(size), this.at) };
    }
    if (!transactional || prefix !== this.markerPrefix || size > MAX_MARKER_BYTES) return;
    this.emit('marker', MARKER_TABLE, null, rowOf([this.bytes.toString('utf8', this.skip(size), this.at)]));
  }

  private relation(): void {
    const message = this.bytes.subarray(this.at, this.end);
    const id = this.uint32();
    // It is sent again after every vacuum, mostly unchanged.
    if (this.relations.get(id)?.message.equals(message)) return;

    const shape: Relation['shape'] = {
      id: String(id),
      schema: this.name() || 'pg_catalog',
      name: this.name(),
      columns: [],
      key: [],
    };
    const full = this.bytes[this.skip(1)] === FULL_IDENTITY;
    const relation: Relation = { shape, types: [], identityColumns: full ? null : [] };
    for (let left = this.bytes.readUInt16BE(this.skip(2)); left > 0; left--) {
      const inIdentity = this.bytes[this.skip(1)] & 1;
      const name = this.name();
      shape.columns.push({ name, type: '' });
      relation.types.push({ oid: this.uint32(), modifier: this.uint32() | 0 });
      if (inIdentity) relation.identityColumns?.push(name);
    }
    this.relations.set(id, { shape, message: Buffer.from(message) });
    this.events.onRelation(relation);
  }

  private emit(op: Change['op'], table: TableShape, before: Row | null, after: Row | null): void {
    if (!this.transaction) throw unreadable('a change lies outside any transaction');
    this.events.onChange({ op, table, transaction: this.transaction, index: ++this.index, before, after });
  }

  private table(): TableShape {
    const relation = this.relations.get(this.uint32());
    if (!relation) throw unreadable('a change names a table that was not described');
    return relation.shape;
  }

  private row(table: TableShape): Row {
    const start = this.at + 1;
    this.at = rowEnd(this.bytes, start, this.end, table.columns.length);
    if (this.at < 0) throw unreadable('a row does not fit its table');
    return this.bytes.subarray(start, this.at);
  }

  private name(): string {
    const length = this.bytes.indexOf(0, this.at) - this.at;
    if (length < 0) throw unreadable('a name does not end');
    return this.bytes.toString('utf8', this.skip(length + 1), this.at - 1);
  }

  private uint32(): number {
    return this.bytes.readUInt32BE(this.skip(4));
  }

  /** Gives where the skipped bytes start. */
  private skip(bytes: number): number {
    if (this.at + bytes > this.end) throw unreadable('a message ends early');
    return (this.at += bytes) - bytes;
  }
}
