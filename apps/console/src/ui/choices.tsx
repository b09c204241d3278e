import type { LucideIcon } from 'lucide-react';
import { type ReactNode, useId } from 'react';
import './choices.css';

export interface Choice<Value extends string> {
  readonly value: Value;
  readonly label: ReactNode;
  readonly hint?: ReactNode;
  readonly icon?: LucideIcon;
}

interface Props<Value extends string> {
  readonly label: string;
  readonly options: readonly Choice<Value>[];
  readonly value: Value | undefined;
  readonly onChange: (value: Value) => void;
  /** Cards with hints, side by side or one to a line; or one strip of short words, whose label is only spoken. */
  readonly look?: 'cards' | 'list' | 'strip';
}

export function Choices<Value extends string>(props: Props<Value>): ReactNode {
  const { label, options, value: chosen, onChange, look = 'cards' } = props;
  const name = useId();
  return (
    <fieldset className="choices" data-look={look}>
      <legend className={look === 'strip' ? 'visually-hidden' : 'field-label'}>{label}</legend>
      <div>
        {options.map(({ value, label, hint, icon: Icon }) => (
          <label key={value}>
            <input type="radio" name={name} checked={value === chosen} onChange={() => onChange(value)} />
            {Icon && <Icon />}
            <span>
              {label}
              {hint && <span className="field-hint">{hint}</span>}
            </span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}
