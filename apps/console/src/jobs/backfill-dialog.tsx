import { type ReactNode, useState } from 'react';
import { api } from '../api/client';
import { ConfirmDialog } from '../ui/dialog';
import { TextArea } from '../ui/field';
import { backfillBody } from './backfill-body';
import { checkScope, hasManyTables, type JobDialogProps, type Scope, TableScope } from './table-scope';

export function BackfillDialog({ listener, onStarted, onClose }: JobDialogProps): ReactNode {
  const [scope, setScope] = useState<Scope>();
  const [keys, setKeys] = useState('');
  const isOneTable = !hasManyTables(listener) || scope?.length === 1;
  const start = async (): Promise<void> => {
    await api.backfill(listener.name, backfillBody(checkScope(scope), isOneTable ? keys : ''));
    await onStarted();
  };
  return (
    <ConfirmDialog title={`Backfill ${listener.name}`} action="Backfill" onConfirm={start} onClose={onClose}>
      <p>
        Rows are copied again while changes keep flowing. A mirror then loses the rows that the source no longer has.
      </p>
      <TableScope listener={listener} scope={scope} onChange={setScope} />
      {isOneTable && (
        <TextArea
          label="Only these keys"
          optional
          hint="One to a line. Write a key of several columns as [17, 2]."
          value={keys}
          onChange={setKeys}
        />
      )}
    </ConfirmDialog>
  );
}
