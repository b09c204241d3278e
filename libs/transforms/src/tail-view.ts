import {
  dottedName,
  positionOf,
  type Change,
  type Row,
  type RowOp,
  type SeenChange,
  type TableShape,
  type TailTable,
} from '@millrace/contracts';
import { ByteWriter, FIRST_CELL, TEXT_START, cellEnd, writeValue } from '@millrace/values';
import { carriedColumns, listenerScope } from './carried-columns';
import { excludedColumns } from './hidden-columns';
import type { TableShaper } from './table-shaper';

/** A larger row has its long values cut, so that about this much of it is left. */
const WHOLE_ROW_BYTES = 16 * 1024;
const [MIN_CUT_BYTES, MAX_CUT_BYTES] = [32, 1024];

export type Sighting = Omit<SeenChange, 'table'> & { readonly table: TailTable };

const continuesCharacter = (byte: number): boolean => (byte & 0xc0) === 0x80;

/** Makes one shape's changes fit for a tail. What it gives shares no memory with the batch. */
export class TailView {
  private readonly table: TailTable;
  private readonly blanked: readonly number[];
  private readonly cutBytes: number;

  constructor(
    shape: TableShape,
    private readonly shaper: TableShaper,
  ) {
    const { config, masking } = shaper;
    const carried = carriedColumns(masking.output, config.selection, config.constants);
    const { columns, aliases = [], constants = [] } = listenerScope(shape, carried);
    // A field that only a filter reads is no secret.
    this.blanked = excludedColumns(shape, config.selection).filter((column) => !shape.columns[column].guessed);
    this.cutBytes = Math.max(MIN_CUT_BYTES, Math.min(MAX_CUT_BYTES, Math.floor(WHOLE_ROW_BYTES / columns.length)));
    this.table = {
      name: dottedName(shape),
      columns,
      aliases: [...aliases],
      constants: [...constants],
      shown: carried.map(({ column: { name, constant }, from }) => ({ name, from, constant })),
      key: shape.key,
      hidden: [...this.blanked, ...masking.masks.keys()],
    };
  }

  of(change: Change): Sighting {
    const { op, transaction, before, after } = this.shaper.masking.apply(change);
    const shortened: number[] = [];
    return {
      table: this.table,
      position: positionOf(change),
      op: op as RowOp,
      committedAtMicros: transaction.committedAtMicros,
      before: before && this.abridge(before, shortened).toString('base64'),
      after: after && this.abridge(after, shortened).toString('base64'),
      shortened,
    };
  }

  private abridge(row: Row, shortened: number[]): Row {
    const isLarge = row.length > WHOLE_ROW_BYTES;
    if (!isLarge && this.blanked.length === 0) return row;
    const writer = new ByteWriter(Math.min(row.length, WHOLE_ROW_BYTES));
    writer.range(row, 0, FIRST_CELL);
    for (let [column, cell] = [0, FIRST_CELL]; cell < row.length; column++, cell = cellEnd(row, cell)) {
      let cut = cell + TEXT_START + this.cutBytes;
      if (this.blanked.includes(column)) writeValue(writer, undefined);
      else if (!isLarge || cellEnd(row, cell) <= cut) writer.range(row, cell, cellEnd(row, cell));
      else {
        while (continuesCharacter(row[cut])) cut--;
        writeValue(writer, row.toString('utf8', cell + TEXT_START, cut));
        if (!shortened.includes(column)) shortened.push(column);
      }
    }
    return writer.finish();
  }
}
