import { Search } from 'lucide-react';
import { type ComponentProps, type ReactNode, useId } from 'react';
import './field.css';

export interface Labelling {
  readonly label: ReactNode;
  readonly hint?: ReactNode;
  readonly error?: ReactNode;
  readonly optional?: boolean;
}

export interface ControlProps {
  readonly id: string;
  readonly 'aria-describedby': string | undefined;
  readonly 'aria-invalid': true | undefined;
}

export function FieldError({ id, error }: { id?: string; error: ReactNode }): ReactNode {
  if (!error) return null;
  return (
    <p id={id} className="field-error" role="alert">
      {error}
    </p>
  );
}

/** A label, hint and error around any control. An input, select or textarea takes the class `control`. */
export function Field(props: Labelling & { children: (control: ControlProps) => ReactNode }): ReactNode {
  const { label, hint, error, optional, children } = props;
  const id = useId();
  const describedBy = [error && `${id}-error`, hint && `${id}-hint`].filter(Boolean).join(' ');
  return (
    <div className="field">
      <div>
        <label htmlFor={id} id={`${id}-label`} className="field-label">
          {label}
        </label>
        {optional && <span className="muted small"> optional</span>}
      </div>
      {children({ id, 'aria-describedby': describedBy || undefined, 'aria-invalid': error ? true : undefined })}
      <FieldError id={`${id}-error`} error={error} />
      {hint && (
        <p id={`${id}-hint`} className="field-hint">
          {hint}
        </p>
      )}
    </div>
  );
}

type Control<Tag extends 'input' | 'select' | 'textarea'> = Omit<ComponentProps<Tag>, 'value' | 'onChange'> & {
  readonly value: string;
  readonly onChange: (value: string) => void;
};

export function TextField(props: Labelling & Control<'input'> & { mono?: boolean }): ReactNode {
  const { label, hint, error, optional, mono, onChange, ...rest } = props;
  return (
    <Field {...{ label, hint, error, optional }}>
      {(control) => (
        <input
          className={mono ? 'control mono' : 'control'}
          autoComplete="off"
          autoCapitalize="off"
          spellCheck={false}
          onChange={({ target }) => onChange(target.value)}
          {...control}
          {...rest}
        />
      )}
    </Field>
  );
}

export function TextArea(props: Labelling & Control<'textarea'>): ReactNode {
  const { label, hint, error, optional, onChange, ...rest } = props;
  return (
    <Field {...{ label, hint, error, optional }}>
      {(control) => (
        <textarea
          className="control mono"
          rows={3}
          spellCheck={false}
          onChange={({ target }) => onChange(target.value)}
          {...control}
          {...rest}
        />
      )}
    </Field>
  );
}

/** Its children are `option`s. */
export function SelectField(props: Labelling & Control<'select'>): ReactNode {
  const { label, hint, error, optional, onChange, ...rest } = props;
  return (
    <Field {...{ label, hint, error, optional }}>
      {(control) => (
        <select className="control" onChange={({ target }) => onChange(target.value)} {...control} {...rest} />
      )}
    </Field>
  );
}

type CheckboxProps = Omit<ComponentProps<'input'>, 'onChange'> &
  Pick<Labelling, 'label' | 'hint'> & { readonly onChange: (checked: boolean) => void };

export function Checkbox({ label, hint, onChange, ...rest }: CheckboxProps): ReactNode {
  return (
    <label className="checkbox">
      <input type="checkbox" onChange={({ target }) => onChange(target.checked)} {...rest} />
      <span>
        {label}
        {hint && <span className="field-hint">{hint}</span>}
      </span>
    </label>
  );
}

export function SearchBox({ label, onChange, ...rest }: Control<'input'> & { label: string }): ReactNode {
  return (
    <div className="search-box">
      <Search />
      <input
        type="search"
        className="control"
        aria-label={label}
        placeholder={label}
        spellCheck={false}
        onChange={({ target }) => onChange(target.value)}
        {...rest}
      />
    </div>
  );
}
