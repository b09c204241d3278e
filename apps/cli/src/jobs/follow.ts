import { capitalized, type Job, type MillraceClient } from '@millrace/api-client';
import type { Context } from '../shell/command';
import { EXIT, type ExitCode } from '../shell/exit-codes';
import { waitFor } from '../shell/waiting';
import { Live } from '../terminal/live';
import { progressLine, Rate, type Work } from '../terminal/progress';
import { yellow } from '../terminal/text';
import { outcomeOf } from './outcome';

export interface Following {
  readonly wait?: boolean;
  readonly timeout: number;
}

function workOf({ kind, progress }: Job): Work | null {
  if (!progress) return null;
  if (kind === 'replay') {
    const done = progress.replayed + progress.filteredOut + progress.failedAgain;
    return { label: 'Replaying', noun: 'letter', done, total: progress.letters };
  }
  const label = kind === 'verify' ? capitalized(progress.step) : 'Copying';
  return { ...progress, label, noun: 'row', done: progress.rows ?? 0, total: progress.estimatedRows };
}

function untilEnded(context: Context, client: MillraceClient, { id, kind }: Job, timeout: number): Promise<Job> {
  const [live, rate] = [new Live(context), new Rate()];
  return waitFor(context, {
    timeoutSeconds: timeout,
    async look(signal) {
      const job = await client.job(id, { signal });
      if (job.state !== 'Running') return job;
      const work = workOf(job);
      const line = work ? progressLine(work, rate.of(work.done), live.redraws) : `Starting the ${kind}`;
      live.show([line, ...(job.message ? [yellow(job.message)] : [])], job.message ?? '');
      return undefined;
    },
    onOutage: (cause) => live.show([yellow(cause)], cause),
    goesOn: () => ({
      message: `The ${kind} goes on, as job ${id}.`,
      fix: `Follow it with "millrace job ${id}", or end it with "millrace job ${id} --cancel".`,
    }),
  }).finally(() => live.clear());
}

/** Shows a job's progress, and then its outcome. */
export async function follow(context: Context, client: MillraceClient, job: Job, how: Following): Promise<ExitCode> {
  if (how.wait === false) {
    context.terminal.answer(job, () => [`The ${job.kind} has begun. Follow it: millrace job ${job.id}`]);
    return EXIT.ok;
  }
  const ended = job.state === 'Running' ? await untilEnded(context, client, job, how.timeout) : job;
  const { lines, exitCode } = outcomeOf(ended);
  context.terminal.answer(ended, () => lines);
  return exitCode;
}
