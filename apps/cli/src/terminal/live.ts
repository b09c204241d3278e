import { createLogUpdate } from 'log-update';
import type { Context } from '../shell/command';
import type { Output } from '../shell/io';
import type { Terminal } from './terminal';
import type { Text } from './text';

const PLAIN_INTERVAL_MS = 5_000;

/** Lines that are redrawn in place on a terminal, and are printed now and then anywhere else. */
export class Live {
  private readonly terminal: Terminal;
  private readonly redraw: ReturnType<typeof createLogUpdate> | null;
  private printed = { at: performance.now(), phase: '' };

  constructor(
    { io, terminal }: Context,
    private readonly stream: Output = io.stderr,
  ) {
    this.terminal = terminal;
    this.redraw = stream.isTTY && io.env.TERM !== 'dumb' ? createLogUpdate(stream, { showCursor: true }) : null;
  }

  get redraws(): boolean {
    return this.redraw !== null;
  }

  /** A new `phase` is never held back. */
  show(lines: readonly Text[], phase = '', plainIntervalMs = PLAIN_INTERVAL_MS): void {
    if (this.redraw) return this.redraw(this.terminal.paint(this.stream, lines).trimEnd());
    if (phase === this.printed.phase && performance.now() - this.printed.at < plainIntervalMs) return;
    this.printed = { at: performance.now(), phase };
    this.stream.write(this.terminal.paint(this.stream, lines));
  }

  /** Comes before anything else is printed. */
  clear(): void {
    this.redraw?.clear();
  }
}
