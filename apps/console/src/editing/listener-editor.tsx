import { counted, type JsonObject, type Listener, type Sync } from '@millrace/api-client';
import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import { api } from '../api/client';
import { useMay } from '../api/session';
import { ConnectionSelect } from '../connections/connection-select';
import { Form } from '../forms/form';
import { changed, objectOf, textOf } from '../forms/schema';
import { SchemaField, SchemaFields } from '../forms/schema-field';
import { HasStoredSecrets } from '../forms/secret-field';
import { lookOf } from '../flow/connector-look';
import { listenerPath } from '../shell/location';
import { TopicEditor } from '../tables/topic-editor';
import { Card, Page } from '../ui/page';
import { type Catalog, connectorOf, namesOf } from './catalog';
import { ListenerScope } from './listener-scope';
import { useSave } from './saving';
import { type BodyProps, DeliveryFields } from './settings-fields';
import { StoredEditor } from './stored-editor';
import { SaveButtons, syncBodyOf, SyncCards, syncEdit } from './sync-cards';

/** Without `status` and `active`, which then stay as they are when it is saved. */
function bodyOf(listener: Listener): JsonObject {
  const { eventConnectorType, connectionAttributes, topic, dataSyncConfig, constants, heartbeat } = listener;
  const { assignedTopic, ordering, autoOffsetReset, route } = listener;
  const source = { eventConnectorType, connectionAttributes, topic, constants };
  return changed(source, { dataSyncConfig, assignedTopic, ordering, autoOffsetReset, route, heartbeat });
}

/** A saved connection, or the attributes that the listener has in place of one. */
function SourceConnection({ catalog, value, onChange, types }: BodyProps & { types: readonly string[] }): ReactNode {
  const attributes = objectOf(value.connectionAttributes);
  const set = (connectionAttributes: JsonObject): void => onChange({ ...value, connectionAttributes });
  const isAdmin = useMay('admin');
  const path = 'listener.connectionAttributes';
  if (attributes.connection !== undefined) {
    const choose = (connection: string): void => set({ connection });
    return (
      <ConnectionSelect
        {...{ catalog, types }}
        path={`${path}.connection`}
        value={attributes.connection}
        onChange={choose}
      />
    );
  }
  const schema = connectorOf(catalog, 'connection', textOf(attributes.type) || types[0])?.schema ?? {};
  return (
    <fieldset className="stack" disabled={!isAdmin}>
      <HasStoredSecrets value>
        <SchemaFields schema={schema} path={path} value={attributes} onChange={set} />
      </HasStoredSecrets>
    </fieldset>
  );
}

function Editor({ catalog, stored }: { catalog: Catalog; stored: Listener }): ReactNode {
  const { name, eventConnectorType: type } = stored;
  const [, navigate] = useLocation();
  const syncNamed = (wanted: unknown): Sync => catalog.syncs.find((sync) => sync.name === wanted) as Sync;
  const [listener, setListener] = useState(() => bodyOf(stored));
  const [sync, setSync] = useState(() => syncBodyOf(syncNamed(stored.dataSyncConfig)));
  const save = useSave(() => navigate(listenerPath(name)));
  const syncName = textOf(listener.dataSyncConfig);
  const connector = connectorOf(catalog, 'source', type) ?? { kind: 'source' as const, type, schema: {} };
  const connection = textOf(objectOf(listener.connectionAttributes).connection);
  const { eventConnectorType, connectionAttributes, constants } = listener;
  const source = {
    name,
    connector,
    connection: connection ? { name: connection } : undefined,
    listener: { eventConnectorType, connectionAttributes, constants },
  };
  const sharers = catalog.listeners.filter((other) => other.dataSyncConfig === syncName && other.name !== name).length;
  const shared = `It is shared with ${counted(sharers, 'other listener')}, so what you change here changes for all.`;

  const submit = (): void => {
    const reread = (): Promise<JsonObject> => api.listeners.get(name).then(bodyOf);
    save.run([
      { kind: 'listener', name, body: listener, opened: bodyOf(stored), reread },
      syncEdit(catalog, syncNamed(syncName), sync),
    ]);
  };
  const own = { catalog, value: listener, onChange: setListener };
  return (
    <Page title="Edit the listener" back={{ href: listenerPath(name), label: name }} narrow>
      <Form error={save.error} onSubmit={submit}>
        <ListenerScope name={name}>
          <Card title="Source" lead={lookOf(type).title}>
            <SourceConnection {...own} types={connector.connectionTypes ?? []} />
            <TopicEditor
              source={source}
              topic={objectOf(listener.topic)}
              onChange={(topic) => setListener({ ...listener, topic })}
            />
          </Card>
          <Card title="Delivery">
            <DeliveryFields {...own} />
            <SchemaField
              label="Sync"
              path="listener.dataSyncConfig"
              schema={{
                enum: namesOf(catalog.syncs),
                description: sharers > 0 ? shared : 'It holds the destination and the rules below.',
              }}
              required
              value={syncName}
              onChange={(dataSyncConfig) => {
                setListener({ ...listener, dataSyncConfig });
                setSync(syncBodyOf(syncNamed(dataSyncConfig)));
              }}
            />
          </Card>
          <SyncCards key={syncName} catalog={catalog} value={sync} onChange={setSync} />
        </ListenerScope>
        <SaveButtons back={listenerPath(name)} isPending={save.isPending} />
      </Form>
      {save.dialog}
    </Page>
  );
}

export default function ListenerEditor(): ReactNode {
  return <StoredEditor kind="listener" Editor={Editor} />;
}
