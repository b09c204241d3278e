import type { Connector } from '@millrace/api-client';
import type { ReactNode } from 'react';
import { useMay } from '../api/session';
import { ConnectionSelect } from '../connections/connection-select';
import { ConnectorChoice } from '../connections/connector-choice';
import { connectorOf } from '../editing/catalog';
import { NameField } from '../editing/name-field';
import { textOf } from '../forms/schema';
import { SchemaFields } from '../forms/schema-field';
import { lookOf } from '../flow/connector-look';
import { Choices } from '../ui/choices';
import { blankEnd, connectionTypesOf, type Draft, type End, savedFor, type Side } from './draft';

const ORIGINS = [
  { value: 'new', label: 'A new connection' },
  { value: 'saved', label: 'A saved connection' },
];

/** The type of a source or a destination, and its connection: a new one, or one that is saved. */
export function EndFields({
  draft,
  side,
  onChange,
}: {
  draft: Draft;
  side: Side;
  onChange: (end: End) => void;
}): ReactNode {
  const { catalog } = draft;
  const end = draft.answers[side];
  const mayAdd = useMay('admin');
  const types = connectionTypesOf(end.connector);
  const saved = savedFor(catalog, end.connector);
  const type = textOf(end.attributes.type);
  // What was picked from one database means nothing in another.
  const move = (changes: Partial<End>): void =>
    onChange({ ...end, ...(side === 'source' && { config: {} }), ...changes });
  const other = saved.find((name) => side === 'source' || name !== draft.connection('source').name);
  return (
    <>
      <ConnectorChoice
        label="Type"
        connectors={catalog.connectors.filter(({ kind }) => kind === side)}
        value={end.connector.type}
        onChange={(chosen) => onChange(blankEnd(catalog, connectorOf(catalog, side, chosen) as Connector, mayAdd))}
      />
      {mayAdd && (saved.length > 0 || types.length > 1) && (
        <div className="row">
          {saved.length > 0 && (
            <Choices
              label="Which connection"
              look="strip"
              options={ORIGINS}
              value={end.saved === null ? 'new' : 'saved'}
              onChange={(origin) => move({ saved: origin === 'new' ? null : (other ?? '') })}
            />
          )}
          {end.saved === null && types.length > 1 && (
            <Choices
              label="Kind of server"
              look="strip"
              options={types.map((value) => ({ value, label: lookOf(value).title }))}
              value={type}
              onChange={(chosen) => move({ attributes: { type: chosen } })}
            />
          )}
        </div>
      )}
      {end.saved === null ? (
        <>
          <SchemaFields
            key={`${end.connector.type} ${type}`}
            schema={connectorOf(catalog, 'connection', type)?.schema ?? {}}
            path="connection"
            value={end.attributes}
            onChange={(attributes) => onChange({ ...end, attributes })}
          />
          <NameField
            label="Name of the connection"
            path="connection.name"
            suggested={draft.suggestedConnectionName(side)}
            value={end.name}
            onChange={(name) => onChange({ ...end, name })}
          />
        </>
      ) : (
        <ConnectionSelect
          {...{ catalog, types }}
          path="connection.name"
          value={end.saved}
          onChange={(name) => move({ saved: name })}
        />
      )}
    </>
  );
}
