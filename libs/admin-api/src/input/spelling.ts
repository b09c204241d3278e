import type { Json, JsonObject } from '@millrace/contracts';
import { type Faults, pathTo } from './faults';

// Each reader leaves a value that it cannot read as it is, for validation to refuse.

export function sameIgnoringCase(first: unknown, second: unknown): boolean {
  return typeof first === 'string' && typeof second === 'string' && first.toLowerCase() === second.toLowerCase();
}

export function readChoice<Value>(value: Value, choices: readonly Value[]): Value {
  return choices.includes(value) ? value : (choices.find((choice) => sameIgnoringCase(choice, value)) ?? value);
}

const BOOLEANS = new Map(Object.entries({ true: true, yes: true, false: false, no: false }));

export function readBoolean(value: Json): Json {
  return typeof value === 'string' ? (BOOLEANS.get(value.toLowerCase()) ?? value) : value;
}

export function readNumber(value: Json): Json {
  return typeof value === 'string' && /^-?\d+(\.\d+)?$/.test(value) ? Number(value) : value;
}

/** Spells the keys that are `known` as they are there, and leaves the rest. */
export function respellKeys(object: JsonObject, known: readonly string[], path: string, faults: Faults): JsonObject {
  const respelled = new Map<string, Json | undefined>();
  for (const [spelled, value] of Object.entries(object)) {
    const key = readChoice(spelled, known);
    if (respelled.has(key)) faults.addRepeatedKey(pathTo(path, key));
    respelled.set(key, value);
  }
  return Object.fromEntries(respelled);
}
