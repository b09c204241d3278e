import { counted, type Listener, type TailChange } from '@millrace/api-client';
import { Pause, Play, Radio } from 'lucide-react';
import { memo, type ReactNode, useCallback, useEffect, useRef, useState } from 'react';
import { ChangeRow } from '../rows/change-row';
import { Badge } from '../ui/badge';
import { Button } from '../ui/button';
import { Checkbox } from '../ui/field';
import { ErrorNotice, Notice } from '../ui/notice';
import { Card, EmptyState } from '../ui/page';
import { type Tail, TAIL_LENGTH, useTail } from './use-tail';

const Row = memo(function Row({ change, onOpen }: { change: TailChange; onOpen: () => void }): ReactNode {
  return <ChangeRow change={change} onOpen={onOpen} mark={!change.passed && <Badge>filtered out</Badge>} />;
});

export function TailTab({ listener }: { listener: Listener }): ReactNode {
  const [all, setAll] = useState(false);
  const live = useTail(listener.name, all);
  const [held, hold] = useState<Tail>();
  const latest = useRef(live);
  useEffect(() => void (latest.current = live));
  // Opening a change pauses too, or it would be pushed out of sight.
  const pause = useCallback(() => hold((earlier) => earlier ?? latest.current), []);
  const { changes, skipped } = held ?? live;

  const since = held && live.received + live.skipped - held.received - held.skipped;
  const lead = held
    ? `Paused. ${counted(since ?? 0, 'change')} since.`
    : `The latest ${TAIL_LENGTH} changes as the listener reads them, newest first.`;
  const actions = (
    <>
      <Checkbox
        label="Also those filtered out"
        checked={all}
        onChange={(checked) => {
          setAll(checked);
          hold(undefined);
        }}
      />
      <Button small icon={held ? Play : Pause} onClick={() => hold(held ? undefined : live)}>
        {held ? 'Go on' : 'Pause'}
      </Button>
    </>
  );
  return (
    <>
      <ErrorNotice error={live.error} />
      {live.message && <Notice>{live.message}</Notice>}
      <div className="tail">
        <Card title="Live tail" lead={lead} actions={actions} flush>
          {changes.length === 0 ? (
            <EmptyState icon={Radio} title="Waiting for a change">
              Write to {listener.flow.source.label}, and the row will show here.
            </EmptyState>
          ) : (
            <ul className="lines" aria-label="Changes">
              {changes.map(({ number, change }) => (
                <Row key={number} change={change} onOpen={pause} />
              ))}
            </ul>
          )}
          {skipped > 0 && (
            <p className="lines-end">
              {counted(skipped, 'change')} came too fast to be shown. That is no loss to the sync.
            </p>
          )}
        </Card>
      </div>
    </>
  );
}
