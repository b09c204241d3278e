import { counted, formatCount, formatDuration, type Job, type ReplayTally, shellWord } from '@millrace/api-client';
import { EXIT, type ExitCode } from '../shell/exit-codes';
import { MARKS, noticeLines } from '../terminal/notice';
import type { Text } from '../terminal/text';
import { verdictOf } from './verdict';

export interface Outcome {
  readonly lines: Text[];
  readonly exitCode: ExitCode;
}

const heldBackLines = (heldBack: readonly string[]): Text[] =>
  heldBack.flatMap((message) => noticeLines({ level: 'warning', message }));

function replayed(listener: string, { letters, replayed, filteredOut, failedAgain, heldBack }: ReplayTally): Outcome {
  const isWhole = replayed + filteredOut === letters;
  const lines: Text[] = [
    [isWhole ? MARKS.ok : MARKS.error, ` Replayed ${formatCount(replayed)} of ${counted(letters, 'dead letter')}.`],
  ];
  if (filteredOut > 0) lines.push(`  The filter now leaves out ${formatCount(filteredOut)}.`);
  if (failedAgain > 0)
    lines.push(
      `  ${formatCount(failedAgain)} failed again. See why: millrace dead-letters list ${shellWord(listener)}`,
    );
  return { lines: [...lines, ...heldBackLines(heldBack)], exitCode: isWhole ? EXIT.ok : EXIT.no };
}

export function outcomeOf(job: Job): Outcome {
  if (job.state === 'Failed' || !job.result) {
    const message = `The ${job.kind} failed: ${job.problem?.message ?? job.message}`;
    return { lines: noticeLines({ level: 'error', message, fix: job.problem?.fix }), exitCode: EXIT.failed };
  }
  if (job.kind === 'verify') return verdictOf(job.listener, job.result);
  if (job.kind === 'replay') return replayed(job.listener, job.result);
  const { rows, heldBack } = job.result;
  const took = formatDuration(Date.parse(job.endedAt ?? job.createdAt) - Date.parse(job.createdAt));
  return {
    lines: [[MARKS.ok, ` Copied ${counted(rows ?? 0, 'row')} in ${took}.`], ...heldBackLines(heldBack)],
    exitCode: heldBack.length > 0 ? EXIT.no : EXIT.ok,
  };
}
