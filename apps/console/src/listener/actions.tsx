import type { Listener } from '@millrace/api-client';
import { ChevronDown, Pause, Pencil, Play, RotateCcw, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import { api } from '../api/client';
import { useAction } from '../api/queries';
import { useJobStarters } from '../jobs/starters';
import { listenerPath } from '../shell/location';
import { Button, LinkButton } from '../ui/button';
import { ConfirmDialog } from '../ui/dialog';
import { Menu } from '../ui/menu';
import { toast } from '../ui/toast';
import { ResetDialog } from './reset-dialog';

interface DialogProps {
  readonly listener: Listener;
  readonly onClose: () => void;
}

function DeleteDialog({ listener: { name, dataSyncConfig }, onClose }: DialogProps): ReactNode {
  const [, navigate] = useLocation();
  const remove = async (): Promise<void> => {
    await api.listeners.delete(name);
    navigate('/');
    toast('The listener is deleted.');
  };
  return (
    <ConfirmDialog
      title={`Delete ${name}?`}
      action="Delete"
      danger
      typeToConfirm={name}
      onConfirm={remove}
      onClose={onClose}
    >
      <p>
        Its position and its dead letters go with it, as does a replication slot that it alone uses. This cannot be
        undone.
      </p>
      <p className="muted">The rows at the destination stay, and so does the sync “{dataSyncConfig}”.</p>
    </ConfirmDialog>
  );
}

export function Actions({ listener }: { listener: Listener }): ReactNode {
  const { name, status } = listener;
  const [asked, ask] = useState<'reset' | 'delete'>();
  const { starters, dialog } = useJobStarters(listener);
  const onClose = (): void => ask(undefined);
  const enable = useAction(() => api.listeners.patch(name, { status: 'Enabled' }), 'The listener is enabled.');
  const disable = useAction(
    () => api.listeners.patch(name, { status: 'Disabled' }),
    'The listener is disabled. It keeps its position.',
  );
  const isEnabled = status === 'Enabled';
  return (
    <>
      <Button
        variant={isEnabled ? 'plain' : 'primary'}
        icon={isEnabled ? Pause : Play}
        busy={enable.isPending || disable.isPending}
        onClick={() => (isEnabled ? disable : enable).mutate()}
      >
        {isEnabled ? 'Disable' : 'Enable'}
      </Button>
      <LinkButton href={`${listenerPath(name)}/edit`} icon={Pencil}>
        Edit
      </LinkButton>
      <Menu
        items={[
          ...starters,
          { label: 'Reset…', icon: RotateCcw, onSelect: () => ask('reset') },
          { label: 'Delete…', icon: Trash2, danger: true, onSelect: () => ask('delete') },
        ]}
      >
        More <ChevronDown />
      </Menu>
      {dialog}
      {asked === 'reset' && <ResetDialog listener={listener} onClose={onClose} />}
      {asked === 'delete' && <DeleteDialog listener={listener} onClose={onClose} />}
    </>
  );
}
