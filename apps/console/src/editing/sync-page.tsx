import type { Sync } from '@millrace/api-client';
import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import { useMay } from '../api/session';
import { Form } from '../forms/form';
import { Page } from '../ui/page';
import { type Catalog, usersOfSyncs } from './catalog';
import { ListenerScope } from './listener-scope';
import { Users } from './named-list';
import { useSave } from './saving';
import { StoredEditor } from './stored-editor';
import { SaveButtons, syncBodyOf, SyncCards, syncEdit } from './sync-cards';

const BACK = { href: '/syncs', label: 'Syncs' };

function Editor({ catalog, stored }: { catalog: Catalog; stored: Sync }): ReactNode {
  const { name } = stored;
  const [, navigate] = useLocation();
  const mayEdit = useMay('operator');
  const [sync, setSync] = useState(() => syncBodyOf(stored));
  const save = useSave(() => navigate(BACK.href));
  const users = usersOfSyncs(catalog).get(name);
  const lead = users ? (
    <>
      Used by <Users users={users} />
    </>
  ) : (
    'No listener uses this sync.'
  );
  return (
    <Page title={name} lead={lead} back={BACK} narrow>
      <Form error={save.error} onSubmit={() => save.run([syncEdit(catalog, stored, sync)])}>
        <fieldset className="stack" disabled={!mayEdit}>
          <ListenerScope name={mayEdit ? users?.[0].name : undefined}>
            <SyncCards catalog={catalog} value={sync} onChange={setSync} />
          </ListenerScope>
        </fieldset>
        {mayEdit && <SaveButtons back={BACK.href} isPending={save.isPending} />}
      </Form>
      {save.dialog}
    </Page>
  );
}

export default function SyncPage(): ReactNode {
  return <StoredEditor kind="sync" Editor={Editor} />;
}
