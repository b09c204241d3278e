import { Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import { faultsOf, isUnreachable } from '../api/faults';
import { Button } from '../ui/button';
import { EmptyState } from '../ui/page';

export function Outage({ error, retry }: { error: unknown; retry: () => unknown }): ReactNode {
  const [{ detail, fix }] = faultsOf(error);
  return (
    <div className="page outage" role="alert" data-tone="bad">
      <EmptyState
        icon={Unplug}
        title={isUnreachable(error) ? 'The API is unreachable' : 'The API cannot answer'}
        action={<Button onClick={() => retry()}>Try now</Button>}
      >
        {isUnreachable(error) ? 'Check that Millrace is running.' : `${detail} ${fix ?? ''}`} No figures are shown,
        since they could be out of date. This page comes back by itself when the API does.
      </EmptyState>
    </div>
  );
}
