import { isBadValue, quoteText } from '@millrace/postgres-client';
import type { Value } from '@millrace/values';
import type { ColumnFacts } from './column-facts';

/**
 * A query that reads texts as columns of these types would, named `c0`, `c1` and so on. Casts would not do: they cut
 * a text to a column's length, where a write fails.
 */
export function typedValues(columns: readonly ColumnFacts[], rows: readonly (readonly Value[])[]): string {
  const records = rows.map((values) => Object.fromEntries(values.map((value, at) => [`c${at}`, value])));
  // A column declared as JSON would get the text as a JSON string.
  const declared = columns.map(({ type, isJson }, at) => `c${at} ${isJson ? 'text' : type}`);
  const selected = columns.map(({ type, isJson }, at) => (isJson ? `c${at}::${type} as c${at}` : `c${at}`));
  return `select ${selected.join(', ')} from json_to_recordset(${quoteText(JSON.stringify(records))}) as given(${declared.join(', ')})`;
}

/** Gives the results of `attempt`, halving the items until each that the server refuses stands alone. */
export async function aroundRefused<Item, Result>(
  items: readonly Item[],
  attempt: (items: readonly Item[]) => Promise<Result[]>,
  refused: Result[],
): Promise<Result[]> {
  try {
    return items.length === 0 ? [] : await attempt(items);
  } catch (error) {
    if (!isBadValue(error)) throw error;
    if (items.length === 1) return refused;
    const half = items.length >> 1;
    const first = await aroundRefused(items.slice(0, half), attempt, refused);
    return first.concat(await aroundRefused(items.slice(half), attempt, refused));
  }
}
