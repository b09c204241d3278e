import type { Json } from '@millrace/api-client';
import { type ReactNode, use, useState } from 'react';
import { TextField } from '../ui/field';
import { Group } from './group';
import { Rows } from './rows';
import { type FieldProps, listOf, objectOf, pathTo, type Schema, unlessEmpty, type Value } from './schema';
import { SchemaField } from './schema-field';
import { HasStoredSecrets } from './secret-field';
import { Spoken } from './use-control';
import { blankOf } from './variants';

export function ListField(props: FieldProps): ReactNode {
  const { schema, label, path, value, onChange } = props;
  const { items: item = {}, maxItems } = schema;
  const items = listOf(value);
  const set = (next: readonly Json[]): void => onChange(next.length > 0 ? next : undefined);
  return (
    <Group {...props}>
      <Rows
        label={label}
        count={items.length}
        max={maxItems}
        onAdd={() => set([...items, blankOf(item)])}
        onRemove={(index) => set(items.toSpliced(index, 1))}
        row={(index) => (
          <SchemaField
            schema={item}
            label={`${label} ${index + 1}`}
            path={pathTo(path, index)}
            value={items[index] === '' ? undefined : items[index]}
            onChange={(inner) => set(items.with(index, inner ?? blankOf(item)))}
            required
            bare
          />
        )}
      />
    </Group>
  );
}

type Entry = readonly [name: string, value: Value];

export function MapField(props: FieldProps): ReactNode {
  const { label, path, value, onChange } = props;
  const entry = props.schema.additionalProperties as Schema;
  const hidesStored = use(HasStoredSecrets) && entry['x-secret'];
  const stored = 'Stored ones are not shown, and stay. To change or remove one, add its name.';
  const description = [props.schema.description, hidesStored && stored].filter(Boolean).join(' ');
  // Names may be empty or equal while they are typed, which an object cannot hold.
  const [entries, setEntries] = useState<readonly Entry[]>(() => Object.entries(objectOf(value)));
  const set = (next: readonly Entry[]): void => {
    setEntries(next);
    const unset = entry['x-secret'] ? undefined : blankOf(entry);
    const named = next
      .filter(([name]) => name)
      .map(([name, inner]): Entry => [name, inner === undefined ? unset : inner]);
    onChange(unlessEmpty(Object.fromEntries(named)));
  };
  const [initial] = useState(objectOf(value));
  const remove = (index: number): void => {
    const [name] = entries[index];
    // The API keeps a stored secret that is merely left out.
    set(hidesStored && Object.hasOwn(initial, name) ? entries.with(index, [name, null]) : entries.toSpliced(index, 1));
  };
  const row = (index: number): ReactNode => {
    const [name, inner] = entries[index];
    const isRepeated = name !== '' && entries.findIndex(([other]) => other === name) < index;
    const complaint = isRepeated ? 'This name is here twice.' : !name && inner !== undefined ? 'Give it a name.' : '';
    return (
      <div className="side-by-side">
        <TextField
          ref={(input) => input?.setCustomValidity(complaint)}
          label={<Spoken>{`Name of ${label} ${index + 1}`}</Spoken>}
          placeholder="Name"
          error={complaint}
          value={name}
          onChange={(typed) => set(entries.with(index, [typed, inner]))}
        />
        <SchemaField
          schema={entry}
          label={`Value of ${label} ${index + 1}`}
          path={pathTo(path, name)}
          value={inner}
          onChange={(typed) => set(entries.with(index, [name, typed]))}
          required={!entry['x-secret']}
          bare
        />
      </div>
    );
  };
  return (
    <Group {...props} schema={{ description }}>
      <Rows
        label={label}
        count={entries.length}
        onAdd={() => set([...entries, ['', undefined]])}
        onRemove={remove}
        row={row}
      />
    </Group>
  );
}
