import { hasFailed, type Listener, troublesOf, waitsForOperator } from '@millrace/api-client';
import { Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '../api/client';
import { useAction } from '../api/queries';
import { useMay } from '../api/session';
import { ResumeButton } from '../flow/resume-button';
import { Button } from '../ui/button';
import { Notice } from '../ui/notice';

function headlineOf(listener: Listener): string {
  if (listener.state === 'Disabled') return 'It disabled itself. Mend the cause, and then enable it.';
  return waitsForOperator(listener) ? 'It has stopped, and waits for an operator.' : 'It is failing, and keeps trying.';
}

function Paused({ sync }: { sync: string }): ReactNode {
  const resume = useAction(() => api.syncs.patch(sync, { paused: false }), 'The sync goes on.');
  const button = useMay('operator') && (
    <Button small icon={Play} busy={resume.isPending} onClick={() => resume.mutate()}>
      Resume the sync
    </Button>
  );
  return (
    <Notice tone="warn" actions={button}>
      Its sync “{sync}” is paused, so the changes of all that sync’s listeners wait.
    </Notice>
  );
}

/** What is wrong, or what the listener waits for. Dead letters have a tab to say so. */
export function Notices({ listener }: { listener: Listener }): ReactNode {
  const { message, flow, dataSyncConfig } = listener;
  const troubles = troublesOf(listener).filter(({ kind }) => kind !== 'dead-letters');
  return (
    <>
      {troubles.map(({ kind, message, fix }) =>
        kind === 'failure' ? (
          <Notice
            key={kind}
            tone="bad"
            title={headlineOf(listener)}
            fix={fix}
            actions={<ResumeButton listener={listener} />}
          >
            {message} {listener.code && <code className="muted small">{listener.code}</code>}
          </Notice>
        ) : (
          <Notice key={message} tone="warn" fix={fix}>
            {message}
          </Notice>
        ),
      )}
      {flow.paused ? <Paused sync={dataSyncConfig} /> : message && !hasFailed(listener) && <Notice>{message}</Notice>}
    </>
  );
}
