import type { Column, Position, RowOp } from './change';

/** What it takes to show a shape's rows, and to try a filter on them, without the listener's config. */
export type TailTable = {
  /** `schema.name` */
  readonly name: string;
  /** What a filter may name. `columns` are in the order of the rows' cells. */
  readonly columns: readonly Column[];
  readonly aliases: readonly (readonly [name: string, column: number])[];
  readonly constants: readonly (readonly [name: string, value: string | null])[];
  /** What the listener passes on: each has a cell's index, or a constant. */
  readonly shown: readonly { readonly name: string; readonly from?: number; readonly constant?: string }[];
  readonly key: readonly number[];
  /** Those that are masked or excluded. */
  readonly hidden: readonly number[];
};

/** Its rows are in base64, already masked, and with "unchanged" in place of each excluded value. */
export type SeenChange = {
  /** An index into the window's `tables`. */
  readonly table: number;
  readonly position: Position;
  readonly op: RowOp;
  readonly committedAtMicros: number;
  readonly before: string | null;
  readonly after: string | null;
  /** The columns that have only the start of their value. */
  readonly shortened: readonly number[];
};

/** The latest of `total` changes, with none missing between them. */
export type SeenChanges = { readonly total: number; readonly changes: readonly SeenChange[] };

/** The last changes that one attempt of a pump has read. Those that it dropped are apart, so that they crowd out none. */
export type TailWindow = {
  readonly token: number;
  /** Of the pump's spec. */
  readonly revision: number;
  readonly tables: readonly TailTable[];
  readonly passed: SeenChanges;
  readonly dropped: SeenChanges;
};

/** How many changes of each kind a pump keeps while nobody watches. */
export const RECENT_CHANGES = 20;

/** By listener: an id that is new for each spell of being watched. */
export type TailWatches = Readonly<Record<string, string>>;
