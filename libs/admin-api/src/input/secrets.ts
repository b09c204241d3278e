import { isDeepStrictEqual } from 'node:util';
import { isSecretRef } from '@millrace/config-store';
import { isObject, type Json, type JsonObject } from '@millrace/contracts';
import type { Schema } from './connector-schema';
import { type Faults, pathTo } from './faults';
import { addressOf, formatUrl, parseSecretUrl, type SecretUrl } from './secret-url';

/** What may be shown of a connection's attributes. */
export function withoutSecrets(schema: Schema, attributes: JsonObject): JsonObject {
  const visible: Record<string, Json | undefined> = {};
  for (const [key, value] of Object.entries(attributes)) {
    const property = schema.properties?.[key] ?? {};
    const url = property['x-secret'] === 'url' ? parseSecretUrl(value) : undefined;
    if (url) visible[key] = formatUrl(url);
    else if (isSecretRef(value)) visible[key] = value;
    else if (!property['x-secret']) visible[key] = isObject(value) ? withoutSecrets(property, value) : value;
  }
  return visible;
}

export interface Secret {
  readonly path: readonly string[];
  readonly inUrl: boolean;
  readonly value: Json | undefined;
}

/** What `whole` has and `visible` lacks. */
export function secretsOf(whole: Json | undefined, visible: Json | undefined, path: readonly string[]): Secret[] {
  if (whole === undefined || isDeepStrictEqual(whole, visible)) return [];
  if (isObject(whole) && isObject(visible))
    return Object.entries(whole).flatMap(([key, inner]) => secretsOf(inner, visible[key], [...path, key]));
  const inUrl = visible !== undefined;
  return [{ path, inUrl, value: inUrl ? parseSecretUrl(whole)?.password : whole }];
}

export function urlKeysOf(schema: Schema): string[] {
  return Object.entries(schema.properties ?? {}).flatMap(([key, property]) =>
    property['x-secret'] === 'url' ? key : [],
  );
}

/** Something of each of a connection's URLs. One that is kept in a file is known by that file's name alone. */
export function fromUrls(schema: Schema, attributes: JsonObject, read: (url: SecretUrl) => Json): Json[] {
  return urlKeysOf(schema).flatMap((key) => {
    const url = parseSecretUrl(attributes[key]);
    return url ? read(url) : [attributes[key] ?? null];
  });
}

/** The addresses that are no URL with a secret, at any depth. */
export function plainAddressesOf({ properties = {} }: Schema, attributes: JsonObject): Json[] {
  return Object.entries(properties).flatMap(([key, property]) => {
    const value = attributes[key] ?? null;
    return property['x-address'] ? [value] : plainAddressesOf(property, isObject(value) ? value : {});
  });
}

/** Whether the two would have a secret sent to different places. */
export function hasMoved(schema: Schema, given: JsonObject, stored: JsonObject): boolean {
  const addressesOf = (attributes: JsonObject): Json[] => [
    ...fromUrls(schema, attributes, addressOf),
    ...plainAddressesOf(schema, attributes),
  ];
  return !isDeepStrictEqual(addressesOf(given), addressesOf(stored));
}

/**
 * Fills in the stored secrets that `given` leaves out, and removes those that it sets to null. A secret never follows
 * its connection to a new address: that would hand it to whoever can edit the connection.
 */
export function keepSecrets(
  schema: Schema,
  given: JsonObject,
  stored: JsonObject,
  path: string,
  faults: Faults,
): JsonObject {
  const moved = hasMoved(schema, given, stored);
  const mayKeep = (field: string): boolean => {
    if (moved) {
      const secret = /url$/i.test(field) ? 'password' : field.split('.').at(-1);
      const fix = `Send the secret again. If the new address needs none, send "${secret}": null.`;
      faults.add(field, 'needs its secret again, because the host or port changed', fix, 'SECRET_REQUIRED');
    }
    return !moved;
  };
  return fillIn(schema, given, stored, path, mayKeep);
}

function fillIn(
  schema: Schema,
  given: JsonObject,
  stored: JsonObject,
  path: string,
  mayKeep: (field: string) => boolean,
): JsonObject {
  const result = { ...given };
  // A URL's password and the `password` beside it are one secret: to give either replaces both.
  const passwordGiven =
    given.password !== undefined || urlKeysOf(schema).some((key) => parseSecretUrl(given[key])?.password !== undefined);

  for (const [key, property] of Object.entries(schema.properties ?? {})) {
    const [value, old, field] = [given[key], stored[key], pathTo(path, key)];
    if (value === null) {
      delete result[key];
    } else if (property['x-secret'] === 'url') {
      const [url, password] = [parseSecretUrl(value), parseSecretUrl(old)?.password];
      if (url && !passwordGiven && password && mayKeep(field)) result[key] = formatUrl(url, password);
    } else if (property['x-secret'] === 'value') {
      const leftOut = key === 'password' ? !passwordGiven : value === undefined;
      if (leftOut && old !== undefined && mayKeep(field)) result[key] = old;
    } else if (property.properties && (value === undefined || isObject(value))) {
      const inner = fillIn(property, value ?? {}, isObject(old) ? old : {}, field, mayKeep);
      if (value || Object.keys(inner).length > 0) result[key] = inner;
    }
  }
  return result;
}
