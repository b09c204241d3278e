import type { ReactNode } from 'react';
import { type Catalog, connectorOf } from '../editing/catalog';
import { textOf, type Value } from '../forms/schema';
import { SchemaField } from '../forms/schema-field';
import { addressOf } from './attachment';

interface Props {
  readonly catalog: Catalog;
  readonly types: readonly string[];
  readonly path: string;
  readonly label?: string;
  readonly value: Value;
  readonly onChange: (name: string) => void;
  /** Offers no connection too, in these words, and gives an empty name for it. */
  readonly none?: string;
}

/** One of the saved connections of these types. */
export function ConnectionSelect({
  catalog,
  types,
  label = 'Connection',
  none,
  value,
  onChange,
  path,
}: Props): ReactNode {
  const named = catalog.connections
    .filter(({ type }) => types.includes(type))
    .map((connection) => {
      const address = addressOf(connection, connectorOf(catalog, 'connection', connection.type)?.schema);
      return [connection.name, address ? `${connection.name} (${address})` : connection.name] as const;
    });
  const options = none ? [['', none] as const, ...named] : named;
  const description =
    named.length === 0 ? 'There is none of this type yet. An admin adds one under Connections.' : undefined;
  return (
    <div className="full-width">
      <SchemaField
        {...{ label, path }}
        schema={{ description, enum: options.map(([name]) => name), 'x-labels': Object.fromEntries(options) }}
        required
        value={value || (none ? '' : undefined)}
        onChange={(name) => onChange(textOf(name))}
      />
    </div>
  );
}
