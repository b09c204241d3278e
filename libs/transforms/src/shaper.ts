import {
  dottedName,
  MillraceError,
  type Change,
  type Json,
  type Needs,
  type TableName,
  type TableSelection,
  type TableShape,
} from '@millrace/contracts';
import { Cipher } from '@millrace/values';
import { hiddenColumns } from './hidden-columns';
import type { ShapingConfig } from './shaping-config';
import { TableShaper } from './table-shaper';
import { type Version, versionOf } from './version';

export interface ListenerShaping extends Omit<ShapingConfig, 'selection'> {
  readonly selectionOf: (table: TableName) => TableSelection;
}

const CURSOR = 'cursor';
const LOOKED_UP_CHUNK_ROWS = 500;

/** Filters and maps a listener's changes, compiling once for each shape that comes. */
export class Shaper implements Needs {
  readonly maxChunkRows: number | undefined;
  private readonly byShape = new WeakMap<TableShape, TableShaper>();
  private readonly cipher: Cipher;

  constructor(private readonly config: ListenerShaping) {
    if (config.lookup) this.maxChunkRows = LOOKED_UP_CHUNK_ROWS;
    this.cipher = new Cipher(config.maskKey, CURSOR);
  }

  of(table: TableShape): TableShaper {
    let shaper = this.byShape.get(table);
    if (!shaper) this.byShape.set(table, (shaper = this.compile(table)));
    return shaper;
  }

  versionOf(table: TableName): Version {
    return versionOf(this.config, table);
  }

  misfitOf(table: TableShape): MillraceError | undefined {
    try {
      return void this.of(table);
    } catch (error) {
      if (error instanceof MillraceError) return error;
      throw error;
    }
  }

  hiddenColumnsOf(table: TableShape): readonly number[] {
    return hiddenColumns(table, this.config.selectionOf(table));
  }

  conceal(values: readonly string[]): string {
    return this.cipher.seal({ values }, CURSOR).toString('base64');
  }

  reveal(concealed: string): readonly string[] | null {
    return (this.cipher.tryUnseal(Buffer.from(concealed, 'base64'), CURSOR)?.values as string[] | undefined) ?? null;
  }

  mirrors(table: TableShape): boolean {
    const { config, output } = this.of(table);
    return config.rules.mode === 'mirror' && !output.events;
  }

  takesBackfill(table: TableShape): boolean {
    const { config, output } = this.of(table);
    return (
      this.mirrors(table) ||
      (['events', 'enrich'].includes(config.rules.mode) && table.key.length > 0 && !output.events)
    );
  }

  /** A listener that chose to copy nothing does so for new columns too. A new filter would strand rows without a copy. */
  outdates(version: Json, table: TableShape, wasCopied: boolean): boolean {
    const [[oldRows, oldColumns], [rows, columns]] = [version as Version, this.versionOf(table)];
    return (rows !== oldRows || (wasCopied && columns !== oldColumns)) && this.mirrors(table);
  }

  wantsWholeRow(update: Change, destinationMayLackRow: boolean): boolean {
    return this.of(update.table).wantsWholeRow(update, destinationMayLackRow);
  }

  private compile(table: TableShape): TableShaper {
    const selection = this.config.selectionOf(table);
    try {
      return new TableShaper(table, { ...this.config, selection });
    } catch (error) {
      if (!(error instanceof MillraceError) || !selection.path) throw error;
      throw new MillraceError(error.code, `For ${dottedName(table)}: ${error.message}`, error);
    }
  }
}
