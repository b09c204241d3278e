import { isObject, SECRET_NAME, type ConfigSchema, type Json, type JsonObject } from '@millrace/contracts';
import { Ajv, type ErrorObject, type ValidateFunction } from 'ajv';
import { type Faults, listOf, pathTo } from './faults';
import { readBoolean, readChoice, readNumber, sameIgnoringCase } from './spelling';

/** The keywords that are read here. Ajv reads the rest. */
export interface Schema {
  readonly type?: string | readonly string[];
  readonly description?: string;
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly required?: readonly string[];
  readonly additionalProperties?: boolean | Schema;
  readonly items?: Schema;
  readonly enum?: readonly Json[];
  /** Of a field that is an object, or else one of some words. */
  readonly else?: Schema;
  readonly 'x-secret'?: 'value' | 'url';
  readonly 'x-address'?: boolean;
  readonly 'x-aliases'?: readonly string[];
  readonly 'x-refused'?: Readonly<Record<string, string>>;
}

const SECRET_REF = {
  type: 'object',
  properties: {
    secretRef: {
      type: 'string',
      pattern: SECRET_NAME.source,
      description: 'The bare name of a file in MILLRACE_SECRETS_DIR.',
    },
  },
  required: ['secretRef'],
  additionalProperties: false,
};

const ajv = new Ajv({ allErrors: true, strict: false, verbose: true, addUsedSchema: false });
const validators = new WeakMap<ConfigSchema, ValidateFunction>();

const takesObjects = ({ type }: Schema): boolean => [type].flat().includes('object');

/** The schema as a user may fill it: with a `secretRef` allowed in the place of each secret. */
export function withSecretRefs(schema: Schema): Schema {
  if (schema['x-secret']) {
    const isReference = { type: 'object', ...(takesObjects(schema) && { required: ['secretRef'] }) };
    return { description: schema.description, if: isReference, then: SECRET_REF, else: schema } as Schema;
  }
  const { additionalProperties: entry } = schema;
  if (typeof entry === 'object' && entry['x-secret']) return { ...schema, additionalProperties: withSecretRefs(entry) };
  if (!schema.properties) return schema;
  const properties = Object.entries(schema.properties).map(([key, inner]) => [key, withSecretRefs(inner)] as const);
  return { ...schema, properties: Object.fromEntries(properties) };
}

/**
 * Spells keys, choices, numbers and booleans as the schema does. Drops unknown keys, and nulls but a secret's.
 * `otherKeys` are those that the caller has taken out, which a misspelling may have meant too.
 */
export function respell(
  schema: Schema,
  given: JsonObject,
  path: string,
  faults: Faults,
  otherKeys: readonly string[] = [],
): JsonObject {
  const { properties, additionalProperties } = schema;
  if (!properties) {
    if (typeof additionalProperties !== 'object') return given;
    return Object.fromEntries(
      Object.entries(given).map(([key, value = null]) => [
        key,
        respellValue(additionalProperties, value, pathTo(path, key), faults),
      ]),
    );
  }
  const known = Object.keys(properties);
  const result: Record<string, Json> = {};
  for (const [spelled, value = null] of Object.entries(given)) {
    const aliased = known.find((key) =>
      properties[key]['x-aliases']?.some((alias) => sameIgnoringCase(alias, spelled)),
    );
    const key = aliased ?? readChoice(spelled, known);
    if (!known.includes(key)) {
      const refused = Object.entries(schema['x-refused'] ?? {}).find(([name]) => sameIgnoringCase(name, key));
      if (refused && value !== null) faults.add(pathTo(path, refused[0]), 'does not exist in Millrace', refused[1]);
      else if (additionalProperties) result[key] = value;
      else if (value !== null) faults.addUnknownKey(path, key, [...otherKeys, ...known]);
    } else if (Object.hasOwn(result, key)) {
      faults.addRepeatedKey(pathTo(path, key));
    } else if (value !== null || properties[key]['x-secret']) {
      result[key] = respellValue(properties[key], value, pathTo(path, key), faults);
    }
  }
  return result;
}

function respellValue(schema: Schema, value: Json, path: string, faults: Faults): Json {
  const { items, type } = schema;
  if (isObject(value))
    return respell(schema['x-secret'] && !takesObjects(schema) ? SECRET_REF : schema, value, path, faults);
  if (Array.isArray(value) && items) {
    return (value as Json[]).map((item, index) => respellValue(items, item, pathTo(path, `${index}`), faults));
  }
  const choices = schema.enum ?? schema.else?.enum;
  if (choices) return readChoice<Json>(value, choices);
  if (type === 'boolean') return readBoolean(value);
  return type === 'integer' || type === 'number' ? readNumber(value) : value;
}

export function validate(schema: ConfigSchema, value: JsonObject, path: string, faults: Faults): void {
  const validator = validators.get(schema) ?? ajv.compile(withSecretRefs(schema));
  validators.set(schema, validator);
  if (validator(value)) return;
  for (const error of validator.errors ?? []) {
    // An `if` only repeats what its branch has said.
    if (error.keyword === 'if') continue;
    const { missingProperty = '' } = error.params as { missingProperty?: string };
    const field = pathTo(error.instancePath.slice(1).replaceAll('/', '.'), missingProperty);
    const description = missingProperty ? undefined : (error.parentSchema as Schema).description;
    faults.add(pathTo(path, field), complaintOf(error), description && `Correct it. ${description}`);
  }
}

/** None of these repeats the value, which may be a secret. */
function complaintOf({ keyword, params, message = 'is not valid' }: ErrorObject): string {
  if (keyword === 'required') return 'is required';
  if (keyword === 'enum')
    return `must be ${listOf((params.allowedValues as unknown[]).filter((value) => value !== null))}`;
  if (keyword === 'type') return `must be of type ${String(params.type)}`;
  return message;
}

/** Reads a source's `topic`, or a sync's `destination` or `lookup`. */
export function readConnectorConfig(
  connector: { readonly schema: ConfigSchema; identify(config: JsonObject): unknown },
  given: JsonObject,
  path: string,
  faults: Faults,
  otherKeys?: readonly string[],
  withStoredSecrets = (config: JsonObject): JsonObject => config,
): JsonObject {
  const config = withStoredSecrets(respell(connector.schema, given, path, faults, otherKeys));
  validate(connector.schema, config, path, faults);
  faults.attempt(path, () => connector.identify(config));
  return config;
}
