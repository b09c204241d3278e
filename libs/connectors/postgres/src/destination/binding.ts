import type { SyncRules, TableShape } from '@millrace/contracts';
import { quoteName, quoteTable, quoteText } from '@millrace/postgres-client';
import { layoutOf } from './layout';
import { requireFit } from './target-fit';
import type { TargetTable } from './target-table';

export interface BoundColumn {
  /** Its place in the source's rows. */
  readonly index: number;
  readonly quoted: string;
}

/** Some of a shape's columns, in its order. */
export class ColumnSet {
  readonly list: string;
  /** 1 for each of the shape's columns that is in the set. */
  readonly mask: Uint8Array;

  constructor(
    readonly columns: readonly BoundColumn[],
    width: number,
  ) {
    this.list = columns.map(({ quoted }) => quoted).join(', ');
    this.mask = new Uint8Array(width);
    for (const { index } of columns) this.mask[index] = 1;
  }

  /** `a.x = b.x and ...` */
  matching(first: string, second: string): string {
    return this.columns.map(({ quoted }) => `${first}.${quoted} = ${second}.${quoted}`).join(' and ');
  }
}

/** How rows of one shape go into one table, worked out once. */
export class Binding {
  readonly table: string;
  /** SQL for whether the name still means this table. */
  readonly isSameTable: string;
  readonly written: ColumnSet;
  readonly key: ColumnSet;
  /** With a generated key, which is never written but finds the row. */
  readonly writtenAndKey: ColumnSet;
  /** What the rows that come of one source row have in common, if there may be several. */
  readonly group: ColumnSet | undefined;
  /** The key's columns, each with its name in the table of seen keys. */
  readonly seenColumns: readonly { readonly name: string; readonly quoted: string; readonly type?: string }[];
  /** What an update sets, apart from the key. */
  readonly settable: readonly BoundColumn[];
  readonly insertInto: string;
  readonly onConflictUpdate: string;
  readonly onConflictKeep: string;
  /** The column that `onDropped.expire` names. */
  readonly stamp: string | undefined;
  /** What every update sets besides: a row that is written is no longer expired. */
  readonly revival: readonly string[];
  /** Whether a delete and an insert leave the same row as an update would: no column is the destination's own. */
  readonly fillsEveryColumn: boolean;

  constructor(
    readonly shape: TableShape,
    readonly target: TargetTable,
    readonly rules: SyncRules,
  ) {
    requireFit(target, layoutOf(shape, rules));
    const targetColumns = new Map(target.columns.map((column) => [column.name, column]));
    const all = shape.columns.map(({ name }, index) => ({
      index,
      quoted: quoteName(name),
      target: targetColumns.get(name),
    }));
    const written = all.filter((column) => !column.target?.generated);

    this.table = quoteTable(target);
    this.isSameTable = `${quoteText(this.table)}::regclass = ${target.id}::oid`;
    this.written = new ColumnSet(written, all.length);
    const key = all.filter(({ index }) => shape.key.includes(index));
    this.key = new ColumnSet(key, all.length);
    const writtenAndKey = all.filter((column) => !column.target?.generated || key.includes(column));
    this.writtenAndKey = new ColumnSet(writtenAndKey, all.length);
    const grouped = key.filter(({ index }) => shape.group?.includes(index));
    this.group = shape.group && new ColumnSet(grouped, all.length);
    this.seenColumns = key.map(({ quoted, target: own }) => ({ name: `key${own?.number}`, quoted, type: own?.type }));
    this.settable = written.filter((column) => !column.target?.alwaysIdentity && !shape.key.includes(column.index));
    this.fillsEveryColumn = written.length === target.columns.filter(({ generated }) => !generated).length;
    this.insertInto = `insert into ${this.table} as t (${this.written.list}) overriding system value`;
    this.stamp = typeof rules.onDropped === 'object' ? quoteName(rules.onDropped.expire) : undefined;
    this.revival = this.stamp ? [`${this.stamp} = null`] : [];
    const assignments = [...this.settable.map(({ quoted }) => `${quoted} = excluded.${quoted}`), ...this.revival].join(
      ', ',
    );
    this.onConflictUpdate = assignments
      ? `on conflict (${this.key.list}) do update set ${assignments}`
      : `on conflict (${this.key.list}) do nothing`;
    // An expired row counts as missing.
    this.onConflictKeep = this.stamp
      ? `${this.onConflictUpdate} where t.${this.stamp} is not null`
      : `on conflict (${this.key.list}) do nothing`;
  }
}
