import { MillraceError, type Key, type Row } from '@millrace/contracts';
import { OneAtATime } from '@millrace/pipeline';
import type { Limits, RowsRead } from '@millrace/postgres-client';
import { keyOf, readValue } from '@millrace/values';
import type { Dialect, EarlierWriters, ResultColumn, SqlDatabase } from '../dialect';
import { CURSOR } from './polled-select';
import { unfitKey } from './row-key';
import type { Survey } from './survey';

/** Before the rows with this cursor value or, with a key, after the one that has both. The key is by column name. */
export type Place = { readonly value: string; readonly key?: Readonly<Record<string, string>> };

const ONE_ROW = { maxRows: 1, maxBytes: 1024 };

/** The queries of one topic. Each row that they give has the cursor as a last, extra column. */
export class PolledTable {
  private readonly keyColumns: readonly ResultColumn[];
  /** With a term for each spelling, unless the key is proven: `a` and `A` would tie, and a page could end between them. */
  private readonly keyOrder: readonly string[];
  /** For each term of that order, which of the key's columns it reads. */
  private readonly keyParts: readonly number[];
  private readonly cursor: string;
  /** A copy and the polls share the connection. */
  private readonly queries = new OneAtATime();

  constructor(
    private readonly dialect: Dialect,
    private readonly database: SqlDatabase,
    readonly survey: Survey,
  ) {
    this.keyColumns = survey.key.columns.map((at) => survey.columns[at]);
    const terms = this.keyColumns.map(({ sorted }, part) => ({ sql: sorted as string, part }));
    if (!survey.key.isProven)
      terms.push(...this.keyColumns.flatMap(({ spelt }, part) => (spelt ? { sql: spelt, part } : [])));
    this.keyOrder = terms.map(({ sql }) => sql);
    this.keyParts = terms.map(({ part }) => part);
    this.cursor = survey.cursor.sorted as string;
  }

  /** Whether a row keeps its cursor value for good, since that is its key. */
  get cursorIsKey(): boolean {
    const { key, cursor } = this.survey;
    return key.isProven && this.keyColumns.every(({ origin }) => origin?.column === cursor.origin?.column);
  }

  keyValuesOf(row: Row): string[] {
    return this.survey.key.columns.map((column) => readValue(row, column) as string);
  }

  placeOf(row: Row): Place {
    const key = Object.fromEntries(this.keyValuesOf(row).map((value, at) => [this.keyColumns[at].name, value]));
    return { value: readValue(row, this.survey.columns.length) as string, key };
  }

  compared(operator: '<' | '<=' | '=' | '>' | '>=', value: string): string {
    return `${this.cursor} ${operator} ${this.survey.cursor.literal(value)}`;
  }

  /** The highest cursor value that is not ahead of the clock. */
  async highest(...conditions: string[]): Promise<string | null> {
    const { cursor, present } = this.survey;
    const known = present ? `${this.cursor} < ${present}` : `${this.cursor} is not null`;
    const { rows } = await this.select([cursor], [known, ...conditions], [`${this.cursor} desc`], ONE_ROW);
    return rows.length > 0 ? (readValue(rows[0], 0) as string) : null;
  }

  async hasMoreThan(count: number, condition: string): Promise<boolean> {
    const limits = { maxRows: count + 1, maxBytes: Infinity };
    return !(await this.select([this.survey.cursor], [condition], [], limits)).isAll;
  }

  async lastPlaceAt(value: string): Promise<Place> {
    const backwards = this.keyOrder.map((column) => `${column} desc`);
    const [row] = (await this.wholeRows([this.compared('=', value)], backwards, ONE_ROW)).rows;
    return row ? this.placeOf(row) : { value };
  }

  /** In the order of cursor and key. */
  async after(place: Place | null, conditions: readonly string[], limits: Limits): Promise<RowsRead> {
    const order = this.cursorIsKey ? [this.cursor] : [this.cursor, ...this.keyOrder];
    const where = [this.following(place), ...conditions];
    return this.distinct(await this.wholeRows(where, order, limits));
  }

  /** In the order of keys. Of rows that share a key, the one with the highest cursor value comes first. */
  async byKey(condition: string, limits: Limits): Promise<RowsRead> {
    const order = this.survey.key.isProven ? this.keyOrder : [...this.keyOrder, `${this.cursor} desc`];
    return this.distinct(await this.wholeRows([condition], order, limits));
  }

  get withoutCursor(): string {
    return `${this.cursor} is null`;
  }

  keysAfter(key: Key): string {
    return this.dialect.after(this.keyOrder, this.literalsOf(key));
  }

  /** Not by `(a, b) in (...)`, in which MariaDB compares text of two character sets without converting it. */
  keysAmong(keys: readonly Key[]): string {
    const { keyOrder, keyColumns } = this;
    const literals = keys.map((key) => this.literalsOf(key).slice(0, keyColumns.length));
    if (keyColumns.length === 1) return `${keyOrder[0]} in (${literals.join()})`;
    return `(${literals.map((key) => key.map((literal, at) => `${keyOrder[at]} = ${literal}`).join(' and ')).join(' or ')})`;
  }

  earlierWriters(): EarlierWriters {
    const waitingFor = this.database.earlierWriters(this.survey.present !== undefined);
    return () => this.queries.run(waitingFor);
  }

  /** Each query names its columns and reads them by their types, so a change needs a new survey. */
  async requireSameColumns(): Promise<void> {
    const { select, columns } = this.survey;
    const outline = (list: readonly ResultColumn[]): string =>
      JSON.stringify(list.flatMap(({ name, type }) => (name === CURSOR ? [] : [name, type])));
    if (outline(await this.queries.run(() => this.database.describe(select))) === outline(columns)) return;
    throw new MillraceError('SOURCE_UNAVAILABLE', 'The polled columns have changed.', {
      fix: 'Millrace reads them anew, and goes on. Nothing needs doing.',
    });
  }

  private literalsOf(key: Key): string[] {
    return this.keyParts.map((part) => this.keyColumns[part].literal(key[part]));
  }

  private following(place: Place | null): string {
    if (!place) return `${this.cursor} is not null`;
    const { value, key = {} } = place;
    // After a change of key, rows that tie come again.
    if (
      Object.keys(key).length !== this.keyColumns.length ||
      this.keyColumns.some(({ name }) => !Object.hasOwn(key, name))
    )
      return this.compared('>=', value);
    if (this.cursorIsKey) return this.compared('>', value);
    const literals = this.literalsOf(this.keyColumns.map(({ name }) => key[name]));
    return this.dialect.after([this.cursor, ...this.keyOrder], [this.survey.cursor.literal(value), ...literals]);
  }

  /** Drops repeated rows, and refuses a key that would pass over others. */
  private distinct(read: RowsRead): RowsRead {
    const { key, columns } = this.survey;
    if (key.isProven) return read;
    const placeOf = (row: Row): string => keyOf(row, [...key.columns, columns.length]);
    const names = this.keyColumns.map(({ name }) => name).join(', ');
    const rows = read.rows.filter((row, at) => {
      if (key.columns.some((column) => readValue(row, column) === null))
        throw unfitKey(`A row has NULL in its key (${names}).`);
      const previous = read.rows[at - 1] as Row | undefined;
      if (!previous || placeOf(previous) !== placeOf(row)) return true;
      if (previous.equals(row)) return false;
      throw unfitKey(`Different rows have the same key (${names}) and the same cursor value.`);
    });
    // The last has not been compared with the one after it.
    if (!read.isAll && rows.length > 1) rows.pop();
    return { ...read, rows };
  }

  private wholeRows(conditions: readonly string[], order: readonly string[], limits: Limits): Promise<RowsRead> {
    return this.select([...this.survey.columns, this.survey.cursor], conditions, order, limits);
  }

  private select(
    columns: readonly ResultColumn[],
    conditions: readonly string[],
    order: readonly string[],
    limits: Limits,
  ): Promise<RowsRead> {
    const rest = `from (${this.survey.select}\n) polled where ${conditions.join(' and ')}`;
    return this.queries.run(() =>
      this.database.rows(columns, order.length > 0 ? `${rest} order by ${order.join()}` : rest, limits),
    );
  }
}
