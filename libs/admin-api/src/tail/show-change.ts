import type { RowValues, TailChange } from '@millrace/api-client';
import type { TailTable } from '@millrace/contracts';
import { readValues, type Value } from '@millrace/values';
import type { Sighted } from './tail-cursor';

export const valuesOf = (row: string): Value[] => readValues(Buffer.from(row, 'base64'));

export function showChange({ change, passed }: Sighted, { name, shown, key }: TailTable): TailChange {
  const byColumn = (row: string | null): RowValues | null => {
    if (row === null) return null;
    const values = valuesOf(row);
    return Object.fromEntries(
      shown.map(({ name, from, constant }) => [name, from === undefined ? constant : values[from]]),
    );
  };
  const namesOf = (columns: readonly number[]): string[] =>
    columns.flatMap((column) => shown.find(({ from }) => from === column)?.name ?? []);
  return {
    position: change.position,
    op: change.op,
    table: name,
    committedAt: new Date(change.committedAtMicros / 1000).toISOString(),
    columns: shown.map((column) => column.name),
    key: namesOf(key),
    before: byColumn(change.before),
    after: byColumn(change.after),
    shortened: namesOf(change.shortened),
    passed,
  };
}
