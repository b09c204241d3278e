import { type Listener, waitsForOperator } from '@millrace/api-client';
import { Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '../api/client';
import { useAction } from '../api/queries';
import { useMay } from '../api/session';
import { Button } from '../ui/button';

/** Shows only while the listener waits for an operator, and only to one. */
export function ResumeButton({ listener }: { listener: Listener }): ReactNode {
  const resume = useAction(() => api.listeners.patch(listener.name, { active: true }), 'Resumed.');
  if (!useMay('operator') || !waitsForOperator(listener)) return null;
  return (
    <Button small icon={Play} busy={resume.isPending} onClick={() => resume.mutate()}>
      Resume
    </Button>
  );
}
