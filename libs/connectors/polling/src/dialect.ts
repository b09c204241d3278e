import type { Column, ConnectionAttributes } from '@millrace/contracts';
import type { Limits, RowsRead } from '@millrace/postgres-client';
import type { Syntax } from './sql-text';

/** A column of a query's result. Its `type`, and the text of its values, are PostgreSQL's. */
export interface ResultColumn extends Column {
  /** Left out for an expression. */
  readonly origin?: { readonly tableId: string; readonly table: string; readonly column: string };
  /** Left out if the database does not say. */
  readonly nullable?: boolean;
  /** Why its values may not rise in the order in which they are handed out, and the fix. */
  readonly disorder?: string;
  /** SQL that reads it. */
  readonly selected: string;
  /** SQL that sorts it, and compares it with a `literal` in that same order. Left out if there is none. */
  readonly sorted?: string;
  /** SQL that sorts it byte by byte, and compares so with a `literal`. Left out if equal values are always spelt alike. */
  readonly spelt?: string;
  /** SQL for one of its values. */
  literal(text: string): string;
}

/** Names a transaction of those that were open at its first call, or gives null once all have ended. */
export type EarlierWriters = () => Promise<string | null>;

export interface Clock {
  readonly type: 'zoned' | 'zoneless' | 'date';
  /** The zone in which the last two are written. Left out: the server's. */
  readonly timeZone?: string;
  readonly secondsBack: number;
}

/** One connection that only reads, and takes one call at a time. */
export interface SqlDatabase {
  /** Throws if the server or the login cannot show which transactions are open. */
  requirePollable(): Promise<void>;
  /** Differs between databases whose cursor values have nothing to do with each other. */
  identity(): Promise<unknown>;
  /** The catalog's own spelling of names, where letter case matters to the database. */
  namesLike(names: readonly string[]): Promise<string[]>;
  /** Reads no row. Throws unless it is one statement that only selects. */
  describe(select: string): Promise<ResultColumn[]>;
  /** A table's unique keys whose columns are NOT NULL, the primary key first. */
  keysOf(tableId: string): Promise<string[][]>;
  /** `rest` follows the select list. */
  rows(columns: readonly ResultColumn[], rest: string, limits: Limits): Promise<RowsRead>;
  /** SQL for the earliest time that the server's clock can show from now on. Throws for an unknown zone. */
  clock(clock: Clock): Promise<string>;
  earlierWriters(cursorIsTime: boolean): EarlierWriters;
  close(): void;
}

export type Cells = readonly (string | null)[];

/** One connection for a lookup. */
export interface SqlAsker {
  /** Gives the columns' names. Values are bound, and have PostgreSQL's text for `types`. */
  ask(sql: string, values: Cells, types: readonly string[], onRow: (cells: Cells) => void): Promise<string[]>;
  close(): void;
}

/** All that differs between databases. */
export interface Dialect {
  readonly connectionType: 'postgres' | 'mysql';
  readonly syntax: Syntax;
  /** SQL that holds for the rows that sort after these values. An index on the columns must be able to serve it. */
  after(columns: readonly string[], literals: readonly string[]): string;
  /** Whether the database refused a value, and not the statement. */
  isBadValue(error: unknown): boolean;
  open(connection: ConnectionAttributes, signal: AbortSignal): Promise<SqlDatabase>;
  openAsker(connection: ConnectionAttributes, signal: AbortSignal): Promise<SqlAsker>;
}
