import { isObject } from '@millrace/contracts';
import { FileKey, Keyboard, Trash2, Undo2 } from 'lucide-react';
import { createContext, type ReactNode, use, useLayoutEffect, useRef, useState } from 'react';
import { IconButton } from '../ui/button';
import { type ControlProps, Field } from '../ui/field';
import { hidePassword } from './hide-password';
import { placeholderOf } from './scalar-fields';
import { type FieldProps, textOf } from './schema';
import { useControl } from './use-control';

/** Whether the form edits something saved, whose secrets the API keeps and never shows. */
export const HasStoredSecrets = createContext(false);

const PLAIN_INPUT = { autoComplete: 'off', autoCapitalize: 'off', spellCheck: false };

type InputProps = ControlProps & { placeholder?: string; value: string; onChange: (text: string) => void };

/** Its password shows only while it is being typed. */
function UrlInput({ value, onChange, ...control }: InputProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const [isFocused, setFocused] = useState(false);
  // Coming by Tab selects the text, and swapping that would undo it.
  useLayoutEffect(() => {
    if (isFocused) input.current?.select();
  }, [isFocused]);
  return (
    <input
      ref={input}
      className="control mono"
      {...PLAIN_INPUT}
      {...control}
      aria-required
      value={isFocused ? value : hidePassword(value)}
      onFocus={() => setFocused(true)}
      onBlur={() => setFocused(false)}
      onChange={({ target }) => onChange(target.value.trim())}
    />
  );
}

/** Left empty, a stored secret is kept; null removes it; and `{secretRef}` names a file in its place. */
export function SecretField(props: FieldProps): ReactNode {
  const { schema, label, value, required } = props;
  const [labelling, set] = useControl(props);
  const isUrl = schema['x-secret'] === 'url';
  const mayBeStored = use(HasStoredSecrets);
  const file = isObject(value) ? textOf(value.secretRef) : undefined;
  const isRemoved = value === null;
  const stored = isRemoved ? 'Will be removed' : 'Unchanged';

  const input = (control: ControlProps): ReactNode => {
    const text = typeof value === 'string' ? value : '';
    const type = (typed: string): void => set(typed || undefined);
    const plain = { ...PLAIN_INPUT, ...control, className: 'control mono' };
    if (file !== undefined) {
      const name = (secretRef: string): void => set({ secretRef });
      return <input {...plain} placeholder="File name" value={file} onChange={({ target }) => name(target.value)} />;
    }
    if (isUrl) return <UrlInput {...control} placeholder={placeholderOf(schema)} value={text} onChange={type} />;
    const secret = { ...plain, placeholder: mayBeStored ? stored : undefined, value: text, 'aria-required': required };
    return schema.contentMediaType ? (
      <textarea
        {...secret}
        data-secret={text ? true : undefined}
        rows={3}
        onChange={({ target }) => type(target.value)}
      />
    ) : (
      <input {...secret} type="password" autoComplete="new-password" onChange={({ target }) => type(target.value)} />
    );
  };
  const hints = {
    file: 'The name of a file in MILLRACE_SECRETS_DIR that holds it.',
    url: mayBeStored ? 'A stored password is not shown, and is kept unless you give another.' : labelling.hint,
  };
  return (
    <Field {...labelling} hint={file !== undefined ? hints.file : isUrl ? hints.url : labelling.hint}>
      {(control) => (
        <div className="with-buttons">
          {input(control)}
          <IconButton
            icon={file === undefined ? FileKey : Keyboard}
            label={file === undefined ? `Read ${label} from a secret file` : `Type ${label} here`}
            onClick={() => set(file === undefined ? { secretRef: '' } : undefined)}
          />
          {mayBeStored && !isUrl && !required && (
            <IconButton
              icon={isRemoved ? Undo2 : Trash2}
              label={`${isRemoved ? 'Keep' : 'Remove'} the stored ${label}`}
              onClick={() => set(isRemoved ? undefined : null)}
            />
          )}
        </div>
      )}
    </Field>
  );
}
