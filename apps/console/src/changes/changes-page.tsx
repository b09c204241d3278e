import type { ConfigChange } from '@millrace/api-client';
import { History } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { api } from '../api/client';
import { usePages } from '../api/queries';
import { PairLine, PairTable } from '../rows/pair-table';
import { connectionPath, listenerPath, syncPath } from '../shell/location';
import { Badge, type Tone } from '../ui/badge';
import { Disclosure } from '../ui/disclosure';
import { Loaded } from '../ui/loaded';
import { More } from '../ui/more';
import { Card, EmptyState, Page } from '../ui/page';
import { formatTime, Time } from '../ui/time';
import { pairsOfSettings } from './settings';
import './changes.css';

const TONES: Partial<Record<ConfigChange['action'], Tone>> = { create: 'good', update: 'info', delete: 'bad' };
const PATHS = {
  listener: listenerPath,
  connection: connectionPath,
  sync: syncPath,
  topic: () => '/topics',
  token: () => '/tokens',
};
const UNSET = 'not set';

function Entry({ change }: { change: ConfigChange }): ReactNode {
  const { at, by, resource, name, action, before, after } = change;
  const pairs = pairsOfSettings(before, after);
  const changed = pairs.filter(({ isChanged }) => isChanged);
  const isSecret = action === 'update' && changed.length === 0;
  const sides = [
    ...(before ? [{ side: 'before', title: 'Before', absent: UNSET } as const] : []),
    ...(after ? [{ side: 'after', title: action in TONES ? 'After' : 'Asked for', absent: UNSET } as const] : []),
  ];
  const summary = (
    <>
      <span className="change-action">
        <Badge tone={TONES[action]}>{action}</Badge>
      </span>
      <span className="change-subject clipped">
        <span className="muted">{resource}</span>{' '}
        <strong>
          <bdi>{name}</bdi>
        </strong>
      </span>
      {isSecret ? (
        <span className="pair-line muted">A secret was replaced</span>
      ) : (
        <PairLine pairs={changed} absent={UNSET} />
      )}
      <span className="last">
        <bdi>{by}</bdi>, <Time at={at} />
      </span>
    </>
  );
  return (
    <li>
      <Disclosure summary={summary}>
        {() => (
          <>
            {pairs.length > 0 && <PairTable title="Setting" pairs={pairs} sides={sides} />}
            <p className="row apart">
              <span className="muted">{formatTime(at)}</span>
              {action !== 'delete' && <Link href={PATHS[resource](name)}>Open the {resource}</Link>}
            </p>
          </>
        )}
      </Disclosure>
    </li>
  );
}

export function ChangesPage(): ReactNode {
  const query = usePages(['changes'], (page, options) => api.changes(page, options), 50, 10_000);
  return (
    <Page
      title="Changes"
      lead="Who changed the config or set a listener to work, newest first. Secrets are never recorded."
    >
      <Loaded query={query}>
        {(changes) => (
          <Card flush>
            {changes.length === 0 ? (
              <EmptyState icon={History} title="Nothing has been changed yet">
                Each change will show here with its before and after, whether it came from this console, the command
                line or the API.
              </EmptyState>
            ) : (
              <ul className="lines">
                {changes.map((change) => (
                  <Entry key={change.id} change={change} />
                ))}
              </ul>
            )}
            <More query={query} />
          </Card>
        )}
      </Loaded>
    </Page>
  );
}
