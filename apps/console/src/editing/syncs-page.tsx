import type { Sync } from '@millrace/api-client';
import { ArrowRightLeft, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { api } from '../api/client';
import { announce } from '../api/queries';
import { useMay } from '../api/session';
import { wordsOf } from '../forms/labels';
import { syncPath } from '../shell/location';
import { Badge } from '../ui/badge';
import { LinkButton } from '../ui/button';
import { ConfirmDialog } from '../ui/dialog';
import { Loaded } from '../ui/loaded';
import { Card, EmptyState, Page } from '../ui/page';
import type { Column } from '../ui/table';
import { type Catalog, useLiveCatalog, usersOfSyncs } from './catalog';
import { DeleteButton, NamedList, TypeName, Users } from './named-list';

function List({ catalog }: { catalog: Catalog }): ReactNode {
  const mayEdit = useMay('operator');
  const [doomed, setDoomed] = useState<string>();
  const users = usersOfSyncs(catalog);
  const link = ({ name, paused }: Sync): ReactNode => (
    <span className="row">
      <Link href={syncPath(name)} className="name-link wrapping">
        {name}
      </Link>
      {paused && <Badge tone="warn">Paused</Badge>}
    </span>
  );
  const remover = ({ name }: Sync): ReactNode =>
    mayEdit && <DeleteButton name={name} isInUse={users.has(name)} onClick={() => setDoomed(name)} />;
  const columns: Column<Sync>[] = [
    { title: 'Name', cell: link },
    {
      title: 'Destination',
      cell: ({ destination }) => <TypeName type={destination.type}>{destination.connection}</TypeName>,
    },
    { title: 'Mode', wideOnly: true, cell: ({ mode }) => (mode ? wordsOf(mode) : 'Every change') },
    { title: 'Used by', wideOnly: true, cell: ({ name }) => <Users users={users.get(name)} /> },
    { title: 'Actions', kind: 'actions', cell: remover },
  ];
  const textOf = ({ name, destination }: Sync): string =>
    `${destination.connection} ${users.has(name) ? '' : 'unused'}`;
  return (
    <>
      <NamedList label="Syncs" rows={catalog.syncs} {...{ columns, textOf }} />
      {doomed !== undefined && (
        <ConfirmDialog
          title={`Delete “${doomed}”?`}
          action="Delete"
          danger
          onClose={() => setDoomed(undefined)}
          onConfirm={() => api.syncs.delete(doomed).then(() => announce('The sync is deleted.'))}
        >
          <p>No listener uses it. What it has written stays at the destination.</p>
        </ConfirmDialog>
      )}
    </>
  );
}

export default function SyncsPage(): ReactNode {
  const query = useLiveCatalog();
  const add = useMay('operator') && (
    <LinkButton href="/new" variant="primary" icon={Plus}>
      New sync
    </LinkButton>
  );
  return (
    <Page
      title="Syncs"
      lead="Where listeners' changes are written, and by what rules."
      actions={!!query.data?.syncs.length && add}
    >
      <Loaded query={query}>
        {(catalog) =>
          catalog.syncs.length === 0 ? (
            <Card>
              <EmptyState icon={ArrowRightLeft} title="No syncs yet" action={add}>
                Connect a source, pick its tables and choose where they go. It takes about a minute.
              </EmptyState>
            </Card>
          ) : (
            <List catalog={catalog} />
          )
        }
      </Loaded>
    </Page>
  );
}
