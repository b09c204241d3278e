import type { Listener } from '@millrace/api-client';
import { shouldRun } from '@millrace/contracts';
import { CopyPlus, Scale } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import { api } from '../api/client';
import { refresh, useRead } from '../api/queries';
import { listenerPath } from '../shell/location';
import type { MenuItem } from '../ui/menu';
import { BackfillDialog } from './backfill-dialog';
import { VerifyDialog } from './verify-dialog';

/** The jobs that a listener can be given now, and the dialog of the one that was chosen. */
export function useJobStarters(listener: Listener): { starters: MenuItem[]; dialog: ReactNode } {
  const [asked, ask] = useState<'backfill' | 'verify'>();
  const [, navigate] = useLocation();
  const { data: connectors } = useRead(['connectors'], (options) => api.connectors(options));
  const takesEvents = connectors?.some(
    ({ kind, type, takesEvents }) => kind === 'destination' && type === listener.flow.destination.type && takesEvents,
  );
  const starters = [
    { label: 'Backfill…', icon: CopyPlus, onSelect: () => ask('backfill') },
    ...(takesEvents ? [] : [{ label: 'Verify…', icon: Scale, onSelect: () => ask('verify') }]),
  ];
  const Dialog = asked && { backfill: BackfillDialog, verify: VerifyDialog }[asked];
  const onStarted = (): Promise<void> => {
    navigate(`${listenerPath(listener.name)}/jobs`);
    return refresh();
  };
  return {
    starters: shouldRun(listener) ? starters : [],
    dialog: Dialog && <Dialog listener={listener} onStarted={onStarted} onClose={() => ask(undefined)} />,
  };
}
