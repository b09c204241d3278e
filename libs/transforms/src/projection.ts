import type { Change, Row, TableShape } from '@millrace/contracts';
import type { CalculatedValue } from '@millrace/filter-language';
import { FIRST_CELL, cellEnd, lacksAny, RowSlab, writeValue, type Value } from '@millrace/values';
import type { Carried } from './carried-columns';

type Calculate = (calculation: CalculatedValue, isKey: boolean) => Value;

/** Rebuilds changes with other columns. Values that pass through are copied as bytes. */
export class Projection {
  private readonly isIdentity: boolean;
  private readonly cells: Int32Array;
  private readonly slab = new RowSlab();

  constructor(
    private readonly input: TableShape,
    private readonly columns: readonly Carried[],
    readonly output: TableShape,
    private readonly keepsDeletedRows = false,
  ) {
    this.isIdentity = columns.length === input.columns.length && columns.every(({ from }, index) => from === index);
    this.cells = new Int32Array(input.columns.length + 1);
  }

  apply(change: Change): Change {
    if (this.isIdentity) return this.output === this.input ? change : { ...change, table: this.output };
    const { before, after, supplied } = change;
    const projected = {
      ...change,
      table: this.output,
      before: before && this.row(before, (calculation, isKey) => this.oldValue(change, calculation, isKey)),
      after: after && this.row(after, (calculation) => newValue(change, calculation, after)),
    };
    return supplied
      ? { ...projected, supplied: this.row(supplied, (calculation) => newValue(change, calculation, supplied)) }
      : projected;
  }

  private oldValue(change: Change, calculation: CalculatedValue, isKey: boolean): Value {
    const before = change.before as Row;
    const deletes = change.op === 'delete';
    if (lacksAny(before, deletes ? calculation.reads.beforeOnDelete : calculation.reads.after)) return undefined;
    if (!deletes && (calculation.selectsEvents || calculation.isVolatile)) return undefined;
    try {
      return calculation.evaluate(deletes ? change : { ...change, op: 'insert', before: null, after: before });
    } catch (error) {
      // The change that mends or deletes a bad row must not fail for the bad value that it replaces.
      // A row whose key could not be calculated was never written, and a NULL key finds none.
      if (deletes && this.keepsDeletedRows) throw error;
      return isKey ? null : undefined;
    }
  }

  private row(source: Row, calculate: Calculate): Row {
    const { cells, columns } = this;
    cells[0] = FIRST_CELL;
    for (let column = 1; column < cells.length; column++) cells[column] = cellEnd(source, cells[column - 1]);
    const writer = this.slab.begin(columns.length, source.length);
    for (let index = 0; index < columns.length; index++) {
      const { from, calculation, column } = columns[index];
      if (from !== undefined) writer.range(source, cells[from], cells[from + 1]);
      else writeValue(writer, calculation ? calculate(calculation, this.output.key.includes(index)) : column.constant);
    }
    return this.slab.end();
  }
}

/** A column whose input is unchanged is unchanged too: had another of its inputs come, the row would have been fetched. */
function newValue(change: Change, calculation: CalculatedValue, row: Row): Value {
  return lacksAny(row, calculation.reads.after) ? undefined : calculation.evaluate(change);
}
