import { isObject, type Json } from '@millrace/contracts';
import type { Schema } from './connector-schema';

/** The schema with a property for each name that the values have in a map of secrets, such as a connection's headers. */
export function withNamedSecrets(schema: Schema, ...values: (Json | undefined)[]): Schema {
  const objects = values.filter(isObject);
  const { properties, additionalProperties: entry } = schema;
  if (typeof entry === 'object' && entry['x-secret']) {
    const names = objects.flatMap((object) => Object.keys(object));
    return { ...schema, properties: Object.fromEntries(names.map((name) => [name, entry])) };
  }
  if (!properties) return schema;
  const named = Object.entries(properties).map(
    ([key, inner]) => [key, withNamedSecrets(inner, ...objects.map((object) => object[key]))] as const,
  );
  return { ...schema, properties: Object.fromEntries(named) };
}
