import type { FieldChange, Json } from '@millrace/api-client';
import { isObject } from '@millrace/contracts';
import { objectOf, textOf } from '../forms/schema';

const NAMING_KEYS = ['name', 'target', 'column'];

function nameOf(item: Json): string {
  const key = isObject(item) ? NAMING_KEYS.find((candidate) => candidate in item) : undefined;
  return textOf(key ? objectOf(item)[key] : item);
}

const differ = ({ before, after }: FieldChange): boolean => JSON.stringify(before) !== JSON.stringify(after);

/** A changed list as the changes of its items, so that one new filter is not lost among 500 tables. */
export function narrowed(change: FieldChange): FieldChange[] {
  if (!Array.isArray(change.before) || !Array.isArray(change.after)) return [change];
  const lists = [change.before, change.after] as Json[][];
  const [old, now] = lists.map((list) => new Map(list.map((item) => [nameOf(item), item])));
  if (old.size + now.size < lists.flat().length) return [change];

  const changes = [...new Set([...old.keys(), ...now.keys()])].flatMap((name): FieldChange[] => {
    const [before, after] = [old.get(name), now.get(name)];
    if (before === undefined || after === undefined) return [{ path: change.path, before, after }];
    const [was, is] = [before, after].map((item) => (isObject(item) ? item : { name: item }));
    return Object.keys({ ...was, ...is })
      .map((key) => ({ path: `${key} of ${name}`, before: was[key], after: is[key] }))
      .filter(differ);
  });
  return changes.length > 0 ? changes : [change];
}
