import { isDeepStrictEqual } from 'node:util';
import type { FieldChange } from '@millrace/api-client';
import { isObject, type Json } from '@millrace/contracts';
import { pathTo } from '../input/faults';
import type { Entry } from './entries';

type Side = Pick<Entry, 'body' | 'secrets' | 'guesses'>;

/** A list is one field. */
function differences(before: Json | undefined, after: Json | undefined, path: string): FieldChange[] {
  if (isDeepStrictEqual(before, after)) return [];
  const [was = {}, is = {}] = [before, after];
  if (!isObject(was) || !isObject(is)) return [{ path, before, after }];
  const [earlier, later] = [was, is].map((fields) => new Map(Object.entries(fields)));
  return [...new Set([...later.keys(), ...earlier.keys()])].flatMap((key) =>
    differences(earlier.get(key), later.get(key), pathTo(path, key)),
  );
}

/** Of a secret it says only that it was added, changed or removed. */
export function fieldChanges(before: Side | undefined, after: Side | undefined): FieldChange[] {
  const changes = new Map(differences(before?.body, after?.body, '').map((change) => [change.path, change]));
  const [earlier, later] = [before, after].map(
    (side) => new Map(side?.secrets.map(({ path, value }) => [path.join('.'), value])),
  );
  for (const path of new Set([...later.keys(), ...earlier.keys()])) {
    if (isDeepStrictEqual(earlier.get(path), later.get(path)) && !after?.guesses.includes(path)) continue;
    const secret = earlier.has(path) ? (later.has(path) ? 'changed' : 'removed') : 'added';
    changes.set(path, { path, ...changes.get(path), secret });
  }
  return [...changes.values()];
}
