import { isDeepStrictEqual } from 'node:util';
import type { ConfigMap, PlannedChange } from '@millrace/api-client';
import { type Catalog, connectionBody, listenerBody, referencesOf, syncBody, topicBody } from '@millrace/config-store';
import type { Json, JsonObject } from '@millrace/contracts';
import { parseSecretUrl } from '../input/secret-url';
import { isObject } from '../input/spelling';

export interface Secret {
  readonly path: readonly string[];
  readonly inUrl: boolean;
  readonly value: Json | undefined;
}

/** A resource as a config has it. */
export interface Entry {
  readonly map: ConfigMap;
  readonly resource: PlannedChange['resource'];
  readonly name: string;
  /** Without its secrets. */
  readonly body: JsonObject;
  readonly secrets: readonly Secret[];
}

/** What `whole` has and `visible` lacks. */
function secretsOf(whole: Json | undefined, visible: Json | undefined, path: readonly string[]): Secret[] {
  if (whole === undefined || isDeepStrictEqual(whole, visible)) return [];
  if (isObject(whole) && isObject(visible))
    return Object.entries(whole).flatMap(([key, inner]) => secretsOf(inner, visible[key], [...path, key]));
  const inUrl = visible !== undefined;
  return [{ path, inUrl, value: inUrl ? parseSecretUrl(whole)?.password : whole }];
}

/** By `resource name`: each map in turn, in order of name. */
export function entriesOf(catalog: Catalog): Map<string, Entry> {
  const references = referencesOf(catalog);
  const entries = new Map<string, Entry>();
  const add = (resource: Entry['resource'], name: string, body: JsonObject, secrets: Secret[] = []): unknown =>
    entries.set(`${resource} ${name}`, { map: `${resource}s`, resource, name, body, secrets });

  for (const row of sorted(catalog.connections))
    add('connection', row.name, connectionBody(row), secretsOf(row.attributes, row.visible, []));
  for (const row of sorted(catalog.topics)) add('topic', row.name, topicBody(row));
  for (const row of sorted(catalog.syncs)) {
    add('sync', row.name, syncBody(row, references), [
      ...secretsOf(row.secrets?.destination, row.destination, ['destination']),
      ...secretsOf(row.secrets?.lookup, row.lookup?.request, ['lookup']),
    ]);
  }
  const inline = new Map(catalog.connections.filter(({ name }) => name === null).map((row) => [row.id, row]));
  for (const row of sorted(catalog.listeners)) {
    const own = inline.get(row.connectionId);
    const body = { ...listenerBody(row, references), ...(own && { connectionAttributes: connectionBody(own) }) };
    add('listener', row.name, body, own && secretsOf(own.attributes, own.visible, ['connectionAttributes']));
  }
  return entries;
}

function sorted<Row extends { readonly name: string | null }>(rows: readonly Row[]): (Row & { name: string })[] {
  const named = rows.filter((row): row is Row & { name: string } => row.name !== null);
  return named.sort((first, second) => (first.name < second.name ? -1 : 1));
}
