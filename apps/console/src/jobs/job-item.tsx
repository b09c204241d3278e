import { capitalized, counted, formatCount, formatDuration, type Job, type Listener } from '@millrace/api-client';
import type { ReactNode } from 'react';
import { api } from '../api/client';
import { useAction } from '../api/queries';
import { useMay } from '../api/session';
import { shareOf } from '../flow/state-badge';
import { seen } from '../flow/watch';
import { Badge } from '../ui/badge';
import { Button } from '../ui/button';
import { Disclosure } from '../ui/disclosure';
import { Notice } from '../ui/notice';
import { Progress } from '../ui/progress';
import { formatTime, Time } from '../ui/time';
import { CopyBar } from './copy-bar';
import { outcomeOf } from './outcome';
import { VerifyReport } from './verify-report';
import './jobs.css';

interface Props {
  readonly job: Job;
  readonly listener: Listener;
}

function Bar({ share, children }: { share: number | null; children: string }): ReactNode {
  return (
    <div className="stack tight">
      <Progress label="Progress" share={share} />
      <p className="muted">{children}</p>
    </div>
  );
}

function Advance({ job, listener }: Props): ReactNode {
  if (!job.progress) return <Bar share={null}>Starting…</Bar>;
  if (job.kind === 'backfill') return <CopyBar copy={job.progress} rate={seen.of(listener).at(-1)?.rate} />;
  if (job.kind === 'replay') {
    const { letters, replayed, filteredOut, failedAgain } = job.progress;
    const done = replayed + filteredOut + failedAgain;
    return (
      <Bar share={done ? done / letters : null}>{`${formatCount(done)} of ${counted(letters, 'dead letter')}`}</Bar>
    );
  }
  const { step, tables, tablesDone = 0, rows = 0, estimatedRows = null } = job.progress;
  const words = `${capitalized(step)}: ${counted(rows, 'row')}, ${formatCount(tablesDone)} of ${counted(tables, 'table')} done`;
  return <Bar share={shareOf({ rows, estimatedRows }) ?? (tablesDone ? tablesDone / tables : null)}>{words}</Bar>;
}

function scopeOf({ request: { tables, keys, letters } }: Job): string {
  if (typeof letters === 'number') return counted(letters, 'dead letter');
  const named = Array.isArray(tables) ? (tables as string[]).join(', ') : 'Every table';
  return typeof keys === 'number' ? `${counted(keys, 'key')} of ${named}` : named;
}

function Details({ job, listener }: Props): ReactNode {
  const { id, state, problem, message, createdAt, endedAt } = job;
  const cancel = useAction(
    () => api.cancelJob(id),
    'The job is cancelled. A copy that has begun still runs to its end.',
  );
  const mayCancel = useMay('operator') && state === 'Running';
  const heldBack = job.kind === 'verify' ? [] : (job.result?.heldBack ?? []);
  return (
    <>
      {state === 'Running' && <Advance job={job} listener={listener} />}
      {state === 'Running' && message && <Notice>{message}</Notice>}
      {state === 'Failed' && (
        <Notice tone={outcomeOf(job).tone} fix={problem?.fix}>
          {problem?.message ?? message}
        </Notice>
      )}
      {job.kind === 'verify' && job.result && <VerifyReport listener={listener} result={job.result} />}
      {heldBack.map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
      <div className="row apart">
        <p className="muted">
          {scopeOf(job)}. Begun {formatTime(createdAt)}
          {endedAt && `, and took ${formatDuration(Date.parse(endedAt) - Date.parse(createdAt))}`}.
        </p>
        {mayCancel && (
          <Button small busy={cancel.isPending} onClick={() => cancel.mutate()}>
            Cancel the job
          </Button>
        )}
      </div>
    </>
  );
}

export function JobItem({ job, listener, startsOpen }: Props & { startsOpen: boolean }): ReactNode {
  const { tone, label, summary } = outcomeOf(job);
  const line = (
    <>
      <strong className="job-kind">{job.request.repair ? 'Repair' : capitalized(job.kind)}</strong>
      <span className="job-outcome">
        <Badge tone={tone} dot>
          {label}
        </Badge>
      </span>
      <span className="pair-line clipped">{summary}</span>
      <span className="last">
        <bdi>{job.by}</bdi>, <Time at={job.createdAt} />
      </span>
    </>
  );
  return (
    <li>
      <Disclosure summary={line} startsOpen={startsOpen}>
        {() => <Details job={job} listener={listener} />}
      </Disclosure>
    </li>
  );
}
