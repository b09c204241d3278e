import { formatCount, type Listener } from '@millrace/api-client';
import type { ReactNode } from 'react';
import { useParams } from 'wouter';
import { hasStatus } from '../api/faults';
import { useMay } from '../api/session';
import { StateBadge } from '../flow/state-badge';
import { useListener } from '../flow/watch';
import { JobsTab } from '../jobs/jobs-tab';
import { Needs, NotFound } from '../shell/dead-ends';
import { listenerPath, useName } from '../shell/location';
import { Badge } from '../ui/badge';
import { Loaded, useLastError } from '../ui/loaded';
import { Page } from '../ui/page';
import { Tabs } from '../ui/tabs';
import { Actions } from './actions';
import { DeadLettersTab } from './dead-letters-tab';
import { ExplainTab } from './explain-tab';
import { Notices } from './notices';
import { StatusTab } from './status-tab';
import { TailTab } from './tail-tab';
import './listener.css';

const BACK = { href: '/', label: 'Overview' };

function TabContent({ tab, listener }: { tab: string; listener: Listener }): ReactNode {
  switch (tab) {
    case '':
      return <StatusTab listener={listener} />;
    case 'tail':
      return (
        <Needs role="operator">
          <TailTab listener={listener} />
        </Needs>
      );
    case 'dead-letters':
      return <DeadLettersTab listener={listener} />;
    case 'jobs':
      return <JobsTab listener={listener} />;
    case 'explain':
      return <ExplainTab listener={listener} />;
    default:
      return <NotFound />;
  }
}

function Found({ listener }: { listener: Listener }): ReactNode {
  const { tab = '' } = useParams();
  const isOperator = useMay('operator');
  const { name, deadLetters } = listener;
  const path = listenerPath(name);
  const letters = <>Dead letters {deadLetters > 0 && <Badge tone="warn">{formatCount(deadLetters)}</Badge>}</>;
  const tabs = [
    { href: path, label: 'Status' },
    ...(isOperator ? [{ href: `${path}/tail`, label: 'Live tail' }] : []),
    { href: `${path}/dead-letters`, label: letters },
    { href: `${path}/jobs`, label: 'Jobs' },
    { href: `${path}/explain`, label: 'Explain' },
  ];
  return (
    <Page
      title={name}
      back={BACK}
      badge={<StateBadge listener={listener} />}
      actions={isOperator && <Actions listener={listener} />}
    >
      <Notices listener={listener} />
      <Tabs label="Listener" tabs={tabs} />
      <TabContent tab={tab} listener={listener} />
    </Page>
  );
}

export function ListenerPage(): ReactNode {
  const name = useName();
  const query = useListener(name);
  const error = useLastError(query);
  if (hasStatus(error, 404)) return <NotFound>There is no listener “{name}”. It may have been deleted.</NotFound>;
  if (query.data && !error) return <Found key={query.data.listener.id} listener={query.data.listener} />;
  return (
    <Page title={name} back={BACK}>
      <Loaded query={query}>{() => null}</Loaded>
    </Page>
  );
}
