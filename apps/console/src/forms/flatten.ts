import { isObject } from '@millrace/contracts';
import { merged, type Schema } from './schema';

function pointedAt(root: Schema, reference: string): Schema {
  if (!/^#(\/|$)/.test(reference)) return {};
  const keys = decodeURIComponent(reference).split('/').slice(1);
  const found = keys.reduce<unknown>(
    (parent, key) => (isObject(parent) ? parent[key.replaceAll('~1', '/').replaceAll('~0', '~')] : undefined),
    root,
  );
  return isObject(found) ? found : {};
}

/** The schema without `$ref` and `allOf`. Where it refers to itself, any JSON will do. */
export function flatten(schema: Schema, root = schema, open: readonly string[] = ['#']): Schema {
  // True and false are schemas too, and `items` may be a list of them.
  if (typeof schema !== 'object' || Array.isArray(schema)) return {};
  const { $ref, allOf = [], ...own } = schema;
  const inner = (part: Schema): Schema => flatten(part, root, open);
  const { properties, items, additionalProperties: entry, oneOf, anyOf, then, else: otherwise } = own;
  const parts = {
    properties: properties && Object.fromEntries(Object.entries(properties).map(([key, part]) => [key, inner(part)])),
    items: items && inner(items),
    additionalProperties: typeof entry === 'object' ? inner(entry) : entry,
    oneOf: oneOf?.map(inner),
    anyOf: anyOf?.map(inner),
    then: then && inner(then),
    else: otherwise && inner(otherwise),
  };
  const present = Object.fromEntries(Object.entries(parts).filter(([, part]) => part !== undefined));
  const referred = $ref && !open.includes($ref) ? flatten(pointedAt(root, $ref), root, [...open, $ref]) : {};
  return [...allOf.map(inner), { ...own, ...present }].reduce(merged, referred);
}
