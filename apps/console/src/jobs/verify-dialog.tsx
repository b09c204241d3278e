import type { Job } from '@millrace/api-client';
import { type ReactNode, useState } from 'react';
import { api } from '../api/client';
import { refresh } from '../api/queries';
import { ConfirmDialog } from '../ui/dialog';
import { Checkbox } from '../ui/field';
import { checkScope, type JobDialogProps, type Scope, TableScope } from './table-scope';

const REPAIR = 'Missing and different rows are sent again, and extra rows are deleted at the destination.';

export function VerifyDialog({ listener, onStarted, onClose }: JobDialogProps): ReactNode {
  const [scope, setScope] = useState<Scope>();
  const [repair, setRepair] = useState(false);
  const start = (): Promise<void> => api.verify(listener.name, { tables: checkScope(scope), repair }).then(onStarted);
  return (
    <ConfirmDialog title={`Verify ${listener.name}`} action={repair ? 'Verify and repair' : 'Verify'} onConfirm={start} onClose={onClose}>
      <p>The destination is compared with the source, row by row, while both stay in use.</p>
      <TableScope listener={listener} scope={scope} onChange={setScope} />
      <Checkbox label="Also repair what differs" hint={REPAIR} checked={repair} onChange={setRepair} />
    </ConfirmDialog>
  );
}

/** Does a verify again, over the same tables, and mends. */
export function RepairDialog({ job, onClose }: { job: Job<'verify'>; onClose: () => void }): ReactNode {
  const tables = (job.request.tables ?? undefined) as Scope;
  const start = (): Promise<void> => api.verify(job.listener, { tables, repair: true }).then(refresh);
  return (
    <ConfirmDialog title={`Repair ${job.listener}?`} action="Repair" onConfirm={start} onClose={onClose}>
      <p>The tables are compared again. {REPAIR}</p>
    </ConfirmDialog>
  );
}
