import type { RowOp } from '@millrace/contracts';
import type { FilterCheck } from './discovery';

/** By column, the source's own text. A column is left out where the source did not send its value. */
export type RowValues = Readonly<Record<string, string | null | undefined>>;

export type DeadLetter = {
  readonly id: string;
  readonly generation: number;
  readonly position: string;
  readonly op: RowOp;
  readonly table: string;
  readonly code: string;
  /** Null for a viewer, as are `row` and `before`. */
  readonly reason: string | null;
  readonly fix: string;
  readonly savedAt: string;
  readonly bytes: number;
  /** For a delete, the old row. Null if it is too large for the page. */
  readonly row: RowValues | null;
  readonly before: RowValues | null;
};

/** A change as its listener read it, masked, and without the columns that the listener leaves out. */
export type TailChange = {
  readonly position: string;
  readonly op: RowOp;
  readonly table: string;
  readonly committedAt: string;
  /** In the table's order, which the keys of an object do not keep. */
  readonly columns: readonly string[];
  readonly key: readonly string[];
  /** Null for an insert, and for an update of which the source sent no old values. */
  readonly before: RowValues | null;
  readonly after: RowValues | null;
  /** The columns of which only the start of a long value is given. */
  readonly shortened: readonly string[];
  /** Whether it passes the listener's filter. */
  readonly passed: boolean;
};

export type TailQuery = {
  /** The `next` of the page before. Without one, the tail begins with the listener's last few changes. */
  readonly cursor?: string;
  /** Also the changes that the filter drops. */
  readonly all?: boolean;
};

export type TailPage = {
  /** Oldest first. */
  readonly items: readonly TailChange[];
  readonly next: string;
  /** How many changes since the cursor are not shown, because they came too fast. */
  readonly skipped: number;
  /** Why none can come for now, as when the listener is disabled. */
  readonly message: string | null;
};

export type FilterTrialBody = {
  readonly filter: string;
  /** As `schema.name`. Default: all of the listener's. */
  readonly table?: string;
};

export type TriedChange = TailChange & {
  /** Null if it cannot be judged, and `why` then says so. */
  readonly matches: boolean | null;
  readonly why: string | null;
};

export type FilterTrial = FilterCheck & {
  /** The listener's last few changes, oldest first, whether or not its own filter passed them. */
  readonly items: readonly TriedChange[];
  /** Why there are none. */
  readonly message: string | null;
};
