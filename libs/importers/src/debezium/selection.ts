import { showTable } from '@millrace/postgres-client';
import type { Body } from '../draft';
import { ANY, covers, namesOf, type Name } from './patterns';
import type { Settings } from './settings';

export interface Table {
  readonly name: Name;
  excludeColumns?: string[];
  mask?: Record<string, string>;
  fields?: { column: string }[];
}

export interface Selection {
  readonly tables: Table[];
  readonly excluded: Name[];
}

export const isPattern = ({ name }: Table): boolean => name[1] === ANY;

export const sqlNameOf = ([schema, name]: Name): string => showTable({ schema, name }).replace(/"\*"$/, ANY);

/** The names in a list of regular expressions. One that spells none out blocks the import. */
export function readNames(settings: Settings, keys: string[], length: number, advice: string): Name[] | undefined {
  const key = keys.find((spelling) => settings.has(spelling));
  if (!key) return undefined;
  const names = settings.list(key)?.map((pattern) => namesOf(pattern, length)) ?? [];
  if (names.includes(undefined)) settings.omit('blocking', key, `It has a regular expression. ${advice}`);
  return names.flatMap((some) => some ?? []);
}

const lists = (of: string, kind: 'include' | 'exclude'): string[] => [
  `${of}.${kind}.list`,
  `${of}.${kind === 'include' ? 'whitelist' : 'blacklist'}`,
];

function readTables(settings: Settings): Selection {
  const advice = 'Name those tables, or their whole schema, in tables and excludeTables.';
  const schemas = readNames(settings, lists('schema', 'include'), 1, advice);
  const unwantedSchemas = readNames(settings, lists('schema', 'exclude'), 1, advice) ?? [];
  const unwanted = [...unwantedSchemas, ...(readNames(settings, lists('table', 'exclude'), 2, advice) ?? [])];
  let names = readNames(settings, lists('table', 'include'), 2, advice) ?? schemas?.map(([schema]) => [schema, ANY]);
  if (!names) {
    settings.omit('differs', 'table.include.list', 'Without it, only public.* is carried. Add any other schema.');
    names = [['public', ANY]];
  }
  const wanted = names.filter(
    (name) => (schemas?.some((schema) => covers(schema, name)) ?? true) && !unwanted.some((out) => covers(out, name)),
  );
  const tables = [...new Map(wanted.map((name) => [name.join('.').toLowerCase(), { name }])).values()];
  const isCovered = (name: Name): boolean => tables.some((table) => isPattern(table) && covers(table.name, name));
  return { tables, excluded: unwanted.filter(isCovered) };
}

/** Calls `apply` for each column that the setting names in a carried table, which gets an entry of its own. */
function eachColumn(
  settings: Settings,
  { tables, excluded }: Selection,
  keys: string[],
  apply: (table: Table, column: string) => void,
): void {
  const advice = 'Name each table and its columns.';
  for (const [schema, table, column] of readNames(settings, keys, 3, advice) ?? []) {
    const name = [schema, table];
    const carriers = tables.filter((entry) => covers(entry.name, name));
    if (column === ANY) settings.omit('blocking', keys[0], `It has a regular expression. ${advice}`);
    if (column === ANY || carriers.length === 0 || excluded.some((out) => covers(out, name))) continue;
    const entry = carriers.find((carrier) => !isPattern(carrier)) ?? tables[tables.push({ name }) - 1];
    apply(entry, column);
  }
}

export function readSelection(settings: Settings): Selection {
  const selection = readTables(settings);
  eachColumn(settings, selection, lists('column', 'exclude'), (table, column) =>
    (table.excludeColumns ??= []).push(column),
  );
  for (const key of settings.keysLike(/^column\.mask\./)) {
    const mask = key.includes('.hash.') ? 'hash' : 'redact';
    eachColumn(settings, selection, [key], (table, column) => {
      if (!table.excludeColumns?.includes(column)) table.mask = { ...table.mask, [column]: mask };
    });
    const gives = mask === 'hash' ? 'a hash under a key of its own, so the values change' : 'the text REDACTED';
    settings.omit('differs', key, `The mask gives ${gives}.`);
  }
  const [only] = selection.tables;
  if (selection.tables.length === 1 && !isPattern(only) && !only.mask && !only.excludeColumns) {
    const keys = lists('column', 'include');
    eachColumn(settings, selection, keys, (table, column) => (table.fields ??= []).push({ column }));
    const key = keys.find((spelling) => settings.has(spelling));
    if (key && !only.fields) settings.omit('blocking', key, `Name the columns of ${sqlNameOf(only.name)} in fields.`);
  }
  return selection;
}

/** A listener's `topic`. */
export function topicOf({ tables, excluded }: Selection): Body {
  const [{ name, fields } = {} as Partial<Table>] = tables;
  if (name && fields) return { table: sqlNameOf(name), fields };
  return {
    tables: tables.map(({ name, ...rest }) =>
      Object.keys(rest).length > 0 ? { name: sqlNameOf(name), ...rest } : sqlNameOf(name),
    ),
    excludeTables: excluded.length > 0 ? excluded.map(sqlNameOf) : undefined,
  };
}
