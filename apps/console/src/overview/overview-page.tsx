import { type Listener, troublesOf } from '@millrace/api-client';
import { Plus, Waves } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { useMay } from '../api/session';
import { Chart } from '../flow/chart';
import { seen, useListeners } from '../flow/watch';
import { LinkButton } from '../ui/button';
import { Loaded } from '../ui/loaded';
import { Card, EmptyState, Page } from '../ui/page';
import { Attention } from './attention';
import { Census } from './census';
import { ListenerList } from './listener-list';
import './overview.css';

function Welcome(): ReactNode {
  const mayCreate = useMay('operator');
  const start = (
    <LinkButton href="/new" variant="primary" icon={Plus}>
      Create your first sync
    </LinkButton>
  );
  return (
    <Card>
      <EmptyState icon={Waves} title="Nothing flows yet" action={mayCreate && start}>
        {mayCreate
          ? 'Connect a database, pick its tables, and say where they should go. Millrace copies what is there, and then sends each change as it happens.'
          : 'Listeners will show here once an operator or an admin has made one.'}
      </EmptyState>
    </Card>
  );
}

function Overview({ listeners }: { listeners: readonly Listener[] }): ReactNode {
  const troubled = useMemo(
    () => listeners.map((listener) => ({ listener, troubles: troublesOf(listener) })),
    [listeners],
  );
  return (
    <>
      <Attention troubled={troubled} />
      <div className="figures">
        <Census listeners={listeners} />
        <Chart title="Changes a second" samples={seen.total} measure="rate" />
        <Chart title="Longest lag" samples={seen.total} measure="lagMs" />
      </div>
      <ListenerList troubled={troubled} />
    </>
  );
}

export function OverviewPage(): ReactNode {
  const query = useListeners();
  const create = useMay('operator') && !!query.data?.listeners.length && (
    <LinkButton href="/new" variant="primary" icon={Plus}>
      New sync
    </LinkButton>
  );
  return (
    <Page title="Overview" actions={create}>
      <Loaded query={query}>
        {({ listeners }) => (listeners.length > 0 ? <Overview listeners={listeners} /> : <Welcome />)}
      </Loaded>
    </Page>
  );
}
