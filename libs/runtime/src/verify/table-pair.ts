import type { LeftOutColumn } from '@millrace/api-client';
import {
  actionOf,
  type Change,
  type JsonObject,
  type Key,
  type KeyedRows,
  type MirrorTable,
  type MirroredRows,
  type Row,
  type SyncRules,
  type TableShape,
} from '@millrace/contracts';
import type { TableShaper } from '@millrace/transforms';
import { pickColumns, readValue, rowOf } from '@millrace/values';
import { allowedDifferences, chooseColumns, type Kind } from './comparable';
import { spellAlike } from './text-form';

const NO_TRANSACTION = { position: '', id: '', committedAtMicros: 0 };

/** What a row of the source should be at the destination, in the compared columns. */
export interface Expected {
  readonly source: Row;
  row: Row;
  /** The listener would set it aside, so no copy can bring it. */
  unfit: boolean;
}

export const keyIn = (row: Row, { key }: TableShape): Key => key.map((column) => readValue(row, column) as string);

/** A table and its mirror, and how a row of one becomes a row of the other. */
export class TablePair {
  readonly target: MirroredRows;
  readonly leftOut: readonly LeftOutColumn[];
  readonly allowed: Partial<Record<Kind, string>>;
  /** Whether the shaper's text can be compared with the destination's as it is. */
  readonly isSpeltAlike: boolean;
  /** The source's column for each compared one, if the rows pass with no filter and nothing calculated. */
  readonly copiedColumns: readonly number[] | null;
  /** Where each column of the source's key is in the destination's, if the two keys are one. */
  readonly keyPlaces: readonly number[] | null;
  private readonly compared: readonly number[];
  private readonly origins: readonly (number | undefined)[];

  constructor(
    readonly source: KeyedRows,
    private readonly shaper: TableShaper,
    readonly mirror: MirrorTable,
    rules: SyncRules,
  ) {
    ({ compared: this.compared, leftOut: this.leftOut } = chooseColumns(shaper, mirror, rules));
    this.allowed = allowedDifferences(rules);
    const sent = this.compared.map((column) => shaper.output.columns[column]);
    this.target = mirror.rows(sent.map(({ name }) => name));
    this.origins = this.compared.map((column) => shaper.mapping.origins[column]);

    const { key, columns } = this.target.shape;
    const isAlike = (column: number): boolean => spellAlike(sent[column].type, columns[column].type);
    const isCopy = (column: number): boolean => this.origins[column] !== undefined && isAlike(column);
    const all = [...columns.keys()];
    this.isSpeltAlike = source.ranges !== undefined && all.every(isAlike) && key.every(isCopy);
    this.copiedColumns = !shaper.filter && all.every(isCopy) ? (this.origins as number[]) : null;
    const places = source.shape.key.map((origin) => key.findIndex((column) => this.origins[column] === origin));
    this.keyPlaces = places.length === key.length && !places.includes(-1) && key.every(isCopy) ? places : null;
  }

  /** Whether a range of keys holds the same rows at both ends. */
  async sortsAlike(): Promise<boolean> {
    const [source, target] = [this.source.ranges, this.target.ranges];
    if (!source || !target || !this.keyPlaces?.every((place, at) => place === at)) return false;
    const [first, second] = await Promise.all([source.order(), target.order()]);
    return first === second;
  }

  sourceKeyOf(key: Key): Key | null {
    return this.keyPlaces?.map((place) => key[place]) ?? null;
  }

  /** The destination's whole key, by name. */
  show(key: Key): JsonObject {
    const { columns, key: sentKey } = this.shaper.output;
    return Object.fromEntries(
      sentKey
        .map((at) => columns[at])
        .map(({ name, constant }) => [name, constant ?? key[this.mirror.key.indexOf(name)]]),
    );
  }

  /** Leaves out the rows that the filter does. `keyless` counts those whose key at the destination cannot be had. */
  async expect(
    rows: readonly Row[],
    conforms = !this.isSpeltAlike,
  ): Promise<{ expected: Expected[]; keyless: number }> {
    const expected: Expected[] = [];
    let keyless = 0;
    for (const source of rows) {
      try {
        const row = this.shape(source);
        if (row) expected.push({ source, row, unfit: false });
      } catch (error) {
        if (actionOf(error) !== 'dead-letter') throw error;
        const row = this.onlyKeyOf(source);
        if (row) expected.push({ source, row, unfit: true });
        else keyless++;
      }
    }
    if (conforms) await this.conform(expected.filter(({ unfit }) => !unfit));
    return { expected, keyless };
  }

  private shape(source: Row): Row | null {
    const table = this.source.shape;
    const copy: Change = { op: 'copy', table, transaction: NO_TRANSACTION, index: 1, before: null, after: source };
    const row = this.shaper.foresee(copy);
    if (!row) return null;
    return this.compared.length === this.shaper.output.columns.length ? row : pickColumns(row, this.compared);
  }

  private onlyKeyOf(source: Row): Row | null {
    const { key } = this.target.shape;
    const values = this.origins.map((origin, at) =>
      origin !== undefined && key.includes(at) ? readValue(source, origin) : undefined,
    );
    return key.every((column) => typeof values[column] === 'string') ? rowOf(values) : null;
  }

  private async conform(expected: readonly Expected[]): Promise<void> {
    const conformed = await this.target.conform(expected.map(({ row }) => row));
    conformed.forEach((row, at) => Object.assign(expected[at], row ? { row } : { unfit: true }));
  }
}
