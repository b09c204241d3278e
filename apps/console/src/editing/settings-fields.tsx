import type { JsonObject } from '@millrace/api-client';
import { TABLE_ONLY_FIELDS } from '@millrace/contracts';
import { type ReactNode, useMemo } from 'react';
import { useMe } from '../api/session';
import { ConnectionSelect } from '../connections/connection-select';
import { Fold } from '../forms/fold';
import { changed, objectOf, textOf } from '../forms/schema';
import { SchemaFields } from '../forms/schema-field';
import { type Catalog, connectorOf, namesOf } from './catalog';
import { CLUSTER_FIELDS, listenerSchema, SYNC_SCHEMA } from './setting-schemas';

export interface BodyProps {
  readonly catalog: Catalog;
  readonly value: JsonObject;
  readonly onChange: (body: JsonObject) => void;
}

/** A sync's body, less the rules that its destination refuses. */
export function fitted(catalog: Catalog, sync: JsonObject): JsonObject {
  const { takesEvents } = connectorOf(catalog, 'destination', textOf(objectOf(sync.destination).type)) ?? {};
  return takesEvents ? changed(sync, Object.fromEntries(TABLE_ONLY_FIELDS.map((field) => [field, undefined]))) : sync;
}

function LookupFields({ catalog, value, onChange }: BodyProps): ReactNode {
  const lookup = objectOf(value.lookup);
  const types = catalog.connectors.flatMap(({ kind, type }) => (kind === 'lookup' ? type : []));
  const typeOf = (name: unknown): string => catalog.connections.find((each) => each.name === name)?.type ?? '';
  const connector = connectorOf(catalog, 'lookup', typeOf(lookup.connection));
  const set = (next: JsonObject | undefined): void => onChange(changed(value, { lookup: next }));
  const choose = (connection: string): void =>
    set(connection ? { ...(typeOf(connection) === connector?.type && lookup), connection } : undefined);
  return (
    <Fold
      title="Lookup"
      note="Ask an API or a database about each change"
      paths={['sync.lookup']}
      startsOpen={connector !== undefined}
    >
      <ConnectionSelect
        {...{ catalog, types }}
        label="Connection to ask"
        none="No lookup"
        path="sync.lookup.connection"
        value={lookup.connection}
        onChange={choose}
      />
      {connector && (
        <SchemaFields key={connector.type} schema={connector.schema} path="sync.lookup" value={lookup} onChange={set} />
      )}
    </Fold>
  );
}

/** All of a sync but its destination. */
export function RuleFields(props: BodyProps & { isNew?: boolean }): ReactNode {
  const { catalog, value, onChange, isNew } = props;
  const { takesEvents } = connectorOf(catalog, 'destination', textOf(objectOf(value.destination).type)) ?? {};
  const omit = [...(takesEvents ? TABLE_ONLY_FIELDS : []), ...(isNew ? ['paused'] : [])];
  return (
    <>
      <SchemaFields schema={SYNC_SCHEMA} path="sync" foldTitle="More rules" {...{ value, onChange, omit }} />
      <LookupFields {...props} />
    </>
  );
}

/** All of a listener but its source and its sync. */
export function DeliveryFields({ catalog, value, onChange }: BodyProps): ReactNode {
  const schema = useMemo(() => {
    const kafka = catalog.connections.filter(({ type }) => type === 'kafka');
    return listenerSchema([...new Set(['default', ...namesOf(catalog.topics)])], namesOf(kafka));
  }, [catalog]);
  const omit = useMe().topology === 'standalone' ? CLUSTER_FIELDS : [];
  return <SchemaFields path="listener" {...{ schema, value, onChange, omit }} />;
}
