import type { Listener } from '@millrace/api-client';
import { type ReactNode, useState } from 'react';
import { api } from '../api/client';
import { announce } from '../api/queries';
import { Choices } from '../ui/choices';
import { ConfirmDialog } from '../ui/dialog';
import { TextField } from '../ui/field';

const STARTS = {
  Earliest: 'It copies its tables again, and then streams.',
  Latest: 'It streams from now on. Changes that it has not delivered yet are lost.',
  None: 'It then stops, since its autoOffsetReset is None.',
};
const DEFAULT_START =
  'A mirror or a Kafka topic is then copied again. Any other destination goes on from now, and loses the changes that still wait.';

export function ResetDialog({ listener, onClose }: { listener: Listener; onClose: () => void }): ReactNode {
  const { name, autoOffsetReset, flow } = listener;
  const [way, setWay] = useState<'start' | 'time'>('start');
  const [to, setTo] = useState('');
  const start = `It forgets its position. ${autoOffsetReset ? STARTS[autoOffsetReset] : DEFAULT_START}`;
  const ways = [
    { value: 'start', label: 'Start again', hint: start },
    {
      value: 'time',
      label: 'Replay from a time',
      hint: 'It delivers again each change since then, and copies nothing.',
    },
  ] as const;
  const reset = (): Promise<void> =>
    api.reset(name, way === 'time' ? { to } : {}).then(() => announce('The listener is reset.'));
  return (
    <ConfirmDialog
      title={`Reset ${name}?`}
      action="Reset"
      danger
      typeToConfirm={name}
      onConfirm={reset}
      onClose={onClose}
    >
      {flow.topic === null ? (
        <p>{start}</p>
      ) : (
        <Choices label="How" look="list" options={ways} value={way} onChange={setWay} />
      )}
      {way === 'time' && (
        <TextField
          label="From"
          hint="Such as “2 hours ago” or “2027-01-04 09:30 +01:00”. Without a zone, it is UTC."
          required
          value={to}
          onChange={setTo}
        />
      )}
    </ConfirmDialog>
  );
}
