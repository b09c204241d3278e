import { isObject } from '@millrace/contracts';
import { merged, type Schema, type Value } from './schema';

export type Shape = 'choice' | 'text' | 'number' | 'boolean' | 'object' | 'map' | 'list' | 'json';

const SCALARS: Partial<Record<string, Shape>> = {
  string: 'text',
  number: 'number',
  integer: 'number',
  boolean: 'boolean',
};

/** Of a schema that is no union. */
export function shapeOf(schema: Schema): Shape {
  const type = [schema.type].flat().find((name) => name !== 'null');
  if (schema.enum || schema.const !== undefined) return 'choice';
  if (schema.items && (type ?? 'array') === 'array') return 'list';
  if ((type ?? 'object') === 'object') {
    if (schema.properties) return 'object';
    if (typeof schema.additionalProperties === 'object') return 'map';
  }
  return SCALARS[type ?? ''] ?? 'json';
}

function branchesOf(schema: Schema): readonly Schema[] {
  const { oneOf, anyOf, if: test, then = {}, else: otherwise, ...rest } = schema;
  const shared = { ...rest, title: undefined };
  // Branches that only say which properties go together leave the form as it is.
  const listed = (oneOf ?? anyOf)?.filter(
    (branch) => branch.type ?? branch.properties ?? branch.enum ?? branch.const !== undefined,
  );
  if (listed?.length) return listed.map((branch) => merged(shared, branch));
  if (test?.type && otherwise) return [otherwise, { ...then, type: test.type }];
  if (typeof schema.type === 'object' && !schema.enum) return schema.type.map((type) => ({ ...shared, type }));
  return [];
}

/** The forms that a value may take: one, unless the schema is a union. */
export function variantsOf(schema: Schema): Schema[] {
  const branches = branchesOf(schema).filter(({ type }) => type !== 'null');
  if (branches.length === 0) return [schema];
  const variants = branches.flatMap(variantsOf);
  const firstJson = variants.find((variant) => shapeOf(variant) === 'json');
  return variants.filter((variant) => shapeOf(variant) !== 'json' || variant === firstJson);
}

export const membersOf = (schema: Schema): readonly Value[] => schema.enum ?? [schema.const];

export function fits(schema: Schema, value: Value): boolean {
  switch (shapeOf(schema)) {
    case 'choice':
      return membersOf(schema).includes(value);
    case 'text':
      return typeof value === 'string';
    case 'number':
      return typeof value === 'number';
    case 'boolean':
      return typeof value === 'boolean';
    case 'list':
      return Array.isArray(value);
    case 'map':
      return isObject(value);
    case 'json':
      return value !== undefined;
    case 'object':
      return (
        isObject(value) &&
        Object.entries(value).every(([key, inner]) => {
          const property = schema.properties?.[key];
          return property && (shapeOf(property) !== 'choice' || fits(property, inner));
        })
      );
  }
}

/** What a required field holds before anything is typed. It is sent, so that the API names what is missing from it. */
export function blankOf(schema: Schema): NonNullable<Value> {
  const [variant] = variantsOf(schema);
  if (variant.const !== undefined && variant.const !== null) return variant.const;
  const shape = shapeOf(variant);
  if (shape === 'object') {
    const fixed = Object.entries(variant.properties ?? {}).filter(([, property]) => property.const !== undefined);
    return Object.fromEntries(fixed.map(([key, property]) => [key, property.const]));
  }
  return shape === 'map' ? {} : shape === 'list' ? [] : shape === 'boolean' ? false : '';
}
