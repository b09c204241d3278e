import type { Column, Row, TableName, TableShape } from './change';
import type { ConnectionAttributes, SyncConfig } from './config';
import type { Problem } from './errors';
import type { JsonObject } from './json';
import type { SyncRules } from './shaping';

/** Values in the order of a shape's key. */
export type Key = readonly string[];

/** A null end is open. */
export interface KeyRange {
  readonly after: Key | null;
  readonly through: Key | null;
}

export interface VersionedRow {
  readonly row: Row;
  /** Changes with each write, even one that restores earlier values. Empty if the system keeps no such thing. */
  readonly version: string;
}

export interface Checksum {
  readonly rows: number;
  readonly sum: string;
}

/** The fast path, for a system whose values' text is PostgreSQL's own. */
export interface KeyRanges {
  /** Equal for two tables that sort the same keys alike, and whose checksums can be compared. */
  order(): Promise<string>;
  /** The key of the range's row of that number, counted from 1. Null if it has fewer. */
  keyAt(range: KeyRange, row: number): Promise<Key | null>;
  /** Of these columns, in at most `maxRows` rows of the range. */
  checksum(range: KeyRange, columns: readonly number[], seed: number, maxRows: number): Promise<Checksum>;
}

/** A table's rows as they are now, in pages of bounded size. No snapshot outlives a page. */
export interface KeyedRows {
  readonly shape: TableShape;
  readonly estimatedRows?: number | null;
  /** In its own order of keys, and never an empty page. It is given a range only if it has `ranges`. */
  scan(range?: KeyRange): AsyncIterable<readonly Row[]>;
  /** Some rows, in whatever order is quickest, even without a key. Left out, `scan` serves. */
  sample?(maxRows: number): Promise<readonly Row[]>;
  /** A key that is no value of its types finds nothing. */
  find(keys: readonly Key[]): AsyncIterable<readonly VersionedRow[]>;
  /** Whether all of them are values of its key's types. Left out: any text is. */
  accepts?(keys: readonly Key[]): Promise<boolean>;
  /** Throws if its key is only the user's word, and rows repeat it or have none: no scan would show them all. */
  requireKeyHolds?(): Promise<void>;
  readonly ranges?: KeyRanges;
}

/** The rows that one listener has at a destination: those with its constants, which have not expired. */
export interface MirroredRows extends KeyedRows {
  /** Each row as it would be read back once written, or null if the columns' types would refuse it. */
  conform(rows: readonly Row[]): Promise<(Row | null)[]>;
  /** Rows with NULL in their key, which neither `scan` nor `find` gives. */
  countKeyless(): Promise<number>;
}

export interface MirrorTable extends TableName {
  readonly id: string;
  readonly columns: readonly (Column & { readonly generated: boolean })[];
  /** The key's columns in the order of their index, without the constants. */
  readonly key: readonly string[];
  /** The ids of the other tables that its foreign keys refer to. */
  readonly parents: readonly string[];
  /** `columns` take in the key. */
  rows(columns: readonly string[]): MirroredRows;
}

export interface SequenceValue {
  readonly column: string;
  /** The furthest value that it may have handed out, or why that cannot be read. */
  readonly used: bigint | Problem;
}

export interface SequenceOutcome {
  readonly table: string;
  readonly column: string;
  readonly sequence: string | null;
  /** What it hands out next. Null if it could not be set. */
  readonly next: string | null;
  readonly moved: boolean;
  /** Why it was not set, or was set without the source's value. */
  readonly problem: Problem | null;
}

export interface SourceTables {
  readonly tables: readonly KeyedRows[];
  /** Those that a pattern covers and the listener cannot read. */
  readonly refused: readonly (TableName & { readonly problem: Problem })[];
}

/** One connection, for reading a listener's tables outside its stream. */
export interface SourceReader {
  tables(): Promise<SourceTables>;
  sequences?(table: TableShape): Promise<SequenceValue[]>;
  close(): void;
}

/** The same for what the listener has written. Each shape is one that the destination is sent. */
export interface MirrorReader {
  /** Throws if the table, or its key, is not there. */
  table(shape: TableShape): Promise<MirrorTable>;
  /** Moves the sequences of the table's columns past its rows and past the source's, and never backwards. */
  advanceSequences?(shape: TableShape, atSource: readonly SequenceValue[]): Promise<SequenceOutcome[]>;
  close(): void;
}

export type OpenSourceReader = (
  connection: ConnectionAttributes,
  topic: JsonObject,
  signal: AbortSignal,
  rules?: SyncRules,
) => Promise<SourceReader>;

export type OpenMirrorReader = (
  connection: ConnectionAttributes,
  sync: SyncConfig,
  signal: AbortSignal,
) => Promise<MirrorReader>;
