import type { JsonObject, Sync } from '@millrace/api-client';
import { defaultTriggers } from '@millrace/contracts';
import type { ReactNode } from 'react';
import { api } from '../api/client';
import { ConnectionSelect } from '../connections/connection-select';
import { ConnectorChoice } from '../connections/connector-choice';
import { OtherFaults } from '../forms/form';
import { changed, objectOf, textOf } from '../forms/schema';
import { SchemaFields } from '../forms/schema-field';
import { HasStoredSecrets } from '../forms/secret-field';
import { Button, LinkButton } from '../ui/button';
import { Card } from '../ui/page';
import { type Catalog, connectorOf } from './catalog';
import type { Edit } from './saving';
import { type BodyProps, fitted, RuleFields } from './settings-fields';
import './editing.css';

/** What to edit of a sync. The API spells out `triggers`, whose default must go on following the mode. */
export function syncBodyOf(sync: Sync): JsonObject {
  const isUsual = sync.triggers === defaultTriggers(sync.mode);
  return changed(sync, { name: undefined, triggers: isUsual ? undefined : sync.triggers });
}

export function syncEdit(catalog: Catalog, stored: Sync, body: JsonObject): Edit {
  const { name } = stored;
  const reread = (): Promise<JsonObject> => api.syncs.get(name).then(syncBodyOf);
  return { kind: 'sync', name, body: fitted(catalog, body), opened: syncBodyOf(stored), reread };
}

/** The fields of a saved sync. */
export function SyncCards(props: BodyProps): ReactNode {
  const { catalog, value, onChange } = props;
  const destination = objectOf(value.destination);
  const type = textOf(destination.type);
  const connector = connectorOf(catalog, 'destination', type);
  const set = (next: JsonObject): void => onChange({ ...value, destination: next });
  return (
    <HasStoredSecrets value>
      <Card title="Destination">
        <ConnectorChoice
          label="Type"
          connectors={catalog.connectors.filter(({ kind }) => kind === 'destination')}
          value={type}
          onChange={(chosen) => set({ type: chosen })}
        />
        <ConnectionSelect
          catalog={catalog}
          types={[connector?.connectionType ?? '']}
          path="sync.destination.connection"
          value={destination.connection}
          onChange={(connection) => set({ ...destination, connection })}
        />
        <SchemaFields
          key={type}
          schema={connector?.schema ?? {}}
          path="sync.destination"
          value={destination}
          onChange={set}
        />
      </Card>
      <Card title="Rules" lead="What the sync does with each change.">
        <RuleFields {...props} />
      </Card>
    </HasStoredSecrets>
  );
}

export function SaveButtons({ back, isPending }: { back: string; isPending: boolean }): ReactNode {
  return (
    <div className="form-buttons floating">
      <OtherFaults />
      <LinkButton href={back}>Cancel</LinkButton>
      <Button type="submit" variant="primary" busy={isPending}>
        Review and save
      </Button>
    </div>
  );
}
