import type { ReactNode } from 'react';
import { textOf } from '../forms/schema';
import { StringField } from '../forms/scalar-fields';

interface Props {
  readonly label?: string;
  readonly hint?: string;
  readonly path: string;
  /** Stands while nothing is typed. */
  readonly suggested: string;
  readonly value: string;
  readonly onChange: (name: string) => void;
}

export function NameField({ label = 'Name', hint, suggested, onChange, ...field }: Props): ReactNode {
  const schema = { description: hint, default: suggested };
  return (
    <div className="name-field">
      <StringField {...field} {...{ label, schema }} onChange={(name) => onChange(textOf(name))} />
    </div>
  );
}
