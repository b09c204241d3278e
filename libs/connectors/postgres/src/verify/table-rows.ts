import type { Key, KeyRange, MirroredRows, Row, TableShape, VersionedRow } from '@millrace/contracts';
import { isBadValue, ChunkSize, firstColumns, type RowsRead, type Session } from '@millrace/postgres-client';
import { readValue, readValues } from '@millrace/values';
import { keyValuesOf } from '../source/row-reader';
import { KeyQueries, type TablePart } from './key-queries';
import { TableRanges } from './table-ranges';
import { aroundRefused, typedValues } from './typed-values';

const KEYS_TO_A_QUERY = 5_000;

/** A table at either end, read in short queries. */
export class TableRows implements MirroredRows {
  readonly shape: TableShape;
  readonly ranges: TableRanges;
  private readonly queries: KeyQueries;
  private readonly size = new ChunkSize();

  constructor(
    session: Session,
    private readonly part: TablePart,
  ) {
    this.shape = part.shape;
    this.queries = new KeyQueries(session, part);
    this.ranges = new TableRanges(this.queries);
  }

  async *scan({ after, through }: KeyRange = { after: null, through: null }): AsyncGenerator<Row[]> {
    const { queries, size } = this;
    const readAfter = async (key: Key | null): Promise<RowsRead> => {
      const select = `select ${queries.columns.join(', ')} ${await queries.inOrder({ after: key, through })}`;
      const page = await queries.read(select, queries.columns.length, { ...size });
      size.adaptTo(page);
      return page;
    };
    for (let next: Promise<RowsRead> | null = readAfter(after); next;) {
      const { rows, isAll }: RowsRead = await next;
      // The server reads on while the caller works. A caller that stops has no use for a failure.
      next = isAll ? null : readAfter(keyValuesOf(rows[rows.length - 1], this.shape));
      next?.catch(() => undefined);
      if (rows.length > 0) yield rows;
    }
  }

  async sample(maxRows: number): Promise<Row[]> {
    const { queries, size } = this;
    const select = `select ${queries.columns.join(', ')} ${queries.where('true')}`;
    return (await queries.read(select, queries.columns.length, { maxRows, maxBytes: size.maxBytes })).rows;
  }

  async *find(keys: readonly Key[]): AsyncGenerator<VersionedRow[]> {
    const width = this.shape.columns.length;
    for (let [done, count] = [0, KEYS_TO_A_QUERY]; done < keys.length;) {
      const some = keys.slice(done, done + count);
      const pages = await aroundRefused(some, async (part) => [await this.lookUp(part)], []);
      if (some.length > 1 && !pages.every(({ isAll }) => isAll)) {
        // The rows are too large for so many at once.
        count = Math.max(
          1,
          Math.min(some.length, ...pages.flatMap(({ rows, isAll }) => (isAll ? [] : rows.length))) >> 1,
        );
        continue;
      }
      done += some.length;
      yield pages
        .flatMap(({ rows }) => rows)
        .map((row) => ({ version: readValue(row, width) as string, row: firstColumns(row, width) }));
      if (pages.every(({ bytes }) => 4 * bytes < this.size.maxBytes)) count = Math.min(2 * count, KEYS_TO_A_QUERY);
    }
  }

  async accepts(keys: readonly Key[]): Promise<boolean> {
    try {
      await this.queries.read(`select count(k) from (${typedValues(await this.queries.keyFacts(), keys)}) k`, 1);
      return true;
    } catch (error) {
      if (isBadValue(error)) return false;
      throw error;
    }
  }

  async conform(rows: readonly Row[]): Promise<(Row | null)[]> {
    const facts = await this.queries.facts(this.shape.columns.keys());
    const readBack = async (some: readonly Row[]): Promise<(Row | null)[]> => {
      const limits = { maxRows: some.length, maxBytes: Infinity };
      return (await this.queries.read(typedValues(facts, some.map(readValues)), facts.length, limits)).rows;
    };
    return aroundRefused(rows, readBack, [null]);
  }

  async countKeyless(): Promise<number> {
    if (this.part.index?.notNull) return 0;
    const { queries } = this;
    const hasNull = this.shape.key.map((column) => `${queries.columns[column]} is null`).join(' or ');
    const { rows } = await queries.read(`select count(*) ${queries.where(`(${hasNull})`)}`, 1);
    return Number(readValue(rows[0], 0));
  }

  /** Each row has its version as a last column. */
  private async lookUp(keys: readonly Key[]): Promise<RowsRead> {
    const { queries } = this;
    const facts = await queries.keyFacts();
    const given = typedValues(facts, keys);
    const rowsWhere = (keyIs: string): string =>
      `select ${queries.columns.join(', ')}, t.xmin ${queries.where(`(${queries.key}) ${keyIs}`)}`;
    const oneRow = `${rowsWhere(`= (${facts.map((_, at) => `k.c${at}`).join(', ')})`)} limit 1`;
    const select = this.part.index
      ? `select found.* from (${given}) k, lateral (${oneRow}) found`
      : rowsWhere(`in (${given})`);
    return queries.read(select, queries.columns.length + 1, { maxRows: keys.length + 1, maxBytes: this.size.maxBytes });
  }
}
