import type { Context } from '../shell/command';
import { Live } from '../terminal/live';
import type { Text } from '../terminal/text';

/** Tells what a sync does: in words, or under `--json` as one event to a line. */
export class Reporter {
  readonly live: Live;

  constructor(private readonly context: Context) {
    this.live = new Live(context, context.io.stdout);
  }

  tell(event: string, facts: object, ...lines: Text[]): void {
    const { terminal } = this.context;
    this.live.clear();
    if (terminal.json) terminal.printJsonLine({ event, ...facts });
    else terminal.print(...lines);
  }

  /** Shown on a terminal alone, until there is something to tell. */
  busy(text: string): void {
    if (this.live.redraws && !this.context.terminal.json) this.live.show([text]);
  }
}
