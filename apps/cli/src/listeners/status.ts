import type { Listener } from '@millrace/api-client';
import type { Context } from '../shell/command';
import { EXIT, type ExitCode } from '../shell/exit-codes';
import { failureOf } from '../shell/failure';
import { connect } from '../shell/find-api';
import { isUnreachable, pause, untilStopped } from '../shell/waiting';
import { Live } from '../terminal/live';
import { noticeLines } from '../terminal/notice';
import { widthOf } from '../terminal/table';
import { dim, type Text } from '../terminal/text';
import { detailOf } from './detail';
import { findListeners } from './find';
import { isWell } from './health';
import { overviewOf, summaryOf } from './overview';

const WATCH_INTERVAL_MS = 1_000;
const NONE = 'There are no listeners yet. Make one with "millrace apply -f FILE", or in the console.';

type Read = (signal?: AbortSignal) => Promise<Listener[]>;

const answerOf = (items: readonly Listener[]): object => ({ ok: items.every(isWell), items });

function bodyOf(listeners: readonly Listener[], inDetail: boolean, mostRows?: number): Text[] {
  return inDetail ? listeners.flatMap((each) => ['', ...detailOf(each)]).slice(1) : overviewOf(listeners, mostRows);
}

/** The top of a screen matters most, and a terminal would keep the bottom. */
function fit(lines: Text[], { columns = 80, rows = 24 }: Context['io']['stdout']): Text[] {
  let used = 0;
  const over = lines.findIndex((line) => (used += Math.ceil(widthOf(line) / columns) || 1) > rows - 3);
  return over < 0 ? lines : [...lines.slice(0, over), dim('… "millrace status" shows the rest.')];
}

async function watch(context: Context, read: Read, inDetail: boolean): Promise<void> {
  const { io, terminal } = context;
  const signal = untilStopped(context);
  const live = new Live(context, io.stdout);
  const show = (json: object, [first, ...rest]: Text[], phase: string): void => {
    if (terminal.json) return terminal.printJsonLine(json);
    const lines = [[dim(new Date().toTimeString().slice(0, 8)), '  ', first], ...rest];
    live.show(live.redraws ? fit(lines, io.stdout) : [...lines, ''], phase);
  };
  for (let hasAnswered = false; !signal.aborted; await pause(WATCH_INTERVAL_MS, signal)) {
    try {
      const listeners = await read(signal);
      hasAnswered = true;
      const body = (): Text[] => bodyOf(listeners, inDetail, live.redraws ? io.stdout.rows : undefined);
      const phase = JSON.stringify(listeners.map(({ name, state, code }) => [name, state, code]));
      show(answerOf(listeners), listeners.length > 0 ? [summaryOf(listeners), '', ...body()] : [NONE], phase);
    } catch (error) {
      if (signal.aborted) return;
      if (!hasAnswered || !isUnreachable(error)) throw error;
      const [fault] = failureOf(error).faults;
      show({ error: fault }, noticeLines({ ...fault, level: 'error' }), 'unreachable');
    }
  }
}

export async function status(context: Context, given: { listeners: string[]; watch?: true }): Promise<ExitCode | void> {
  const client = connect(context.io);
  const inDetail = given.listeners.length > 0;
  const read: Read = (signal) =>
    inDetail ? findListeners(client, given.listeners, { signal }) : client.listeners.all({ signal });
  if (given.watch) return watch(context, read, inDetail);

  const listeners = await read();
  context.terminal.answer(answerOf(listeners), () =>
    listeners.length > 0 ? [...bodyOf(listeners, inDetail), ...(inDetail ? [] : ['', summaryOf(listeners)])] : [NONE],
  );
  return listeners.every(isWell) ? EXIT.ok : EXIT.no;
}
