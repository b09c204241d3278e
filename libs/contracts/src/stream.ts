import type { Change, Position } from './change';
import type { Problem } from './errors';
import type { Json } from './json';

/** Opaque to all but the source that made it. It says where to resume. */
export type Cursor = Json;

/** The size, by `sizeOf`, past which a source may end a batch inside a transaction. */
export const BATCH_BYTES = 8 * 1024 * 1024;

/** Changes in order of position. An empty batch still moves the cursor. */
export interface Batch {
  readonly changes: readonly Change[];
  /** Every change up to here is in this batch or an earlier one. */
  readonly through: Position;
  readonly cursor: Cursor;
  /** Set when changes were lost just before this batch. */
  readonly gap?: Problem;
  /** Where to resume after one of its changes. Left out, the batch is read again, and positions say what to drop. */
  readonly cursorAt?: (position: Position) => Cursor;
}

export interface Source {
  /** May repeat changes after a resume; the pump drops them. Throws once the signal given to `open` is aborted. */
  readonly batches: AsyncIterable<Batch>;
  /** All before this cursor is durable downstream, and the cursor is saved. */
  acknowledge(cursor: Cursor): void;
  close(): Promise<void>;
}

/** How far a pump has come. */
export interface Mark {
  readonly position: Position;
  readonly cursor: Cursor;
}

export interface Checkpoint extends Mark {
  /** The end of the last delivery. Idle and filtered stretches move `position` alone. */
  readonly written: Position;
  /** The destination's `state` after that delivery. */
  readonly state?: Json;
  /** A delivery that was about to be written, and that the source could not repeat. */
  readonly attempted?: Mark & { readonly receipt: Json };
}

/**
 * Lets a destination without marks tell after a crash whether a delivery arrived. A copy needs that: its chunks are read
 * anew, at new positions, so a repeated one would not be known as such.
 */
export interface Receipts {
  /** For the next write. */
  issue(): Promise<Json>;
  arrived(receipt: Json, through: Position): Promise<boolean>;
}

/** The changes in `(after, through]`. One delivery's `through` is the next one's `after`. */
export interface Delivery extends Batch {
  readonly after: Position;
}

export interface Destination {
  /** The mark stored with the last write: null if there is none yet, absent if this destination stores no marks. */
  readonly mark?: Mark | null;
  readonly receipts?: Receipts;
  /** What it needs to go on from its last write. It is kept in the checkpoint. */
  readonly state?: Json;
  /** The index, from 1, of the first change that cannot be written together with those before it, if there is one. */
  breakIn?(changes: readonly Change[]): number | undefined | Promise<number | undefined>;
  /** An offer to do the computing for a delivery while the one before it is still being written. */
  prepare?(delivery: Delivery): void;
  /**
   * Resolves once the delivery is durable. If it fails with a `dead-letter` error, none of it was written, and the
   * pump narrows down to the change at fault.
   */
  write(delivery: Delivery): Promise<void>;
  /**
   * After such a failure, a short cut: changes that are sure to be rejected, whatever is written before them. It need
   * not find all. Each has a new row, under a key that it does not change and that no other of the changes names.
   */
  screen?(changes: readonly Change[]): Promise<ReadonlyMap<Change, Problem>>;
  close(): Promise<void>;
}
