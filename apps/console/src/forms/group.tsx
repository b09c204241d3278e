import type { ReactNode } from 'react';
import { FieldError } from '../ui/field';
import { useFault } from './form';
import type { FieldProps } from './schema';

type Props = Pick<FieldProps, 'schema' | 'label' | 'path' | 'bare'> & { readonly children: ReactNode };

/** Several fields under one name. */
export function Group({ schema, label, path, bare, children }: Props): ReactNode {
  const [error] = useFault({ path, label, hint: schema.description, isGroup: true });
  return (
    <fieldset className="field-group" data-invalid={error && true} tabIndex={error ? -1 : undefined}>
      <legend className={bare ? 'visually-hidden' : 'field-label'}>{label}</legend>
      {!bare && schema.description && <p className="field-hint">{schema.description}</p>}
      <FieldError error={error} />
      <div className="stack">{children}</div>
    </fieldset>
  );
}
