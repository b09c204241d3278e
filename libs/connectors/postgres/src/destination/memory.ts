import { keyNamesOf, type Column, type SyncRules, type TableName, type TableShape } from '@millrace/contracts';
import type { CatalogColumn, CatalogTable } from '../catalog';

/** A column as the source last sent it. */
export interface KnownColumn {
  readonly id?: string;
  readonly name: string;
  /** Each type that it has had, the present one last. */
  readonly types: readonly string[];
  /** Of the destination's column that holds it. */
  readonly number: number;
  /** It is a constant or a calculation. */
  readonly made?: boolean;
  readonly dropped?: boolean;
}

/** The shape that a table last got, which is kept with its claim. */
export interface Memory {
  readonly source: TableName & { readonly id: string };
  /** The destination's id for the table, which a restore from a dump changes, along with its columns' numbers. */
  readonly relation: string;
  /** Under mappings the config names the columns, so a new name is never the source's rename. */
  readonly mapped: boolean;
  readonly columns: readonly KnownColumn[];
  readonly key: readonly string[];
}

/** One of a shape's columns, what was known of it, and the destination's column for it. */
export interface Pair {
  readonly column: Column;
  readonly known?: KnownColumn;
  readonly home?: CatalogColumn;
}

export const isMade = ({ constant, calculated }: Column): boolean => constant !== undefined || calculated === true;

/** Whether the ids in a memory and in a shape are of the same columns. */
export function idsCompare(memory: Memory, shape: TableShape, rules: SyncRules): boolean {
  return memory.source.id === shape.id && !memory.mapped && !rules.mappings;
}

/** The remembered columns, without what no longer holds of them. */
export function recall(memory: Memory, table: CatalogTable, keepsIds: boolean): KnownColumn[] {
  return memory.columns.map((known) => ({
    ...known,
    id: keepsIds ? known.id : undefined,
    number:
      memory.relation === table.id
        ? known.number
        : (table.columns.find(({ name }) => name === known.name)?.number ?? 0),
  }));
}

function findKnown(columns: readonly Column[], all: readonly KnownColumn[]): (KnownColumn | undefined)[] {
  const byId = columns.map(({ id }) => {
    const found = id === undefined ? [] : all.filter((known) => known.id === id);
    return found.length === 1 && columns.filter((column) => column.id === id).length === 1 ? found[0] : undefined;
  });
  const others = all.filter((known) => !byId.includes(known));
  return columns.map(
    ({ id, name }, at) =>
      byId[at] ??
      others.find((known) => known.name === name && (id === undefined || known.id === undefined || known.id === id)),
  );
}

/** Works out which of the table's columns holds each of the shape's, whichever renames have been run there already. */
export function pairUp(columns: readonly Column[], all: readonly KnownColumn[], table: CatalogTable): Pair[] {
  const named = new Map(table.columns.map((column) => [column.name, column]));
  const numbered = new Map(table.columns.map((column) => [column.number, column]));
  const known = findKnown(columns, all);
  const ofRenamed = columns.map(({ name }, at) => {
    const was = known[at];
    if (!was || was.name === name) return undefined;
    const home = numbered.get(was.number) ?? named.get(was.name);
    return home?.name === was.name || home?.name === name ? home : undefined;
  });
  const leftBehind = all.filter((was) => !known.includes(was));

  return columns.map((column, at) => {
    const [was, namesake] = [known[at], named.get(column.name)];
    const isTaken =
      ofRenamed.includes(namesake) ||
      leftBehind.some(({ name, number }) => name === column.name && number === namesake?.number);
    // The last is a column that was renamed here first, by hand or by another listener.
    return {
      column,
      known: was,
      home: ofRenamed[at] ?? (isTaken ? undefined : namesake) ?? numbered.get(was?.number ?? 0),
    };
  });
}

/** `placed` is the shape with the table's names for its columns. */
export function remember(
  shape: TableShape,
  placed: TableShape,
  rules: SyncRules,
  table: CatalogTable,
  earlier: readonly KnownColumn[],
): Memory {
  const known = findKnown(shape.columns, earlier);
  const numbers = new Map(table.columns.map(({ name, number }) => [name, number]));
  const columns = shape.columns.map((column, at) => ({
    id: column.id ?? known[at]?.id,
    name: column.name,
    types: [...(known[at]?.types ?? []).filter((type) => type !== column.type), column.type],
    number: numbers.get(placed.columns[at].name) ?? 0,
    made: isMade(column) || undefined,
  }));
  const dropped = earlier
    .filter((was) => !known.includes(was) && !columns.some(({ number }) => number === was.number))
    .filter((was) => table.columns.some(({ number }) => number === was.number))
    .map((was) => ({ ...was, dropped: true }));
  return {
    source: { id: shape.id, schema: shape.schema, name: shape.name },
    relation: table.id,
    mapped: rules.mappings !== undefined,
    columns: [...columns, ...dropped],
    key: keyNamesOf(shape),
  };
}
