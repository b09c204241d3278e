import type { ReactNode } from 'react';
import { useFault } from './form';
import type { FieldProps, Value } from './schema';

interface Words {
  readonly label: ReactNode;
  readonly hint?: string;
  readonly error?: string;
}

/** A field's label that takes no room. */
export function Spoken({ children }: { children: string }): ReactNode {
  return <span className="visually-hidden bare-label">{children}</span>;
}

/** What every control of one value needs: its words, its fault, and a setter that clears that. */
export function useControl(props: FieldProps): [Words, (value: Value) => void] {
  const { schema, label, path, bare, onChange } = props;
  const [error, settle] = useFault({ path, label, hint: bare ? undefined : schema.description });
  const shown = bare ? <Spoken>{label}</Spoken> : label;
  const set = (value: Value): void => {
    if (error) settle();
    onChange(value);
  };
  return [{ label: shown, hint: bare ? undefined : schema.description, error }, set];
}
