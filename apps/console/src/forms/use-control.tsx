import type { ReactNode } from 'react';
import type { Labelling } from '../ui/field';
import { useFault } from './form';
import type { FieldProps, Value } from './schema';

/** What every control of one value needs: its words, its fault, and a setter that clears that. */
export function useControl(props: FieldProps): [Labelling, (value: Value) => void] {
  const { schema, label, path, bare, onChange } = props;
  const [error, settle] = useFault({ path, label, hint: bare ? undefined : schema.description });
  const shown: ReactNode = bare ? <span className="visually-hidden bare-label">{label}</span> : label;
  const set = (value: Value): void => {
    if (error) settle();
    onChange(value);
  };
  return [{ label: shown, hint: bare ? undefined : schema.description, error }, set];
}
