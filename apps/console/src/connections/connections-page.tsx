import type { Connection } from '@millrace/api-client';
import { Cable, Plus, Stethoscope } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { api } from '../api/client';
import { announce, useRead } from '../api/queries';
import { useMay } from '../api/session';
import { type Catalog, connectorOf, purposeOf, useLiveCatalog, usersOfConnections } from '../editing/catalog';
import { DeleteButton, NamedList, TypeName, Users } from '../editing/named-list';
import { connectionPath } from '../shell/location';
import { Button, LinkButton } from '../ui/button';
import { ConfirmDialog, Dialog } from '../ui/dialog';
import { Loaded } from '../ui/loaded';
import { Card, EmptyState, Page } from '../ui/page';
import type { Column } from '../ui/table';
import { addressOf } from './attachment';
import { CheckList } from './check-list';

function CheckDialog({ catalog, name, onClose }: { catalog: Catalog; name: string; onClose: () => void }): ReactNode {
  const query = useRead(['check', name], (options) =>
    api.checkConnection(name, { for: purposeOf(catalog, name) }, options),
  );
  return (
    <Dialog title={`Checks of “${name}”`} wide onClose={onClose}>
      <Loaded query={query}>{(report) => <CheckList report={report} />}</Loaded>
      <div className="row end">
        <Button busy={query.isFetching} onClick={() => void query.refetch()}>
          Check again
        </Button>
      </div>
    </Dialog>
  );
}

function List({ catalog }: { catalog: Catalog }): ReactNode {
  const [isOperator, isAdmin] = [useMay('operator'), useMay('admin')];
  const [asked, ask] = useState<{ to: 'check' | 'delete'; name: string }>();
  const close = (): void => ask(undefined);
  const users = usersOfConnections(catalog);
  const address = (row: Connection): string => addressOf(row, connectorOf(catalog, 'connection', row.type)?.schema);

  const link = ({ name }: Connection): ReactNode => (
    <Link href={connectionPath(name)} className="name-link wrapping">
      {name}
    </Link>
  );
  const actions = ({ name }: Connection): ReactNode => (
    <div className="row">
      {isOperator && (
        <Button
          small
          variant="quiet"
          icon={Stethoscope}
          aria-label={`Check ${name}`}
          onClick={() => ask({ to: 'check', name })}
        >
          <span className="wide-only">Check</span>
        </Button>
      )}
      {isAdmin && <DeleteButton name={name} isInUse={users.has(name)} onClick={() => ask({ to: 'delete', name })} />}
    </div>
  );
  const columns: Column<Connection>[] = [
    { title: 'Name', cell: link },
    { title: 'Type', cell: ({ type }) => <TypeName type={type} /> },
    { title: 'Address', wideOnly: true, cell: (row) => <span className="mono muted wrapping">{address(row)}</span> },
    { title: 'Used by', wideOnly: true, cell: ({ name }) => <Users users={users.get(name)} /> },
    { title: 'Actions', kind: 'actions', cell: actions },
  ];
  return (
    <>
      <NamedList label="Connections" rows={catalog.connections} columns={columns} textOf={address} />
      {asked?.to === 'check' && <CheckDialog catalog={catalog} name={asked.name} onClose={close} />}
      {asked?.to === 'delete' && (
        <ConfirmDialog
          title={`Delete “${asked.name}”?`}
          action="Delete"
          danger
          onClose={close}
          onConfirm={() => api.connections.delete(asked.name).then(() => announce('The connection is deleted.'))}
        >
          <p>Millrace forgets its address and its secrets. Nothing on the server is touched.</p>
        </ConfirmDialog>
      )}
    </>
  );
}

export default function ConnectionsPage(): ReactNode {
  const query = useLiveCatalog();
  const add = useMay('admin') && (
    <LinkButton href="/new/connection" variant="primary" icon={Plus}>
      Add a connection
    </LinkButton>
  );
  const isEmpty = query.data?.connections.length === 0;
  return (
    <Page title="Connections" lead="The databases and services that Millrace can log in to." actions={!isEmpty && add}>
      <Loaded query={query}>
        {(catalog) =>
          isEmpty ? (
            <Card>
              <EmptyState icon={Cable} title="No connections yet" action={add}>
                A connection holds an address and its secrets. An admin adds it once, and any listener or sync can then
                use it.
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
