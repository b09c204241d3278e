import { setTimeout as delay } from 'node:timers/promises';
import { BATCH_BYTES, type Change, type Row, type SourceContext, type TableShape } from '@millrace/contracts';
import type { Session } from '@millrace/postgres-client';
import { keyOf, readValues, rowOf } from '@millrace/values';
import { placeOf } from './column-ids';
import { describeById } from './listener-tables';
import { WAITING_FOR_VISIBILITY, stillInvisible } from './visibility';
import { keyValuesOf, readRows } from './row-reader';
import type { SourceTable } from './source-table';

const POLL_MS = 50;
const MAX_ROWS = 512;

/** A column that was dropped since is read as NULL, which is not the value that it had. */
function without(row: Row, dropped: readonly boolean[]): Row {
  return rowOf(readValues(row).map((value, column) => (dropped[column] ? undefined : value)));
}

/** Fetches updated rows from the source, for the values that the log left out as unchanged. */
export class ReadBack {
  /** How many updates are worth asking for at once. It follows the size of the rows. */
  capacity = 8;
  private described: { shape: TableShape; table: SourceTable | undefined } | undefined;

  constructor(private readonly context: SourceContext) {}

  /**
   * Gives the current row of each of the first few updates, which are of one shape. It is undefined for a row that has
   * since lost its key: the change that took it is then still to come, or a new copy of its table.
   */
  async fetch(session: Session, updates: readonly Change[]): Promise<(Row | undefined)[]> {
    await this.untilVisible(session, new Set(updates.map(({ transaction }) => transaction.id)));
    const shape = updates[0].table;
    // The table may have gained the shape's columns since the listener opened.
    if (this.described?.shape !== shape)
      this.described = { shape, table: (await describeById(session, this.context.topic, [shape.id])).get(shape.id) };
    const { table } = this.described;
    if (!table) return updates.map(() => undefined);
    const dropped = shape.columns.map((column) => placeOf(table.shape, column) < 0);
    if (shape.key.some((column) => dropped[column])) return updates.map(() => undefined);
    for (;;) {
      const wanted = updates.slice(0, this.capacity).map(({ after }) => after as Row);
      const keys = wanted.map((row) => keyValuesOf(row, shape));
      const { rows, bytes, isAll } = await readRows(session, table, {
        shape,
        operator: 'in',
        keys,
        maxRows: keys.length + 1,
        maxBytes: BATCH_BYTES,
      });
      const fitting = Math.ceil((rows.length * BATCH_BYTES) / 2 / bytes) || this.capacity;
      this.capacity = Math.min(fitting, 4 * this.capacity, MAX_ROWS);
      // The key has been widened since, and no longer names one row.
      if (rows.length > keys.length) return wanted.map(() => undefined);
      if (!isAll) continue;
      const byKey = new Map(
        rows.map((row) => [keyOf(row, shape.key), dropped.includes(true) ? without(row, dropped) : row]),
      );
      return wanted.map((row) => byKey.get(keyOf(row, shape.key)));
    }
  }

  private async untilVisible(session: Session, transactionIds: Set<string>): Promise<void> {
    while ((await stillInvisible(session, transactionIds)).length > 0) {
      this.context.report({ waitingFor: WAITING_FOR_VISIBILITY });
      await delay(POLL_MS, undefined, { signal: this.context.signal });
    }
    this.context.report({ waitingFor: null });
  }
}
