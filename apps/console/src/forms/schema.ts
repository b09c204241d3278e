import type { Json, JsonObject } from '@millrace/api-client';
import { isObject } from '@millrace/contracts';

/** What a form reads of a JSON Schema. The API alone validates. */
export interface Schema {
  readonly type?: string | readonly string[];
  readonly title?: string;
  readonly description?: string;
  readonly default?: Json;
  readonly examples?: readonly Json[];
  readonly deprecated?: boolean;
  readonly contentMediaType?: string;
  readonly const?: Json;
  readonly enum?: readonly Json[];
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly required?: readonly string[];
  readonly additionalProperties?: boolean | Schema;
  readonly items?: Schema;
  readonly maxItems?: number;
  readonly oneOf?: readonly Schema[];
  readonly anyOf?: readonly Schema[];
  readonly allOf?: readonly Schema[];
  readonly if?: Schema;
  readonly then?: Schema;
  readonly else?: Schema;
  readonly $ref?: string;
  readonly 'x-secret'?: 'value' | 'url';
  readonly 'x-common'?: boolean;
  readonly 'x-expression'?: 'condition' | 'value';
  readonly 'x-labels'?: Readonly<Record<string, string>>;
}

/** Undefined is a field that is left out. */
export type Value = Json | undefined;

export interface FieldProps {
  readonly schema: Schema;
  readonly label: string;
  /** As the API names it in a fault. */
  readonly path: string;
  readonly value: Value;
  readonly onChange: (value: Value) => void;
  readonly required?: boolean;
  /** What is around it says what it is, so its label is only spoken. */
  readonly bare?: boolean;
}

export const objectOf = (value: Value): JsonObject => (isObject(value) ? value : {});
export const listOf = (value: Value): readonly Json[] => (Array.isArray(value) ? (value as Json[]) : []);
export const textOf = (value: Value): string =>
  typeof value === 'string' ? value : value === undefined || value === null ? '' : JSON.stringify(value);

export const pathTo = (parent: string, key: string | number): string => (parent ? `${parent}.${key}` : `${key}`);

/** The object with these changes, less what is undefined. */
export function changed(object: JsonObject, changes: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries({ ...object, ...changes }).filter(([, value]) => value !== undefined));
}

export const unlessEmpty = (object: JsonObject): JsonObject | undefined =>
  Object.keys(object).length > 0 ? object : undefined;

export function merged(base: Schema, more: Schema): Schema {
  const properties = (base.properties ?? more.properties) && { ...base.properties, ...more.properties };
  return { ...base, ...more, properties, required: [...(base.required ?? []), ...(more.required ?? [])] };
}

/** The schema without some of its properties, which the page asks for in its own way. */
export function omitting(schema: Schema, keys: readonly string[]): Schema {
  const kept = Object.entries(schema.properties ?? {}).filter(([key]) => !keys.includes(key));
  return { ...schema, properties: Object.fromEntries(kept) };
}
