import type { ReactNode } from 'react';
import { Checkbox, SelectField, TextArea, TextField, FieldError } from '../ui/field';
import { type FieldProps, type Schema, textOf, type Value } from './schema';
import { useControl } from './use-control';
import { membersOf } from './variants';

export const placeholderOf = (schema: Schema): string | undefined =>
  textOf(schema.default ?? schema.examples?.[0]) || undefined;

export function StringField(props: FieldProps): ReactNode {
  const { schema, value, required } = props;
  const [labelling, set] = useControl(props);
  const Control = schema.contentMediaType || textOf(value).includes('\n') ? TextArea : TextField;
  return (
    <Control
      {...labelling}
      aria-required={required}
      placeholder={placeholderOf(schema)}
      value={textOf(value)}
      onChange={(text: string) => set(text || undefined)}
    />
  );
}

/** Text that a number would not give back stays text: the API reads a quoted number, or says what is wrong with it. */
const numberOr = (text: string): Value => (Number.isFinite(+text) && `${+text}` === text ? +text : text || undefined);

export function NumberField(props: FieldProps): ReactNode {
  const [labelling, set] = useControl(props);
  return (
    <TextField
      {...labelling}
      data-short
      inputMode="decimal"
      aria-required={props.required}
      placeholder={placeholderOf(props.schema)}
      value={textOf(props.value)}
      onChange={(text) => set(numberOr(text.trim()))}
    />
  );
}

/** A member of an `enum` in words. */
export const wordFor = (schema: Schema, member: Value): string =>
  schema['x-labels']?.[textOf(member)] ?? (schema.const === undefined ? undefined : schema.title) ?? textOf(member);

/** The option that leaves the field out. */
export const unsetWords = (required?: boolean): string => (required ? 'Choose…' : 'Default');

export function ChoiceField(props: FieldProps): ReactNode {
  const { schema, value, required } = props;
  const [labelling, set] = useControl(props);
  const labels = schema['x-labels'];
  const offered = membersOf(schema).filter((member) => member !== null && (!labels || textOf(member) in labels));
  const members = value === undefined || offered.includes(value) ? offered : [...offered, value];
  const shown = value === undefined && members.includes(schema.default) ? schema.default : value;
  return (
    <SelectField
      {...labelling}
      data-short
      value={`${members.indexOf(shown)}`}
      onChange={(index) => set(members[+index])}
    >
      {(shown === undefined || (!required && schema.default === undefined)) && (
        <option value="-1">{unsetWords(required)}</option>
      )}
      {members.map((member, index) => (
        <option key={index} value={index}>
          {wordFor(schema, member) || JSON.stringify(member)}
        </option>
      ))}
    </SelectField>
  );
}

function Tick(props: FieldProps): ReactNode {
  const { schema, value } = props;
  const [{ error, ...labelling }, set] = useControl(props);
  return (
    <div>
      <Checkbox
        {...labelling}
        aria-invalid={error ? true : undefined}
        checked={(value ?? schema.default) === true}
        onChange={(isChecked) => set(isChecked === schema.default && !props.required ? undefined : isChecked)}
      />
      <FieldError error={error} />
    </div>
  );
}

/** An empty box would say "no", so one whose default is unknown is a choice of three. */
export function BooleanField(props: FieldProps): ReactNode {
  if (typeof props.schema.default === 'boolean') return <Tick {...props} />;
  const schema = { ...props.schema, enum: [true, false], 'x-labels': { true: 'Yes', false: 'No' } };
  return <ChoiceField {...props} schema={schema} />;
}
