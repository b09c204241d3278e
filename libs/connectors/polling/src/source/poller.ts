import type { FeedBatch, RowEvent } from '@millrace/connector-kit';
import { MillraceError, type Row } from '@millrace/contracts';
import { firstColumns, type RowsRead } from '@millrace/postgres-client';
import { Horizon } from './horizon';
import { PageSize } from './page-size';
import type { Place, PolledTable } from './polled-table';
import { SentRows } from './sent-rows';

export type PollCursor = {
  readonly databaseId: string;
  /** Every row before it has been sent, and none can appear there any more. Null: the very start. */
  readonly place: Place | null;
  /** The rows beyond it that have been sent too, as `SentRows` writes them. */
  readonly sent: readonly string[];
  /** Set while no row is as high as `place`: the highest value that there was. */
  readonly remaining?: string | null;
  /** When the latest poll that has ended began. */
  readonly polledAtMs: number;
};

export type Warn = (subject: string, warning: string | null) => void;

/** How much is sent ahead of the place, and so is read again by each poll. */
const MAX_AHEAD_ROWS = 10_000;
const MAX_AHEAD_BYTES = 64 * 1024 * 1024;
/** So many rows that share the highest value, or have none, are still watched. */
const MAX_WATCHED_ROWS = 1000;

/**
 * Each poll first moves the place up to the horizon. Then it reads what lies beyond, and sends the rows that it has not
 * sent before: so a row waits for no other's transaction, and one that commits late is found where it lands.
 */
export class Poller {
  readonly horizon: Horizon;
  /** Whether the latest poll left rows unread. */
  isHeldBack = false;
  private readonly size: PageSize;
  private readonly sent: SentRows;

  constructor(
    private readonly table: PolledTable,
    public cursor: PollCursor,
    private readonly warn: Warn,
    batchSize?: number,
  ) {
    this.horizon = new Horizon(table);
    this.size = new PageSize(batchSize);
    this.sent = new SentRows(table, cursor.sent);
  }

  /** Gives only batches that have events. */
  async *poll(): AsyncGenerator<FeedBatch<PollCursor>> {
    const polledAtMs = Date.now();
    const { place } = this.cursor;
    const value = await this.horizon.candidate(place);
    await this.requireNoRewind(value);
    const mayMove =
      value !== place?.value || this.sent.size > MAX_WATCHED_ROWS || this.isHeldBack || this.horizon.blocker;
    if (value !== null && mayMove && (await this.horizon.hasClosed(value))) yield* this.settle(value);
    yield* this.readAhead();
    // Rows that wait for a transaction are on their way. Those that wait for their date may be years off.
    if (!this.isHeldBack || !this.horizon.blocker) this.cursor = { ...this.cursor, polledAtMs };
  }

  /** The place from which all rows with this value are still watched, unless they are too many. */
  async placeAt(value: string): Promise<Place> {
    return (await this.isCrowded(value)) ? this.table.lastPlaceAt(value) : { value };
  }

  async *readAhead(): AsyncGenerator<FeedBatch<PollCursor>> {
    const present = new Set<string>();
    const take = (rows: readonly Row[]): RowEvent[] =>
      rows.flatMap((row) => {
        const { entry, id } = this.sent.note(row);
        present.add(entry);
        // A few new rows must not keep their whole page in memory.
        return id ? this.eventOf(Buffer.from(row), id) : [];
      });
    let bytes = 0;
    let lastPage: readonly Row[] = [];
    for await (const page of this.pagesAfter(this.cursor.place)) {
      if (page.isAll) lastPage = page.rows;
      else yield* this.batchOf(take(page.rows));
      bytes += page.bytes;
      this.isHeldBack = !page.isAll;
      if (present.size >= MAX_AHEAD_ROWS || bytes >= MAX_AHEAD_BYTES) break;
    }
    const events = take([...lastPage, ...(await this.rowsWithoutCursor())]);
    // A row that was sent may lie beyond what was read this time.
    this.sent.keep(this.isHeldBack ? this.sent.entries.slice(-2 * MAX_AHEAD_ROWS) : present);
    this.cursor = { ...this.cursor, sent: this.sent.entries };
    yield* this.batchOf(events);
  }

  private async *settle(value: string): AsyncGenerator<FeedBatch<PollCursor>> {
    const isCrowded = await this.isCrowded(value);
    const bound = this.table.compared(isCrowded ? '<=' : '<', value);
    for await (const { rows, end } of this.pagesAfter(this.cursor.place, bound)) {
      this.cursor = { ...this.cursor, place: end };
      const events: RowEvent[] = [];
      for (const row of rows) {
        const id = this.sent.pass(row);
        if (id) events.push(this.eventOf(row, id));
      }
      yield* this.batchOf(events);
    }
    if (value !== this.cursor.place?.value) this.cursor = { ...this.cursor, place: { value } };
  }

  private isCrowded(value: string): Promise<boolean> {
    return this.table.hasMoreThan(MAX_WATCHED_ROWS, this.table.compared('=', value));
  }

  /** With a `bound`, as many as there are. */
  private async *pagesAfter(start: Place | null, bound?: string): AsyncGenerator<RowsRead & { end: Place | null }> {
    for (let end = start, isAll = false; !isAll;) {
      const page = await this.size.read(({ maxRows, maxBytes }) =>
        this.table.after(end, bound ? [bound] : [], {
          maxRows: bound ? maxRows : Math.min(maxRows, MAX_AHEAD_ROWS / 2),
          maxBytes,
        }),
      );
      isAll = page.isAll;
      if (page.rows.length > 0) end = this.table.placeOf(page.rows[page.rows.length - 1]);
      yield { ...page, end };
    }
  }

  private async rowsWithoutCursor(): Promise<Row[]> {
    const { table } = this;
    if (!table.survey.cursor.nullable) return [];
    const limits = { maxRows: MAX_WATCHED_ROWS + 1, maxBytes: MAX_AHEAD_BYTES };
    const read = (await table.hasMoreThan(MAX_WATCHED_ROWS, table.withoutCursor))
      ? null
      : await table.byKey(table.withoutCursor, limits);
    const warning = `More than ${MAX_WATCHED_ROWS} rows have NULL in the cursor column, so such rows are no longer polled. Give them a value, or bring them by a backfill.`;
    this.warn('rows without a cursor', read?.isAll ? null : warning);
    return read?.isAll ? read.rows : [];
  }

  /** The latest rows may have been deleted. But a row that then appears below the place shows that the numbering began anew. */
  private async requireNoRewind(candidate: string | null): Promise<void> {
    const { table } = this;
    const { remaining, ...cursor } = this.cursor;
    if (candidate !== null || !cursor.place || table.survey.present || !table.survey.isWholeTable) {
      this.cursor = cursor;
      return;
    }
    const above = typeof remaining === 'string' ? [table.compared('>', remaining)] : [];
    const highest = await table.highest(table.compared('<', cursor.place.value), ...above);
    if (remaining === undefined) this.cursor = { ...cursor, remaining: highest };
    else if (highest !== null)
      throw new MillraceError('POSITION_LOST', 'The cursor column has gone back to values that had been read before.');
  }

  private batchOf(events: RowEvent[]): FeedBatch<PollCursor>[] {
    if (events.length === 0) return [];
    this.cursor = { ...this.cursor, sent: this.sent.entries };
    return [{ events, cursor: this.cursor }];
  }

  private eventOf(row: Row, id: string): RowEvent {
    return { op: 'upsert', id, after: firstColumns(row, this.table.survey.columns.length) };
  }
}
