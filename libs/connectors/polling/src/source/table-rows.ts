import type { FeedRows, FoundRows, RowPage } from '@millrace/connector-kit';
import type { Json, Key, Row } from '@millrace/contracts';
import { firstColumns } from '@millrace/postgres-client';
import { keyOf } from '@millrace/values';
import type { Dialect } from '../dialect';
import { PageSize } from './page-size';
import type { PolledTable } from './polled-table';

const MAX_FOUND_BYTES = 16 * 1024 * 1024;

type Found = { readonly rows: Row[]; bytes: number };

/** All the rows, whatever their cursor values. A key stands for the row that has the highest of them. */
export class TableRows implements FeedRows {
  private readonly size = new PageSize();

  constructor(
    private readonly dialect: Dialect,
    private readonly table: PolledTable,
  ) {}

  page(from: Json): Promise<RowPage> {
    // A copy whose key has changed under it starts over.
    const key = from as Key | null;
    return this.pageOf('true', key?.length === this.table.survey.key.columns.length ? key : null);
  }

  /** Rows come in the database's order of keys, so too many are given up, and fewer keys are asked for. */
  async find(keys: readonly Key[]): Promise<FoundRows> {
    const found: Found = { rows: [], bytes: 0 };
    if (keys.length === 0 || (await this.gather(keys, found, keys.length > 1 ? MAX_FOUND_BYTES : Infinity)))
      return { rows: found.rows, count: keys.length };
    const count = Math.min(keys.length, found.rows.splice(0).length) >> 1;
    return this.find(keys.slice(0, Math.max(1, count)));
  }

  /** Gives whether all their rows have fitted. */
  private async gather(keys: readonly Key[], found: Found, maxBytes: number): Promise<boolean> {
    try {
      for (let next: Key | null = null, isFirst = true; isFirst || next; isFirst = false) {
        const page = await this.pageOf(this.table.keysAmong(keys), next);
        for (const row of page.rows) {
          // A copy, since the rest of its page may be older versions.
          found.rows.push(Buffer.from(row));
          found.bytes += row.length;
        }
        if (found.bytes > maxBytes) return false;
        next = page.next;
      }
      return true;
    } catch (error) {
      if (!this.dialect.isBadValue(error)) throw error;
      if (keys.length === 1) return true;
      const half = keys.length >> 1;
      return (
        (await this.gather(keys.slice(0, half), found, maxBytes)) && this.gather(keys.slice(half), found, maxBytes)
      );
    }
  }

  private async pageOf(condition: string, after: Key | null): Promise<{ rows: Row[]; next: string[] | null }> {
    const { table } = this;
    const { key, columns } = table.survey;
    const where = after ? `${condition} and ${table.keysAfter(after)}` : condition;
    const { rows, isAll } = await this.size.read((limits) => table.byKey(where, limits));
    const isFirstOfKey = (row: Row, at: number): boolean =>
      at === 0 || keyOf(row, key.columns) !== keyOf(rows[at - 1], key.columns);
    return {
      next: isAll ? null : table.keyValuesOf(rows[rows.length - 1]),
      rows: (key.isProven ? rows : rows.filter(isFirstOfKey)).map((row) => firstColumns(row, columns.length)),
    };
  }
}
