import { counted, formatCount, type Job, totalOf } from '@millrace/api-client';
import type { Tone } from '../ui/badge';

const listed = (counts: Record<string, number>): string =>
  Object.entries(counts)
    .flatMap(([word, count]) => (count > 0 ? `${formatCount(count)} ${word}` : []))
    .join(', ');

export interface Outcome {
  readonly tone: Tone;
  readonly label: string;
  readonly summary: string;
}

function verifyOutcome(result: NonNullable<Job<'verify'>['result']>): Outcome {
  const { equal, repair, rows, failed, missing, extra, different, unsettled } = result;
  const checked = `${counted(rows, 'row')} compared`;
  const found = listed({ missing, extra, different, unsettled, mended: repair?.mended ?? 0 });
  const summary = found ? `${checked}: ${found}` : checked;
  if (equal) return { tone: 'good', label: repair?.mended ? 'Repaired' : 'Equal', summary };
  if (totalOf(repair?.remaining ?? result) > 0) return { tone: 'bad', label: 'Rows differ', summary };
  return { tone: 'warn', label: failed.length > 0 ? 'Incomplete' : 'Nothing compared', summary };
}

/** A job that has succeeded may still have bad news. */
export function outcomeOf(job: Job): Outcome {
  if (job.state === 'Running') return { tone: 'info', label: 'Running', summary: '' };
  if (job.code === 'JOB_CANCELLED') return { tone: 'neutral', label: 'Cancelled', summary: '' };
  if (job.state === 'Failed' || !job.result) return { tone: 'bad', label: 'Failed', summary: job.message ?? '' };
  if (job.kind === 'verify') return verifyOutcome(job.result);
  const done: Omit<Outcome, 'summary'> =
    job.result.heldBack.length > 0 ? { tone: 'warn', label: 'Held back' } : { tone: 'good', label: 'Done' };
  if (job.kind === 'backfill') return { ...done, summary: `${counted(job.result.rows ?? 0, 'row')} copied` };
  const { replayed, filteredOut, failedAgain } = job.result;
  const summary = listed({ replayed, 'filtered out': filteredOut, 'failed again': failedAgain });
  return failedAgain > 0 ? { tone: 'warn', label: 'Failed again', summary } : { ...done, summary };
}
