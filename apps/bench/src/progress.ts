import { MillraceError, describeProblem, messageOf } from '@millrace/contracts';
import type { OnOutput } from './contenders/contender';
import type { RaceOptions } from './options';

export const progress = (text: string): void =>
  void process.stderr.write(`${process.uptime().toFixed(0).padStart(5)} s  ${text}\n`);

/** The run goes on, and ends with a status that tells of it. */
export function reportFailure(what: string, error: unknown, lastOutput = ''): void {
  const reason = error instanceof MillraceError ? describeProblem(error) : messageOf(error);
  progress(`${what} failed: ${reason}${lastOutput && `\nIts last output:\n${lastOutput}`}`);
  process.exitCode = 1;
}

export const outputOf =
  ({ verbose }: RaceOptions): OnOutput =>
  (text) =>
    void (verbose && process.stderr.write(text));
