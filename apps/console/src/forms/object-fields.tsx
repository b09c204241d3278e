import { isObject } from '@millrace/contracts';
import { type ReactNode, useState } from 'react';
import { Fold } from './fold';
import { Group } from './group';
import { labelOf } from './labels';
import { changed, type FieldProps, objectOf, pathTo, type Schema, unlessEmpty, type Value } from './schema';
import { SchemaField } from './schema-field';
import { shapeOf, variantsOf } from './variants';

type Props = Omit<FieldProps, 'label'> & {
  /** It is itself folded away, so nothing in it is folded again. */
  readonly unfolded?: boolean;
  readonly foldTitle?: string;
};

function isSet(schema: Schema, value: Value): boolean {
  if (isObject(value)) return Object.keys(value).some((key) => isSet(schema.properties?.[key] ?? {}, value[key]));
  return value !== undefined && value !== schema.default;
}

const isSection = (schema: Schema): boolean => variantsOf(schema).length === 1 && shapeOf(schema) === 'object';

/** An object's fields: the required ones first, then those that are common or set, and the rest folded away. */
export function ObjectFields({
  schema,
  path,
  value,
  onChange,
  unfolded,
  foldTitle = 'More settings',
}: Props): ReactNode {
  const object = objectOf(value);
  const { properties = {}, required = [] } = schema;
  // A field must not move while it is typed in.
  const [initial] = useState(object);
  const keys = Object.keys(properties).filter(
    (key) => properties[key].const === undefined && (!properties[key].deprecated || key in initial),
  );
  const fixed = Object.entries(properties).flatMap(([key, { const: only }]) =>
    only === undefined ? [] : [[key, only] as const],
  );
  const optional = keys.filter((key) => !required.includes(key));
  const near = optional.filter(
    (key) => unfolded || properties[key]['x-common'] || isSet(properties[key], initial[key]),
  );
  const far = optional.filter((key) => !near.includes(key));

  const draw = (key: string): ReactNode => {
    const property = properties[key];
    const field: FieldProps = {
      schema: property,
      label: labelOf(key, property),
      path: pathTo(path, key),
      value: object[key],
      required: required.includes(key),
      onChange: (inner) => onChange(unlessEmpty(changed(object, { ...Object.fromEntries(fixed), [key]: inner }))),
    };
    if (field.required || !isSection(property)) return <SchemaField key={key} {...field} />;
    return (
      <Fold key={key} title={field.label} paths={[field.path]} startsOpen={isSet(property, initial[key])}>
        {property.description && <p className="field-hint">{property.description}</p>}
        <Group {...field} bare>
          <ObjectFields {...field} unfolded />
        </Group>
      </Fold>
    );
  };
  const sectionsLast = (some: string[]): string[] =>
    some.toSorted((a, b) => +isSection(properties[a]) - +isSection(properties[b]));
  return (
    <>
      {keys.filter((key) => required.includes(key)).map(draw)}
      {sectionsLast(near).map(draw)}
      {far.length > 0 && (
        <Fold
          title={foldTitle}
          note={far.map((key) => labelOf(key, properties[key])).join(', ')}
          paths={far.map((key) => pathTo(path, key))}
        >
          {sectionsLast(far).map(draw)}
        </Fold>
      )}
    </>
  );
}
