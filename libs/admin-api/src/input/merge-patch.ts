import { isObject, type JsonObject } from '@millrace/contracts';
import { sameIgnoringCase } from './spelling';

/**
 * RFC 7396, with keys matched in any letter case. A null stays in the result: everywhere it reads as left out, except
 * for a secret, which it removes where leaving it out would keep it.
 */
export function mergePatch(target: JsonObject, patch: JsonObject): JsonObject {
  const merged = { ...target };
  const storedKeys = Object.keys(target);
  for (const [key, value] of Object.entries(patch)) {
    const storedKey = storedKeys.find((candidate) => sameIgnoringCase(candidate, key)) ?? key;
    const stored = target[storedKey];
    delete merged[storedKey];
    merged[key] = isObject(value) && isObject(stored) ? mergePatch(stored, value) : value;
  }
  return merged;
}
