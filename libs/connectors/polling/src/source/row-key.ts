import { MillraceError, type Selection, type SyncRules } from '@millrace/contracts';
import type { ResultColumn, SqlDatabase } from '../dialect';
import { firstTableOf } from './first-table';
import type { PollingTopic } from './topic';

export interface RowKey {
  /** Indexes into the result's columns. */
  readonly columns: readonly number[];
  /** Whether a constraint says that no two rows share it. */
  readonly isProven: boolean;
}

interface KeySearch {
  readonly database: SqlDatabase;
  readonly topic: PollingTopic & Selection;
  readonly sync: Pick<SyncRules, 'key' | 'mappings'>;
  readonly columns: readonly ResultColumn[];
  readonly cursor: ResultColumn;
}

export function unfitKey(message: string): MillraceError {
  return new MillraceError('TABLE_HAS_NO_KEY', message, {
    path: 'topic.key',
    fix: 'Select columns that tell all rows apart and are never NULL, name them as topic.key, and enable the listener.',
  });
}

export function indexOfName(names: readonly string[], name: string): number {
  return names.includes(name)
    ? names.indexOf(name)
    : names.findIndex((other) => other.toLowerCase() === name.toLowerCase());
}

/** For each table whose key is selected whole. */
async function tableKeys({ database, columns }: KeySearch): Promise<Map<string, number[]>> {
  const keys = new Map<string, number[]>();
  for (const tableId of new Set(columns.flatMap(({ origin }) => origin?.tableId ?? []))) {
    const indexOf = (name: string): number =>
      columns.findIndex(({ origin }) => origin?.tableId === tableId && origin.column === name);
    const key = (await database.keysOf(tableId)).map((names) => names.map(indexOf)).find((at) => !at.includes(-1));
    if (key) keys.set(tableId, key);
  }
  return keys;
}

/** The sync's key, traced back through its mappings and the listener's aliases. Constants drop out. */
function namesInSync({ sync: { key = [], mappings = [] }, topic: { fields = [] }, columns }: KeySearch): string[] {
  const names = columns.map(({ name }) => name);
  return key
    .map((name) => {
      const mapping = mappings.find(({ target }) => target === name);
      return mapping && 'source' in mapping ? mapping.source : name;
    })
    .map((name) => fields.find(({ alias }) => alias === name)?.column ?? name)
    .filter((name) => indexOfName(names, name) >= 0);
}

/** A plain join's rows are taken to be those of the cursor's table, and `returnDataConfiguration`'s those of the joined one. */
async function findKey(search: KeySearch): Promise<RowKey> {
  const { topic, columns, cursor } = search;
  const names = columns.map(({ name }) => name);
  const indexesOf = (key: readonly string[]): number[] => key.map((name) => indexOfName(names, name));
  const [keys, first] = [await tableKeys(search), firstTableOf(topic)];
  const main = columns.find(({ origin }) => origin?.table.toLowerCase() === first.name.toLowerCase())?.origin?.tableId;
  const proven = first.isAlone ? keys.get(main ?? '') : undefined;
  if (topic.key) {
    const key = indexesOf(topic.key);
    if (key.includes(-1))
      throw unfitKey(`topic.key names ${topic.key[key.indexOf(-1)]}, which is none of ${names.join(', ')}.`);
    return { columns: key, isProven: proven?.join() === key.join() };
  }
  if (proven) return { columns: proven, isProven: true };
  const inSync = indexesOf(namesInSync(search));
  const key =
    inSync.length > 0 ? inSync : keys.get((topic.returnDataConfiguration ? main : cursor.origin?.tableId) ?? '');
  if (key) return { columns: key, isProven: false };
  throw unfitKey('Millrace cannot tell which of the selected columns identify a row.');
}

export async function rowKeyOf(search: KeySearch): Promise<RowKey> {
  const key = await findKey(search);
  const unsorted = key.columns.map((at) => search.columns[at]).find(({ sorted }) => !sorted);
  if (unsorted)
    throw unfitKey(`The key's column ${unsorted.name} is of the type ${unsorted.type}, by which rows cannot be paged.`);
  return key;
}
