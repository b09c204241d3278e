import {
  positionOf,
  sizeOf,
  type Batch,
  type Change,
  type Cursor,
  type Position,
  type TableShape,
} from '@millrace/contracts';

/** The size, by `sizeOf`, at which a delivery stops growing. Around 10,000 ordinary rows. */
export const DELIVERY_BYTES = 4 * 1024 * 1024;
const MAX_DELIVERY_BYTES = 8 * DELIVERY_BYTES;
/** Each table in a delivery costs the destination as much as some tens of rows. */
const BYTES_PER_TABLE = 32 * 1024;
// Between these, a write is slow enough to gain from more conflation, and short enough to be made longer.
const SLOW_WRITE_MS = 400;
const LONG_WRITE_MS = 10_000;

/** The end of a batch that had changes. */
export interface Stop {
  /** The position of its last change. */
  readonly last: Position;
  readonly through: Position;
  readonly cursor: Cursor;
  readonly cursorAt?: Batch['cursorAt'];
}

export interface MergedBatch {
  readonly batch: Batch;
  readonly stops: readonly Stop[];
  readonly tables: number;
  readonly bytes: number;
}

/** Changes that a pump has read and not yet written. */
export interface Unwritten {
  readonly first: Change;
  readonly bytes: number;
}

/** Batches that wait for the destination, merged as they come. */
export class BatchQueue {
  private changes: Change[] = [];
  private merged: Omit<Batch, 'changes'> | undefined;
  private stops: Stop[] = [];
  private readonly tables = new Set<TableShape>();
  private bytes = 0;
  private limit = DELIVERY_BYTES;

  get isEmpty(): boolean {
    return this.merged === undefined;
  }

  get unwritten(): Unwritten | undefined {
    return this.changes.length > 0 ? { first: this.changes[0], bytes: this.bytes } : undefined;
  }

  get isFull(): boolean {
    return this.bytes >= Math.max(this.limit, Math.min(this.tables.size * BYTES_PER_TABLE, MAX_DELIVERY_BYTES));
  }

  /** A gap lies before a batch, so a batch that has one cannot join those before it. */
  accepts(batch: Batch): boolean {
    return batch.gap ? this.isEmpty : !this.isFull;
  }

  push({ changes, through, cursor, gap, cursorAt }: Batch): void {
    let table: TableShape | undefined;
    for (const change of changes) {
      if (change.table !== table) this.tables.add((table = change.table));
      this.changes.push(change);
      this.bytes += sizeOf(change);
    }
    if (changes.length > 0)
      this.stops.push({ last: positionOf(changes[changes.length - 1]), through, cursor, cursorAt });
    this.merged = { through, cursor, gap: gap ?? this.merged?.gap };
  }

  /** A slow destination gets larger deliveries, in which more changes of one row merge into one write. */
  adaptTo(writeMs: number): void {
    if (writeMs < SLOW_WRITE_MS / 2 || writeMs > LONG_WRITE_MS) this.limit = Math.max(this.limit / 2, DELIVERY_BYTES);
    else if (writeMs > SLOW_WRITE_MS) this.limit = Math.min(this.limit * 2, MAX_DELIVERY_BYTES);
  }

  take(): MergedBatch | undefined {
    const { merged, changes, stops, bytes } = this;
    const taken = merged && { batch: { ...merged, changes }, stops, tables: this.tables.size, bytes };
    this.stops = [];
    this.tables.clear();
    this.changes = [];
    this.merged = undefined;
    this.bytes = 0;
    return taken;
  }
}
