/**
 * A row in pgoutput's tuple layout: a 16-bit column count, then for each column `n` (NULL), `u` (unchanged), or `t`,
 * a 32-bit length and the source's own text in UTF-8.
 */
export type Row = Buffer;

export interface TableName {
  readonly schema: string;
  readonly name: string;
}

export interface Column {
  readonly name: string;
  /** As PostgreSQL spells it, such as `numeric(12,2)`. */
  readonly type: string;
  /** Set if a listener gives it this value in every row. */
  readonly constant?: string;
  readonly calculated?: boolean;
  /** Set by a source on a column that must not be passed on, though the config no longer names it. */
  readonly withheld?: boolean;
  /** Set on text that stands for a value of any type. An expression converts it to whatever it is compared with. */
  readonly untyped?: boolean;
  /** Set on a document's field that is a column only because its name is used. A constant or a lookup's column hides it. */
  readonly guessed?: boolean;
  /** The source's own id for the column, which outlives a rename and a mapping. Left out where it cannot be proved. */
  readonly id?: string;
  /** In an `unmapped` shape: the source's name for a column that has an alias. */
  readonly sourceName?: string;
}

/** Changes of one shape share one object, so whatever is compiled for a shape can be cached by identity. */
export interface TableShape extends TableName {
  /** The source's own id for the table, which outlives a rename. */
  readonly id: string;
  readonly columns: readonly Column[];
  /** Indexes into `columns`. Empty for a keyless table, whose rows are only ever added. */
  readonly key: readonly number[];
  /** Set if an event filter chose its changes, which are then never conflated. */
  readonly events?: boolean;
  /** Set if it is from before the config was written, and so may lack a column that is masked or excluded. */
  readonly outdated?: boolean;
  /** Stands for the masks and exclusions that its rows have been through, if any. */
  readonly hiding?: string;
  /** Set if its changes have not been through the sync's mappings: they wait for its lookup, or were set aside first. */
  readonly unmapped?: boolean;
  /**
   * Set if a row of the source becomes several, which a lookup's columns tell apart: the rest of the key. A `delete`
   * or a `seen` has these columns alone, and stands for all of those rows but the ones that are written after it.
   */
  readonly group?: readonly number[];
  /**
   * Set if its source numbers changes as it reads them. One that is read again gets a later position, and is known by
   * its transaction's `id`, which is the change's own.
   */
  readonly fromFeed?: boolean;
  /** Set if its source cannot read a row, so that a value which an update lacks cannot be had. */
  readonly unlisted?: boolean;
  /** Set on a dead letter's shape if it holds an event that could not be decoded, and no row. */
  readonly undecoded?: boolean;
}

/** Sorts as text, and is the same on replay unless `isRenumbered`. It says whether a change was seen. */
export type Position = string;

export const BEFORE_ALL: Position = '';

export interface Transaction {
  /** What the positions of its changes start with. */
  readonly position: string;
  readonly id: string;
  readonly committedAtMicros: number;
  /** The ids, between spaces, of the enriching writer that made it and of those whose writes led to it. */
  readonly writers?: string;
}

/** By column: the start of the SHA-256 of a value's text, in hex, or null for NULL. */
export type ValueDigests = Readonly<Record<string, string | null>>;
export const VALUE_DIGEST_LENGTH = 32;

/** What a row held when it changed, so that a write back to it can tell whether it has changed since. */
export interface Witness {
  /** Columns that the new values depend on, and whose change brings a new write. */
  readonly inputs: ValueDigests;
  /** The columns to be written. */
  readonly targets: ValueDigests;
}

export type RowOp = 'insert' | 'update' | 'delete' | 'truncate' | 'copy';
export const ROW_OPS: readonly RowOp[] = ['insert', 'update', 'delete', 'truncate', 'copy'];

/**
 * Signals travel in order with the rows. A `marker` carries its text in `after`. A copy ends unproven when the source
 * may no longer be the same database, so that rows which the copy did not see may be the only ones left. A `sweep`
 * has in `before` the key of a row that the source was asked for and lacks. A `seen` has there the key of a row that
 * was set aside, which the source still has, so that no copy's sweep takes it. Under `enrich`, a `seen` with a
 * second key in `after` says that a row has moved there by a change that the filter left out. A `shape` brings a table's shape, and no row.
 */
export type SignalOp = 'marker' | 'copy-start' | 'copy-end' | 'copy-end-unproven' | 'sweep' | 'seen' | 'shape';

export interface Change {
  readonly op: RowOp | SignalOp;
  readonly table: TableShape;
  readonly transaction: Transaction;
  /** Counted from 1 within the transaction, before any filtering. */
  readonly index: number;
  /**
   * What the source knew of the old row, with the rest marked unchanged. A delete has at least the key, and so has an
   * update that changes it.
   */
  readonly before: Row | null;
  readonly after: Row | null;
  /** `after` as the source sent it, if its unchanged values were fetched since. */
  readonly supplied?: Row;
  /** The old row that it deletes or moves may never have passed the filter. */
  readonly uncertain?: boolean;
  /** It fails the sync's `onChanged.when`, so it may add a missing row but not change one. */
  readonly insertOnly?: boolean;
  /**
   * A key change between two lanes goes down both: as a delete on the old key's, and whole on the new key's, where it
   * must leave the old key alone. The first half is also what remains of a key change that was set aside. For a
   * destination that takes events, both halves are the whole update.
   */
  readonly half?: 'old' | 'new';
  /** A copy of its table is yet to start and will bring its row, after the tables that the row refers to. */
  readonly early?: boolean;
  /** It is sent by a decision that a restart could make otherwise. */
  readonly unrepeatable?: boolean;
  /** A row that was asked for by key, a change that is sent again and needs no shaping, or an event that is read again. */
  readonly requested?: 'row' | 'shaped' | 'event';
  /** The value of `messageKeyExpression`, if there is one and the destination takes events. */
  readonly messageKey?: string | null;
  /** The same for the old row, if the change moves the row to another key. */
  readonly oldMessageKey?: string | null;
  /**
   * Set on the changes that a lookup's several records have made of one, which share its position. It stands for the
   * record's values, since a repeated call may give them in another order.
   */
  readonly record?: string;
  readonly witness?: Witness;
}

export function positionAt(transactionPosition: string, index: number): Position {
  return `${transactionPosition}-${index.toString(16).padStart(8, '0')}`;
}

export function positionOf(change: Change): Position {
  return positionAt(change.transaction.position, change.index);
}

export const epochIn = (position: Position): string => position.split('-')[0];

/** The part after the epoch, which is an LSN only if the source is PostgreSQL's log. */
export const lsnIn = (position: Position): string => position.split('-')[1] ?? '';

/** Tells apart the changes that share a position. */
export function recordSuffixOf({ record }: Change): string {
  return record ? `-${record}` : '';
}

/** Roughly what the objects around a change's bytes take, so that byte limits hold for tiny rows too. */
const CHANGE_OVERHEAD_BYTES = 160;

export function sizeOf(change: Change): number {
  const rowBytes = (change.before?.length ?? 0) + (change.after?.length ?? 0) + (change.supplied?.length ?? 0);
  return CHANGE_OVERHEAD_BYTES + rowBytes + (change.messageKey?.length ?? 0);
}

export function carriesRow({ op }: Change): boolean {
  return op === 'insert' || op === 'update' || op === 'delete' || op === 'copy';
}

/** Those of the ordered changes that lie past a position. */
export function changesAfter(changes: readonly Change[], position: Position): readonly Change[] {
  const first = changes.findIndex((change) => positionOf(change) > position);
  return first === 0 ? changes : changes.slice(first < 0 ? changes.length : first);
}

/** Whether it comes of a copy and not of the log, so that it would not be repeated at the same position. */
export function isOfCopy({ op, requested, unrepeatable }: Change): boolean {
  return (
    requested !== undefined ||
    unrepeatable === true ||
    !(op === 'insert' || op === 'update' || op === 'delete' || op === 'truncate' || op === 'marker' || op === 'seen')
  );
}

/** Whether it would get another position, were it read again. */
export function isRenumbered(change: Change): boolean {
  return change.table.fromFeed === true || isOfCopy(change);
}
