export type Json = string | number | boolean | null | readonly Json[] | JsonObject;

export interface JsonObject {
  readonly [key: string]: Json | undefined;
}

/** Takes one key, in any letter case, out of an object. Null counts as left out. */
export function takeKey(object: JsonObject, name: string): [value: Json | undefined, rest: JsonObject] {
  const key = Object.keys(object).find((candidate) => candidate.toLowerCase() === name.toLowerCase()) ?? name;
  const { [key]: value, ...rest } = object;
  return [value ?? undefined, rest];
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
