import { counted, type Listener } from '@millrace/api-client';
import { type ReactNode, useState } from 'react';
import { api } from '../api/client';
import { refresh } from '../api/queries';
import { ConfirmDialog } from '../ui/dialog';
import { Checkbox } from '../ui/field';
import { checkScope, hasManyTables, type JobDialogProps, quoted, type Scope, TableScope } from './table-scope';

const REPAIR = 'Missing and different rows are sent again, and extra rows are deleted at the destination.';

export function VerifyDialog({ listener, onStarted, onClose }: JobDialogProps): ReactNode {
  const [scope, setScope] = useState<Scope>();
  const [repair, setRepair] = useState(false);
  const start = (): Promise<void> => api.verify(listener.name, { tables: checkScope(scope), repair }).then(onStarted);
  return (
    <ConfirmDialog
      title={`Verify ${listener.name}`}
      action={repair ? 'Verify and repair' : 'Verify'}
      onConfirm={start}
      onClose={onClose}
    >
      <p>The destination is compared with the source, row by row, while both stay in use.</p>
      <TableScope listener={listener} scope={scope} onChange={setScope} />
      <Checkbox label="Also repair what differs" hint={REPAIR} checked={repair} onChange={setRepair} />
    </ConfirmDialog>
  );
}

interface RepairProps {
  readonly listener: Listener;
  /** Those that differ, as a result names them. */
  readonly tables: readonly string[];
  readonly onClose: () => void;
}

export function RepairDialog({ listener, tables, onClose }: RepairProps): ReactNode {
  const inSql = (table: string): string => {
    const [schema, ...name] = table.split('.');
    return quoted({ schema, name: name.join('.') });
  };
  const body = { repair: true, tables: hasManyTables(listener) ? tables.map(inSql) : undefined };
  const start = (): Promise<void> => api.verify(listener.name, body).then(refresh);
  return (
    <ConfirmDialog
      title={`Repair ${counted(tables.length, 'table')}?`}
      action="Repair"
      onConfirm={start}
      onClose={onClose}
    >
      <p>The rows are compared again first. {REPAIR}</p>
    </ConfirmDialog>
  );
}
