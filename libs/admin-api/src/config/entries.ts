import type { PlannedChange } from '@millrace/api-client';
import { type Catalog, connectionBody, listenerBody, referencesOf, syncBody, topicBody } from '@millrace/config-store';
import type { ConfigMap, JsonObject } from '@millrace/contracts';
import { guessesIn } from '../input/guesses';
import { type Secret, secretsOf } from '../input/secrets';

/** A resource as a config has it. */
export interface Entry {
  readonly map: ConfigMap;
  readonly resource: PlannedChange['resource'];
  readonly name: string;
  /** Without its secrets. */
  readonly body: JsonObject;
  readonly secrets: readonly Secret[];
  /** The paths of secrets that count as changed, whatever is stored. */
  readonly guesses: readonly string[];
}

/** By `resource name`: each map in turn, in order of name. */
export function entriesOf(catalog: Catalog): Map<string, Entry> {
  const references = referencesOf(catalog);
  const entries = new Map<string, Entry>();
  const add = (
    resource: Entry['resource'],
    name: string,
    body: JsonObject,
    secrets: Secret[] = [],
    guesses: readonly string[] = [],
  ): unknown => entries.set(`${resource} ${name}`, { map: `${resource}s`, resource, name, body, secrets, guesses });

  for (const row of sorted(catalog.connections))
    add('connection', row.name, connectionBody(row), secretsOf(row.attributes, row.visible, []));
  for (const row of sorted(catalog.topics)) add('topic', row.name, topicBody(row));
  for (const row of sorted(catalog.syncs)) {
    const secrets = [
      ...secretsOf(row.secrets?.destination, row.destination, ['destination']),
      ...secretsOf(row.secrets?.lookup, row.lookup?.request, ['lookup']),
    ];
    add('sync', row.name, syncBody(row, references), secrets, guessesIn(row));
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
