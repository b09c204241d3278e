import type { Row, TableShape } from '@millrace/contracts';
import { RowSlab, writeValue } from '@millrace/values';
import type { FeedRow } from '../source-definition';
import { faulty } from './feed-rows';

/** Makes rows of a feed's values, and refuses those that do not fit their shape. */
export class RowEncoder {
  private readonly slab = new RowSlab();

  encode(row: FeedRow, { columns }: TableShape): Row {
    const count = Buffer.isBuffer(row) ? (row[0] << 8) | row[1] : row.length;
    if (count !== columns.length) throw faulty(`a row of ${count} values for ${columns.length} columns`);
    if (Buffer.isBuffer(row)) return row;

    const writer = this.slab.begin(count);
    for (let at = 0; at < count; at++) {
      const value = row[at];
      if (typeof value !== 'string' && value !== null && value !== undefined)
        throw faulty(`a value of the type ${typeof value} for ${columns[at].name}, and not its text`);
      writeValue(writer, value);
    }
    return this.slab.end();
  }
}
