import { counted, followTail, type TailChange, type TailPage } from '@millrace/api-client';
import type { Context } from '../shell/command';
import { failureOf } from '../shell/failure';
import { connect } from '../shell/find-api';
import { isUnreachable, pause, untilStopped } from '../shell/waiting';
import { changeLines, keyOf, opOf } from '../terminal/rows';
import { bold, dim, joined, yellow, type Text } from '../terminal/text';
import { findListener } from './find';

const RETRY_MS = 1_000;
const NO_OLD_VALUES = 'The source sent no old values. PostgreSQL does after ALTER TABLE ... REPLICA IDENTITY FULL.';

function linesOf(change: TailChange): Text[] {
  const { committedAt, op, table, key, before, after, passed } = change;
  const row = after ?? before;
  const head = [dim(committedAt), opOf(op), bold(table)];
  if (row && key.length > 0) head.push(keyOf(row, [...key]));
  if (!passed) head.push(dim('(filtered out)'));
  return [joined(head, '  '), ...changeLines(change)];
}

export async function tail(context: Context, given: { listener: string; all?: true; limit?: number }): Promise<void> {
  const { io, terminal } = context;
  const client = connect(io);
  const { name } = await findListener(client, given.listener);
  const signal = untilStopped(context);
  let [left, hasHinted] = [given.limit ?? Infinity, terminal.json];
  let [cursor, said]: (string | undefined)[] = [];
  const say = (message: string | undefined): void => {
    if (message && message !== said) terminal.note(dim(message));
    said = message;
  };
  const print = ({ items, skipped, message }: TailPage): void => {
    say(message ?? undefined);
    if (skipped > 0) terminal.note(yellow(`${counted(skipped, 'change')} came too fast to be shown.`));
    for (const change of items.slice(0, left)) {
      if (terminal.json) terminal.printJsonLine(change);
      else terminal.print(...linesOf(change));
      if (!hasHinted && change.op === 'update' && !change.before) {
        hasHinted = true;
        terminal.note(dim(NO_OLD_VALUES));
      }
      left--;
    }
  };

  if (io.stderr.isTTY) say(`Following ${name}. Ctrl-C ends this, and not the listener.`);
  for (; !signal.aborted; await pause(RETRY_MS, signal)) {
    try {
      for await (const page of followTail(client, name, { cursor, all: given.all }, signal)) {
        print(page);
        if (left === 0) return;
        cursor = page.next;
      }
    } catch (error) {
      if (!isUnreachable(error)) throw error;
      say(`${failureOf(error).message} Trying again.`);
    }
  }
}
