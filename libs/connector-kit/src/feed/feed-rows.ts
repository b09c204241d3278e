import { MillraceError, type Key, type Row, type TableShape } from '@millrace/contracts';
import { rowOf } from '@millrace/values';
import type { FeedRow, FeedRows, FoundRows, UndecodableEvent } from '../source-definition';

const KEYS_AT_ONCE = 500;

export const faulty = (what: string): MillraceError =>
  new MillraceError('CONNECTOR_FAULTY', `The connector gave ${what}.`);

export const isUndecodable = (item: FeedRow | UndecodableEvent): item is UndecodableEvent => 'op' in item;

/** Looks for some of the keys, from this one on. */
export async function findSome(rows: FeedRows, keys: readonly Key[], from: number): Promise<FoundRows> {
  const asked = keys.slice(from, from + KEYS_AT_ONCE);
  const found = await rows.find(asked);
  if (!('count' in found)) return { rows: found, count: asked.length };
  if (found.count >= Math.min(1, asked.length) && found.count <= asked.length) return found;
  throw faulty(`an answer for ${found.count} of ${asked.length} keys`);
}

export function rowOfKey({ columns, key }: TableShape, values: Key): Row {
  return rowOf(columns.map((_, column) => values[key.indexOf(column)]));
}
