import type { Change, Row } from '@millrace/contracts';
import { writeCopyLine, type Script } from '@millrace/postgres-client';
import { FIRST_CELL, UNCHANGED_CELL, cellEnd, timestampText, type ByteWriter } from '@millrace/values';
import type { Binding, ColumnSet } from './binding';
import type { Draft } from './draft';

const FLAGS = '"millrace unchanged"';
/** Under a locale, sorting text would cost more than it saves. */
const QUICK_TO_SORT = /^(smallint|integer|bigint|uuid|date|timestamp.* zone)$/;
const [TAB, NEWLINE, ONE, ZERO] = Buffer.from('\t\n10');

/** Turns the line just written into one with a last column: a 1 or 0 for each of the row's cells. */
function appendUnchangedFlags(data: ByteWriter, row: Row): void {
  data.buffer[data.length - 1] = TAB;
  for (let cell = FIRST_CELL; cell < row.length; cell = cellEnd(row, cell))
    data.byte(row[cell] === UNCHANGED_CELL ? ONE : ZERO);
  data.byte(NEWLINE);
}

/** One statement per set of rows, fed by `COPY`. */
export class SetStatements {
  private readonly script: Script;

  constructor(
    private readonly draft: Draft,
    private readonly binding: Binding,
  ) {
    this.script = draft.script;
  }

  /** Fails if the table already has one of the keys. */
  insert(rows: readonly Row[]): void {
    this.copy(this.binding.table, this.binding.written, rows);
  }

  upsert(rows: readonly Row[], onConflict: string): void {
    const { written, insertInto, key, seenColumns, target } = this.binding;
    const stage = this.draft.stage(this.binding, written.list);
    this.copy(stage, written, rows);
    // Neighbours share their pages of the index, and mostly of the table.
    const isQuick = seenColumns.every(({ type }) => QUICK_TO_SORT.test(type ?? ''));
    // A generated key is not staged.
    const sorts = isQuick && !target.keepsRowOrder && key.columns.every(({ index }) => written.mask[index]);
    const order = sorts ? `order by ${key.list}` : '';
    this.script.sql(`${insertInto} select * from ${stage} ${order} ${onConflict};`);
  }

  delete(rows: readonly Row[]): void {
    const { key, target } = this.binding;
    this.byIndex(`delete from ${target.scope} t using ${this.stageKeys(rows)} s where ${key.matching('t', 's')}`);
  }

  /** Fails unless the table has all the rows' keys. */
  require(rows: readonly Row[]): void {
    const { key, target } = this.binding;
    const isThere = `exists (select from ${target.scope} t where ${key.matching('t', 's')})`;
    this.byIndex(
      `select millrace.require_rows(not exists (select from ${this.stageKeys(rows)} s where not ${isThere}))`,
    );
  }

  /** Gives a table that holds the rows' keys. */
  stageKeys(rows: readonly Row[], key = this.binding.key): string {
    const stage = this.draft.stage(this.binding, key.list);
    this.copy(stage, key, rows);
    return stage;
  }

  /** A true `UPDATE` of the values that the rows have. Only whole rows can be added. */
  patch(rows: readonly Row[], addsIfMissing = false): void {
    const { written, writtenAndKey, settable, key, target, revival, insertInto } = this.binding;
    const sets = settable.length + revival.length > 0;
    if (!sets && !addsIfMissing) return;
    // CASE gives a domain's base type, which takes the NULL that stands in for an unchanged value.
    const columns = writtenAndKey.columns.map(({ quoted }) => `case when true then ${quoted} end as ${quoted}`);
    const stage = this.draft.stage(this.binding, `${columns.join(', ')}, ''::text as ${FLAGS}`);
    const data = this.script.copyInto(stage, bytesOf(rows));
    for (const row of rows) {
      writeCopyLine(data, row, writtenAndKey.mask);
      appendUnchangedFlags(data, row);
    }
    const assignments = settable.map(
      ({ index, quoted }) =>
        `${quoted} = case when substr(s.${FLAGS}, ${index + 1}, 1) = '1' then t.${quoted} else s.${quoted} end`,
    );
    const isSameRow = key.matching('t', 's');
    if (sets)
      this.byIndex(
        `update ${target.scope} t set ${[...assignments, ...revival].join(', ')} from ${stage} s where ${isSameRow}`,
      );
    if (addsIfMissing)
      this.byIndex(
        `${insertInto} select ${written.list} from ${stage} s where not exists (select from ${target.scope} t where ${isSameRow})`,
      );
  }

  expire(deletes: readonly Change[]): void {
    const { key, target, stamp } = this.binding;
    const stage = this.draft.stage(this.binding, `${key.list}, ${stamp}`);
    const data = this.script.copyInto(stage, deletes.length * 64);
    for (const { before, transaction } of deletes) {
      writeCopyLine(data, before as Row, key.mask);
      data.length--;
      data.text(`\t${timestampText(transaction.committedAtMicros)}\n`);
    }
    this.byIndex(
      `update ${target.scope} t set ${stamp} = s.${stamp} from ${stage} s where t.${stamp} is null and ${key.matching('t', 's')}`,
    );
  }

  /** Drops the rows of each delete's group, as `onDropped` says, but for those that have the key of one that is `kept`. */
  dropGroups(deletes: readonly Change[], kept: readonly Row[]): void {
    const { key, target, stamp } = this.binding;
    const members = this.membersOf(deletes.map(({ before }) => before as Row));
    const others = kept.length > 0 ? ` except table ${this.stageKeys(kept)}` : '';
    const stale = `(${key.list}) in (select ${key.list} ${members}${others})`;
    const at = timestampText(deletes[deletes.length - 1].transaction.committedAtMicros);
    this.script.sql(
      stamp
        ? `update ${target.scope} set ${stamp} = '${at}' where ${stamp} is null and ${stale};`
        : `delete from ${target.scope} where ${stale};`,
    );
  }

  noteGroupsSeen(rows: readonly Row[]): void {
    const { target, key, seenColumns } = this.binding;
    const members = this.membersOf(rows);
    const names = seenColumns.map(({ name }) => name).join(', ');
    this.script.sql(`insert into ${target.seenTable} (${names}) select ${key.list} ${members};`);
  }

  noteSeen(rows: readonly Row[]): void {
    const { target, key, seenColumns } = this.binding;
    this.copy(target.seenTable, key, rows, seenColumns.map(({ name }) => name).join(', '));
  }

  /** The end of a query for the table's rows that are of the same groups as these. */
  private membersOf(rows: readonly Row[]): string {
    const group = this.binding.group as ColumnSet;
    const stage = this.stageKeys(rows, group);
    this.script.sql(`analyze ${stage};`);
    return `from ${this.binding.target.scope} where (${group.list}) in (table ${stage})`;
  }

  private copy(table: string, columns: ColumnSet, rows: readonly Row[], list = columns.list): void {
    const data = this.script.copyInto(
      `${table} (${list})`,
      columns === this.binding.key ? rows.length * 16 : bytesOf(rows),
    );
    for (const row of rows) writeCopyLine(data, row, columns.mask);
  }

  /** A staging table has no statistics, and a wrong guess would scan the whole target for every batch. */
  byIndex(statement: string): void {
    const joins = (state: string): string =>
      `set local enable_hashjoin = ${state}; set local enable_mergejoin = ${state};`;
    this.script.sql(`${joins('off')} ${statement}; ${joins('default')}`);
  }
}

export function bytesOf(rows: readonly Row[]): number {
  return rows.reduce((bytes, row) => bytes + row.length, 0);
}
