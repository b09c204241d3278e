import { createInterface } from 'node:readline';
import { MillraceError } from '@millrace/contracts';
import type { Io, Output } from '../shell/io';
import { render, safe, safeJson, type Text } from './text';

/** Answers go to standard output. Progress, questions and errors go to standard error. */
export class Terminal {
  /** Aborted once nobody reads standard output. */
  readonly closed: AbortSignal;

  constructor(
    private readonly io: Io,
    readonly json: boolean,
  ) {
    const closed = new AbortController();
    io.stdout.on('error', () => closed.abort());
    this.closed = closed.signal;
  }

  /** Each argument is a line of the answer. Under `--json` it prints nothing. */
  print(...lines: Text[]): void {
    if (!this.json) this.writeLines(this.io.stdout, lines);
  }

  /** Each argument is a line that is no part of the answer. */
  note(...lines: Text[]): void {
    this.writeLines(this.io.stderr, lines);
  }

  printJson(value: unknown): void {
    this.write(`${safeJson(value, this.io.stdout.isTTY ? 2 : undefined)}\n`);
  }

  /** For a stream of values. */
  printJsonLine(value: unknown): void {
    this.write(`${safeJson(value)}\n`);
  }

  /** Prints the value under `--json`, and otherwise the lines. */
  answer(value: unknown, lines: () => readonly Text[]): void {
    if (this.json) this.printJson(value);
    else this.writeLines(this.io.stdout, lines());
  }

  /** Prints a file's content: as it is into a pipe, and as safe text on a terminal. */
  write(content: string): void {
    this.io.stdout.write(this.io.stdout.isTTY ? content.split('\n').map(safe).join('\n') : content);
  }

  /** Only "y" or "yes" is a yes. Where nobody can be asked, it fails and names `--yes`. */
  async confirm(question: string): Promise<boolean> {
    if (!this.io.stdin.isTTY) {
      throw new MillraceError('BAD_USAGE', `There is no terminal on which to ask: ${question}`, {
        fix: 'Add --yes to go ahead without being asked.',
      });
    }
    this.io.stderr.write(`${safe(question)} [y/N] `);
    const answers = createInterface({ input: this.io.stdin, terminal: false });
    try {
      for await (const answer of answers) return /^y(es)?$/i.test(answer.trim());
      return false;
    } finally {
      answers.close();
    }
  }

  /** The lines as that stream should get them. */
  paint(stream: Output, lines: readonly Text[]): string {
    const colour = stream.isTTY === true && !this.io.env.NO_COLOR && this.io.env.TERM !== 'dumb';
    return lines.map((line) => `${render(line, colour)}\n`).join('');
  }

  private writeLines(stream: Output, lines: readonly Text[]): void {
    if (lines.length > 0) stream.write(this.paint(stream, lines));
  }
}
