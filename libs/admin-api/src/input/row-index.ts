// A whole config looks into the same lists thousands of times. No list of rows is ever changed in place.

type Finder<Key extends string> = <Row extends Readonly<Record<Key, unknown>>>(
  rows: readonly Row[],
  value: unknown,
) => Row | undefined;

function finderBy<Key extends string>(key: Key): Finder<Key> {
  const indexes = new WeakMap<object, Map<unknown, unknown>>();
  return (rows, value) => {
    const index = indexes.get(rows) ?? new Map<unknown, unknown>(rows.map((row) => [row[key], row]));
    indexes.set(rows, index);
    return typeof value === 'string' ? (index.get(value) as (typeof rows)[number] | undefined) : undefined;
  };
}

export const byName = finderBy('name');
export const byId = finderBy('id');
