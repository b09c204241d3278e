import type { DiscoveredTable, JsonObject } from '@millrace/api-client';
import { isObject } from '@millrace/contracts';
import { changed, listOf, objectOf, textOf, unlessEmpty, type Value } from '../forms/schema';

type Table = Pick<DiscoveredTable, 'columns'>;

/** The column that a config means by a name, which may be in brackets or in another letter case. */
function columnFor({ columns }: Table, typed: Value): string | undefined {
  const wanted = [
    textOf(typed),
    textOf(typed)
      .trim()
      .replace(/^\[(.*)\]$/, '$1'),
  ];
  const names = columns.map(({ name }) => name);
  const folded = wanted.map((name) => name.toLowerCase());
  return names.find((name) => wanted.includes(name)) ?? names.find((name) => folded.includes(name.toLowerCase()));
}

/** The columns that one of a topic's `tables` leaves out or masks. Each change gives the options that result. */
export class HiddenColumns {
  private readonly excluded: readonly (readonly [column: string | undefined, typed: string])[];
  private readonly masked: readonly (readonly [column: string | undefined, typed: string])[];
  private readonly masks: JsonObject;

  constructor(table: Table, entry: JsonObject) {
    const resolved = (typed: string): [string | undefined, string] => [columnFor(table, typed), typed];
    this.masks = objectOf(entry.mask);
    this.excluded = listOf(entry.excludeColumns).map(textOf).map(resolved);
    this.masked = Object.keys(this.masks).map(resolved);
  }

  excludes(name: string): boolean {
    return this.excluded.some(([column]) => column === name);
  }

  /** Empty for none. */
  maskOf(name: string): string {
    const typed = this.masked.find(([column]) => column === name)?.[1];
    return typed === undefined ? '' : textOf(this.masks[typed] ?? 'null');
  }

  masking(name: string, mask: string): JsonObject {
    const others = this.masked.flatMap(([column, typed]) =>
      column === name ? [] : [[typed, this.masks[typed]] as const],
    );
    return { mask: unlessEmpty(changed(Object.fromEntries(others), { [name]: mask || undefined })) };
  }

  taking(name: string, isTaken: boolean): JsonObject {
    const others = this.excluded.flatMap(([column, typed]) => (column === name ? [] : typed));
    const left = isTaken ? others : [...others, name];
    return { excludeColumns: left.length > 0 ? left : undefined, ...this.masking(name, '') };
  }
}

const fieldsOf = (table: Table, { fields }: JsonObject): JsonObject[] =>
  fields ? listOf(fields).map(objectOf) : table.columns.map(({ name }) => ({ column: name }));

/** The columns that a topic of one table passes on. */
export const passedColumns = (table: Table, topic: JsonObject): Set<string | undefined> =>
  new Set(fieldsOf(table, topic).map(({ column }) => columnFor(table, column)));

/** The topic with or without one column in its `fields`. The last one stays, since no `fields` means all. */
export function passing(table: Table, topic: JsonObject, name: string, isTaken: boolean): JsonObject {
  const others = fieldsOf(table, topic).filter(({ column }) => columnFor(table, column) !== name);
  const fields = isTaken ? [...others, { column: name }] : others;
  if (fields.length === 0) return topic;
  const passed = passedColumns(table, { fields });
  const isAll = table.columns.every((column) => passed.has(column.name)) && fields.every(({ alias }) => !alias);
  return changed(topic, { fields: isAll ? undefined : fields });
}

function overlaid(base: JsonObject, more: JsonObject): JsonObject {
  const inner = Object.entries(more).map(
    ([key, value]) => [key, isObject(value) ? overlaid(objectOf(base[key]), value) : value] as const,
  );
  return { ...base, ...Object.fromEntries(inner) };
}

/** The topic, reading this table. Its other settings stay, but for `fields` that are plainly another table's. */
export function reading(table: Table & Pick<DiscoveredTable, 'topic'>, topic: JsonObject): JsonObject {
  const passed = [...passedColumns(table, topic)];
  const isForeign = table.columns.length > 0 && passed.includes(undefined);
  return overlaid(isForeign ? changed(topic, { fields: undefined }) : topic, table.topic);
}
