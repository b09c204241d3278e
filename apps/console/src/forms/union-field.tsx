import { type ReactNode, useState } from 'react';
import { SelectField } from '../ui/field';
import { Group } from './group';
import { ObjectFields } from './object-fields';
import { unsetWords, wordFor } from './scalar-fields';
import { type FieldProps, type Schema, textOf, type Value } from './schema';
import { SchemaField } from './schema-field';
import { Spoken } from './use-control';
import { blankOf, fits, membersOf, type Shape, shapeOf } from './variants';

const SHAPE_WORDS: Record<Shape, string> = {
  choice: 'A choice',
  text: 'Text',
  number: 'Number',
  boolean: 'Yes or no',
  object: 'Fields',
  map: 'Names and values',
  list: 'List',
  json: 'JSON',
};

interface Option {
  readonly words: string;
  /** Left out: the option is the whole value. */
  readonly schema?: Schema;
  readonly value: Value;
}

function optionsOf(variant: Schema): Option[] {
  const shape = shapeOf(variant);
  if (shape === 'choice') return membersOf(variant).map((value) => ({ words: wordFor(variant, value), value }));
  const tag = Object.values(variant.properties ?? {}).find((property) => property.const !== undefined);
  const words = variant.title ?? (tag ? textOf(tag.const) : SHAPE_WORDS[shape]);
  return [{ words, schema: variant, value: shape === 'object' ? blankOf(variant) : undefined }];
}

/** A choice among the forms that a value may take, and the fields of the chosen one. */
export function UnionField({ variants, ...props }: FieldProps & { variants: readonly Schema[] }): ReactNode {
  const { schema, label, value, required, onChange } = props;
  const options = variants.flatMap(optionsOf);
  // An option that is empty until it is typed in leaves the field out as well as "Default" would.
  const startsEmpty = options[0].value === undefined;
  const [chosen, setChosen] = useState(() => {
    const held = value ?? schema.default;
    const index = options.findIndex((option) => (option.schema ? fits(option.schema, held) : option.value === held));
    return index < 0 && startsEmpty ? 0 : index;
  });
  const option = options[chosen] as Option | undefined;
  const shape = option?.schema && shapeOf(option.schema);
  const inner = {
    ...props,
    schema: option?.schema ?? {},
    onChange: (typed: Value) => onChange(typed ?? option?.value),
  };
  // In a row of a list, the choice stands in line with the fields that it brings.
  const isRow = props.bare && shape === 'object';
  const isSmall = shape && ['text', 'number', 'boolean'].includes(shape) && !inner.schema.contentMediaType;
  const spoken = options.some((each) => !each.schema) ? label : `Kind of ${label}`;
  const choose = (index: string): void => {
    setChosen(+index);
    onChange(options[+index]?.value);
  };
  return (
    <Group {...props} path={shape && !isRow ? '' : props.path}>
      <div className={isRow ? 'inline-fields' : isSmall ? 'side-by-side kind-first' : 'stack tight'}>
        <SelectField
          data-short
          label={isRow ? 'Kind' : <Spoken>{spoken}</Spoken>}
          value={`${chosen}`}
          onChange={choose}
        >
          {(chosen < 0 || (!required && !startsEmpty && schema.default === undefined)) && (
            <option value="-1">{unsetWords(required)}</option>
          )}
          {options.map(({ words }, index) => (
            <option key={index} value={index}>
              {words}
            </option>
          ))}
        </SelectField>
        {isRow ? (
          <ObjectFields key={chosen} {...inner} unfolded />
        ) : (
          shape && <SchemaField key={chosen} {...inner} bare />
        )}
      </div>
    </Group>
  );
}
