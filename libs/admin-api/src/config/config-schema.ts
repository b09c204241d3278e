import type { Connectors } from '@millrace/contracts';
import { HeartbeatBody, ListenerBody, SyncBody, TopicBody } from '../input/bodies';
import { type Schema, withSecretRefs } from '../input/connector-schema';
import { schemaOf } from '../input/envelope';
import { LOOKUP_RULES_SCHEMA } from '../input/lookup-input';
import { MAX_ENTRIES } from './config-request';

type Fields = Readonly<Record<string, object>>;
type Described = Schema & { readonly pattern?: string; readonly then?: Schema };

const VARIABLE = { type: 'string', pattern: '\\$\\{' };
const CONNECTION = { connection: { type: 'string', description: 'The name of a connection.' } };

/** As a file has it: a variable may stand for any single value, and a secret that is stored may be left out. */
function forFiles(schema: Described, isBranch = false): Described {
  const { properties, additionalProperties: entry, items, required, description } = schema;
  const isStrict = schema.enum ?? schema.pattern ?? ['integer', 'number', 'boolean'].includes(schema.type as string);
  if (isStrict && !schema['x-secret']) return { description, anyOf: [schema, VARIABLE] } as Schema;
  return {
    ...schema,
    ...(properties && {
      properties: Object.fromEntries(Object.entries(properties).map(([key, inner]) => [key, forFiles(inner)])),
      required: required?.filter((key) => properties[key]?.['x-secret'] !== 'value'),
      additionalProperties: entry ?? isBranch,
    }),
    ...(typeof entry === 'object' && { additionalProperties: forFiles(entry) }),
    ...(items && { items: forFiles(items) }),
    ...(schema.then && { then: forFiles(schema.then, true) }),
    ...(schema.else && { else: forFiles(schema.else, true) }),
  };
}

/** A connector's own schema, beside the fields that are read for it. */
function connectorPart(schema: Schema, beside: Fields = {}): Schema {
  const own = withSecretRefs(forFiles({ properties: {}, ...schema }));
  return { ...own, properties: { ...beside, ...own.properties } };
}

function envelope(type: new () => object, parts: Fields = {}): Schema {
  const own = forFiles(schemaOf(type));
  return { ...own, properties: { ...own.properties, ...parts } };
}

/** Where `key` is one of `values`. */
const when = (key: string, values: readonly string[], then: object): object => ({
  if: { properties: { [key]: { enum: values } }, required: [key] },
  then,
});

function byType(connectors: readonly { type: string; schema: Schema }[], beside: Fields = {}): object {
  return {
    type: 'object',
    properties: { type: forFiles({ enum: connectors.map(({ type }) => type) }), ...beside },
    required: ['type', ...Object.keys(beside)],
    allOf: connectors.map(({ type, schema }) => when('type', [type], connectorPart(schema, { type: {}, ...beside }))),
  };
}

function listenerSchema({ sources, connections }: Connectors): object {
  const namesOf = ({ type, aliases = [] }: Connectors['sources'][number]): string[] => [type, ...aliases];
  const named = { properties: CONNECTION, required: ['connection'], additionalProperties: false };
  const ofSource = sources.map((source) => {
    const inline = connections
      .filter(({ type }) => source.connectionTypes.includes(type))
      .map(({ type, schema }) => connectorPart(schema, { type: { const: type } }));
    const properties = { topic: connectorPart(source.schema), connectionAttributes: { anyOf: [named, ...inline] } };
    return when('eventConnectorType', namesOf(source), { properties });
  });
  const parts = {
    eventConnectorType: forFiles({ description: 'The type of a source.', enum: sources.flatMap(namesOf) }),
    connectionAttributes: { type: 'object', description: "{connection: NAME}, or a connection's own attributes." },
    topic: { type: 'object', description: 'What it reads.' },
    heartbeat: envelope(HeartbeatBody),
  };
  return { ...envelope(ListenerBody, parts), allOf: ofSource };
}

/** A JSON Schema of a config file, for editors. */
export function configSchemaOf(connectors: Connectors): object {
  const { connections, destinations, lookups = [] } = connectors;
  const beside = { ...CONNECTION, ...forFiles(LOOKUP_RULES_SCHEMA).properties };
  const sync = envelope(SyncBody, {
    destination: byType(destinations, CONNECTION),
    lookup: {
      type: 'object',
      required: ['connection'],
      anyOf: lookups.map(({ schema }) => connectorPart(schema, beside)),
    },
    ...(lookups.length === 0 && { lookup: { not: {} } }),
  });
  const mapOf = (description: string, additionalProperties: object): object => ({
    type: ['object', 'null'],
    description,
    additionalProperties,
    maxProperties: MAX_ENTRIES,
  });
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'Millrace config',
    type: 'object',
    properties: {
      $schema: { type: 'string' },
      connections: mapOf('The servers to read from and write to, by name.', byType(connections)),
      topics: mapOf('Topics that give their listeners threads of their own, by name.', envelope(TopicBody)),
      syncs: mapOf('Where changes are written, and how, by name.', sync),
      listeners: mapOf('What is read, and which sync gets it, by name.', listenerSchema(connectors)),
    },
    patternProperties: { '^x-': { description: 'Ignored: a place for YAML anchors.' } },
    additionalProperties: false,
  };
}
