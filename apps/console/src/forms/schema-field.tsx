import type { JsonObject } from '@millrace/api-client';
import { type ReactNode, useMemo } from 'react';
import { ExpressionField } from '../filter/expression-field';
import { ListField, MapField } from './collection-fields';
import { flatten } from './flatten';
import { Group } from './group';
import { JsonField } from './json-field';
import { ObjectFields } from './object-fields';
import { BooleanField, ChoiceField, NumberField, StringField } from './scalar-fields';
import { type FieldProps, objectOf, omitting } from './schema';
import { SecretField } from './secret-field';
import { UnionField } from './union-field';
import { type Shape, shapeOf, variantsOf } from './variants';

const ObjectField = (props: FieldProps): ReactNode => (
  <Group {...props}>
    {props.bare ? (
      <div className="inline-fields">
        <ObjectFields {...props} unfolded />
      </div>
    ) : (
      <ObjectFields {...props} />
    )}
  </Group>
);

/** The control for one value, whatever its schema. */
export function SchemaField(props: FieldProps): ReactNode {
  const { schema } = props;
  if (schema['x-secret']) return <SecretField {...props} />;
  if (schema['x-expression']) return <ExpressionField {...props} />;
  const variants = variantsOf(schema);
  if (variants.length > 1) return <UnionField {...props} variants={variants} />;
  const fields: Record<Shape, (props: FieldProps) => ReactNode> = {
    choice: ChoiceField,
    text: StringField,
    number: NumberField,
    boolean: BooleanField,
    object: ObjectField,
    map: MapField,
    list: ListField,
    json: JsonField,
  };
  const Control = fields[shapeOf(variants[0])];
  return <Control {...props} schema={{ description: schema.description, ...variants[0] }} />;
}

interface FormProps {
  readonly schema: object;
  readonly path: string;
  readonly value: JsonObject;
  readonly onChange: (value: JsonObject) => void;
  /** Properties that the page asks for in its own way. They stay in the value, as does any that the schema lacks. */
  readonly omit?: readonly string[];
  readonly foldTitle?: string;
}

/** The fields of a whole config. Some keep what is typed in them, so give it a new `key` for another config. */
export function SchemaFields({ schema: given, omit = [], onChange, ...rest }: FormProps): ReactNode {
  const schema = useMemo(() => flatten(given), [given]);
  const field = { ...rest, onChange: (value: FieldProps['value']) => onChange(objectOf(value)) };
  if (variantsOf(schema).length > 1) return <SchemaField {...field} schema={schema} label="Settings" required />;
  return <ObjectFields {...field} schema={omitting(schema, omit)} />;
}
