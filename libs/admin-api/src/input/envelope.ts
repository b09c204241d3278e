import type { Json, JsonObject } from '@millrace/contracts';
import { applyDecorators } from '@nestjs/common';
import { ApiProperty, type ApiPropertyOptions } from '@nestjs/swagger';
import { plainToInstance, Transform } from 'class-transformer';
import { IsBoolean, IsIn, IsInt, IsObject, IsOptional, IsString, Max, Min, validateSync } from 'class-validator';
import { validate } from './connector-schema';
import { Faults, listOf, pathTo } from './faults';
import { readBoolean, readChoice, readNumber } from './spelling';

// Each decorator says once how a field is read, checked and documented.

interface FieldOptions {
  readonly required?: boolean;
}

const documentedFields = new WeakMap<object, Map<string, { documented: object; required: boolean }>>();

/** By class: one schema for all its `SchemaField`s. */
const fieldSchemas = new WeakMap<object, { type: 'object'; properties: object }>();

function field(
  documented: ApiPropertyOptions,
  { required = false }: FieldOptions,
  ...rules: PropertyDecorator[]
): PropertyDecorator {
  const remember: PropertyDecorator = ({ constructor }, key) => {
    const fields = documentedFields.get(constructor) ?? new Map<string, never>();
    documentedFields.set(constructor, new Map([...fields, [String(key), { documented, required }]]));
  };
  return applyDecorators(
    remember,
    ApiProperty({ ...documented, required } as ApiPropertyOptions),
    ...(required ? [] : [IsOptional()]),
    ...rules,
  );
}

/** The JSON Schema of a body's own fields. What an `ObjectField` holds is for the caller to describe. */
export function schemaOf(type: new () => object): {
  type: 'object';
  properties: Record<string, object>;
  required: string[];
} {
  const fields = [...(documentedFields.get(type) ?? [])];
  const properties = fields.map(([key, { documented }]) => {
    const { allOf: [given] = [], ...own } = documented as { allOf?: object[]; type?: unknown };
    return [
      key,
      given ?? { ...own, type: own.type === String ? 'string' : own.type === Boolean ? 'boolean' : own.type },
    ] as const;
  });
  const required = fields.filter(([, field]) => field.required).map(([key]) => key);
  return { type: 'object', properties: Object.fromEntries(properties), required };
}

function readWith(read: (value: Json) => Json): PropertyDecorator {
  return Transform(({ value }) => read(value as Json));
}

export function TextField(description: string, options: FieldOptions = {}): PropertyDecorator {
  return field({ description, type: String }, options, IsString({ message: 'must be a string' }));
}

export function ChoiceField(
  description: string,
  choices: readonly string[],
  options: FieldOptions = {},
): PropertyDecorator {
  return field(
    { description, type: String, enum: [...choices] },
    options,
    readWith((value) => readChoice<Json>(value, choices)),
    IsIn(choices, { message: `must be ${listOf(choices)}` }),
  );
}

export function BooleanField(description: string): PropertyDecorator {
  return field(
    { description, type: Boolean },
    {},
    readWith(readBoolean),
    IsBoolean({ message: 'must be true or false' }),
  );
}

export function IntegerField(description: string, minimum: number, maximum: number): PropertyDecorator {
  const message = `must be a whole number from ${minimum} to ${maximum}`;
  const rules = [IsInt({ message }), Min(minimum, { message }), Max(maximum, { message })];
  return field({ description, type: 'integer', minimum, maximum }, {}, readWith(readNumber), ...rules);
}

/** What is inside is read later. `schema` names it in the OpenAPI document. */
export function ObjectField(schema: string, options: FieldOptions = {}): PropertyDecorator {
  return field(
    { allOf: [{ $ref: `#/components/schemas/${schema}` }] },
    options,
    IsObject({ message: 'must be an object' }),
  );
}

/** A JSON Schema checks it later. */
export function SchemaField(schema: object, options: FieldOptions = {}): PropertyDecorator {
  const remember: PropertyDecorator = ({ constructor }, key) => {
    const properties = { ...fieldSchemas.get(constructor)?.properties, [key]: schema };
    fieldSchemas.set(constructor, { type: 'object', properties });
  };
  return field({ allOf: [schema] }, options, remember);
}

interface EnvelopeOptions {
  readonly path?: string;
  readonly readOnly?: readonly string[];
  /** For fields that are often put here by mistake: where each belongs. */
  readonly homes?: Readonly<Record<string, string>>;
}

/** Gives the fields that are right, and adds a fault for each that is not. */
export function readEnvelope<Envelope extends object>(
  type: new () => Envelope,
  given: JsonObject,
  faults: Faults,
  { path = '', readOnly = [], homes = {} }: EnvelopeOptions = {},
): Partial<Envelope> {
  const known = Object.keys(new type());
  const entries = Object.entries(given).filter(([key, value]) => value !== null && !readOnly.includes(key));
  for (const [key] of entries.filter(([key]) => !known.includes(key))) {
    const home = homes[readChoice(key, Object.keys(homes))];
    if (home) faults.add(pathTo(path, key), 'is not a field at this level', `Give it as ${home}.`);
    else faults.addUnknownKey(path, key, known);
  }

  const envelope: Partial<Envelope> = plainToInstance(
    type,
    Object.fromEntries(entries.filter(([key]) => known.includes(key))),
  );
  for (const { property, value, constraints = {} } of validateSync(envelope)) {
    const [complaint] = Object.values(constraints);
    const missing = constraints.isIn ? `is required, and ${constraints.isIn}` : 'is required';
    faults.add(pathTo(path, property), value === undefined ? missing : complaint);
    delete envelope[property as keyof Envelope];
  }
  return envelope;
}

/** For a body or a query that refers to nothing in the store. Throws all that is wrong with it. */
export function readAll<Body extends object>(type: new () => Body, given: JsonObject): Body {
  const faults = new Faults();
  const body = readEnvelope(type, given, faults);
  const schema = fieldSchemas.get(type);
  if (schema) validate(schema, { ...body } as JsonObject, '', faults);
  faults.throwIfAny();
  return body as Body;
}
