import { counted, type DeadLetter, formatCount, type Listener } from '@millrace/api-client';
import { MailCheck, RotateCw, Trash2 } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { api } from '../api/client';
import { announce, useAction, usePages } from '../api/queries';
import { useMay } from '../api/session';
import { JobItem } from '../jobs/job-item';
import { useJobs } from '../jobs/jobs-tab';
import { Button } from '../ui/button';
import { ConfirmDialog } from '../ui/dialog';
import { Loaded } from '../ui/loaded';
import { More } from '../ui/more';
import { Card, EmptyState } from '../ui/page';
import { DeadLetterItem } from './dead-letter-item';

const PAGE_SIZE = 25;

interface ActionProps {
  readonly listener: Listener;
  /** None: all. */
  readonly chosen: readonly string[];
  readonly onReplay: (jobId: string) => void;
}

function LetterActions({ listener: { name, deadLetters }, chosen, onReplay }: ActionProps): ReactNode {
  // Fixed when the question is put, so that a choice which empties meanwhile does not come to mean all.
  const [doomed, setDoomed] = useState<{ ids?: readonly string[] }>();
  const ids = chosen.length > 0 ? chosen : undefined;
  const which = ids ? `${formatCount(ids.length)} chosen` : 'all';
  const replay = useAction(async () => onReplay((await api.replayDeadLetters(name, ids)).id), 'The replay has begun.');
  const discard = async (): Promise<void> => {
    const { discarded } = await api.discardDeadLetters(name, doomed?.ids);
    await announce(`${counted(discarded, 'dead letter')} discarded.`);
  };
  return (
    <>
      <Button small icon={Trash2} onClick={() => setDoomed({ ids })}>
        Discard {which}
      </Button>
      <Button small variant="primary" icon={RotateCw} busy={replay.isPending} onClick={() => replay.mutate()}>
        Replay {which}
      </Button>
      {doomed && (
        <ConfirmDialog
          title={`Discard ${counted(doomed.ids?.length ?? deadLetters, 'dead letter')}?`}
          action="Discard"
          danger
          onConfirm={discard}
          onClose={() => setDoomed(undefined)}
        >
          <p>Those changes will never be delivered, and the destination keeps what it has. This cannot be undone.</p>
        </ConfirmDialog>
      )}
    </>
  );
}

export function DeadLettersTab({ listener }: { listener: Listener }): ReactNode {
  const { name, deadLetters } = listener;
  const isOperator = useMay('operator');
  const [ticked, setTicked] = useState<readonly string[]>([]);
  const [replayId, setReplayId] = useState<string>();
  const query = usePages(['dead letters', name], (page, options) => api.deadLetters(name, page, options), PAGE_SIZE);
  const replay = useJobs(name).data?.find(
    ({ id, kind, state }) => id === replayId || (kind === 'replay' && state === 'Running'),
  );

  // Letters can be large, so they are read again only when they may have changed. A read under way may be too old.
  const { refetch } = query;
  useEffect(() => void refetch(), [refetch, deadLetters, replay?.state]);

  const list = (letters: readonly DeadLetter[]): ReactNode => {
    if (letters.length === 0) {
      return (
        <Card>
          <EmptyState icon={MailCheck} title="No dead letters">
            A change that the destination rejects is set aside here with the reason, while the rest flow on.
          </EmptyState>
        </Card>
      );
    }
    const chosen = letters.map(({ id }) => id).filter((id) => ticked.includes(id));
    return (
      <Card
        title={counted(Math.max(deadLetters, letters.length), 'dead letter')}
        lead="Oldest first. Mend the cause, and then replay. A replay never overwrites a newer row."
        actions={isOperator && <LetterActions listener={listener} chosen={chosen} onReplay={setReplayId} />}
        flush
      >
        <ul className="lines">
          {letters.map((letter, index) => (
            <DeadLetterItem
              key={letter.id}
              letter={letter}
              startsOpen={index === 0}
              isChosen={chosen.includes(letter.id)}
              onChoose={(isChosen) =>
                setTicked(isChosen ? [...chosen, letter.id] : chosen.filter((id) => id !== letter.id))
              }
            />
          ))}
        </ul>
        <More query={query} />
      </Card>
    );
  };
  return (
    <>
      {replay && (
        <Card flush>
          <ul>
            <JobItem key={replay.id} job={replay} listener={listener} startsOpen />
          </ul>
        </Card>
      )}
      <Loaded query={query}>{list}</Loaded>
    </>
  );
}
