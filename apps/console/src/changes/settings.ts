import type { Json, JsonObject } from '@millrace/api-client';
import type { Pair } from '../rows/pairs';

function flatten(value: Json | undefined, path: string): [string, string][] {
  if (value === null || value === undefined) return [];
  if (typeof value !== 'object') return [[path, String(value)]];
  if (Array.isArray(value)) return [[path, JSON.stringify(value)]];
  return Object.entries(value).flatMap(([key, inner]) => flatten(inner, path ? `${path}.${key}` : key));
}

/** Each setting of two bodies, by its path. */
export function pairsOfSettings(earlier: JsonObject | null, later: JsonObject | null): Pair[] {
  const [was, is] = [earlier, later].map((body) => new Map(flatten(body, '')));
  return [...new Set([...was.keys(), ...is.keys()])].sort().map((name) => {
    const [before, after] = [was.get(name), is.get(name)];
    return { name, before, after, isChanged: earlier !== null && later !== null && before !== after };
  });
}
