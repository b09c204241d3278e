import { refuseRepeats, type Column, type Constants, type TableSelection, type TableShape } from '@millrace/contracts';
import type { CalculatedValue, Scope } from '@millrace/filter-language';
import { excludedColumns } from './hidden-columns';
import { findByName } from './names';

/** A column on its way to the destination, and where its value comes from. A constant has neither. */
export interface Carried {
  readonly column: Column;
  readonly from?: number;
  readonly calculation?: CalculatedValue;
}

const CONSTANT_TYPES: Record<string, string> = { string: 'text', number: 'bigint', boolean: 'boolean' };

/** No expression can hold a NUL. */
const UNNAMED = '\0'.repeat(64);

/** Whether the column was taken for a document's field, though its name is one of these. */
export function isMistaken({ columns, key }: TableShape, column: number, names: readonly string[]): boolean {
  const { name, guessed } = columns[column];
  return !!guessed && !key.includes(column) && names.some((other) => other.toLowerCase() === name.toLowerCase());
}

/** What a listener passes on: its `fields` under their aliases or all that is not excluded, and its constants. */
export function carriedColumns(table: TableShape, selection: TableSelection, constants: Constants): Carried[] {
  const { fields } = selection;
  const excluded = excludedColumns(table, selection);
  const all = table.columns
    .map((column, from) => ({ column, from }))
    .filter(({ from }) => !excluded.includes(from) && !isMistaken(table, from, Object.keys(constants)));
  const chosen =
    fields?.map(({ column: typed, alias }, at) => {
      const { column, from } = findByName(
        all,
        (candidate) => [candidate.column.name],
        typed,
        `topic.fields.${at}.column`,
      );
      return { column: { ...column, name: alias ?? column.name }, from };
    }) ?? all;
  refuseRepeats(
    chosen.map(({ column }) => column.name),
    'topic.fields',
  );
  const added = Object.entries(constants).map(([name, value]) => ({
    column: { name, type: CONSTANT_TYPES[typeof value], constant: String(value) },
  }));
  const carried = [...chosen, ...added];
  refuseRepeats(
    carried.map(({ column }) => column.name),
    'constants',
  );
  return carried;
}

export const sourceNameOf = ({ name, sourceName }: Column): string => sourceName ?? name;

function constantsOf(carried: readonly Carried[]): Map<string, string> {
  return new Map(
    carried.flatMap(({ column }) => (column.constant === undefined ? [] : [[column.name, column.constant]])),
  );
}

function aliasesOf(carried: readonly Carried[]): [string, number][] {
  return carried.flatMap(({ column, from }) => (from === undefined ? [] : [[column.name, from]]));
}

const inExpressions = (column: Column): Column => (column.untyped ? { ...column, type: 'unknown' } : column);

/** A listener's expressions see every column of the table, and the aliases. */
export function listenerScope(table: TableShape, carried: readonly Carried[]): Scope {
  const constants = constantsOf(carried);
  const columns = table.columns.map((column, at) =>
    isMistaken(table, at, [...constants.keys()]) ? { ...column, name: UNNAMED } : inExpressions(column),
  );
  return { columns, aliases: new Map(aliasesOf(carried)), constants };
}

/** A sync's expressions see only what is carried, so that a column which was left out cannot come back through one. */
export function syncScope({ columns }: TableShape, carried: readonly Carried[]): Scope {
  const aliases = aliasesOf(carried);
  const names = new Map(aliases.map(([name, from]) => [from, name]));
  return {
    columns: columns.map((column, index) => ({ ...inExpressions(column), name: names.get(index) ?? UNNAMED })),
    aliases: new Map([...aliases.map(([, from]) => [sourceNameOf(columns[from]), from] as const), ...aliases]),
    constants: constantsOf(carried),
  };
}
