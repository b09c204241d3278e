import { type Listener, type MillraceClient, shellWord } from '@millrace/api-client';
import { someOf, type JsonObject } from '@millrace/contracts';
import type { Context } from '../shell/command';
import { EXIT, type ExitCode } from '../shell/exit-codes';
import { Failure, reworded } from '../shell/failure';
import { connect } from '../shell/find-api';
import { waitFor } from '../shell/waiting';
import { Live } from '../terminal/live';
import { MARKS, noticeLines } from '../terminal/notice';
import { bold, type Text } from '../terminal/text';
import { findListeners } from './find';
import { ENABLED, stateOf, noticesOf } from './health';

/** One that is refused holds up no other. */
async function patchEach(client: MillraceClient, names: readonly string[], patch: JsonObject): Promise<Listener[]> {
  const [patched, refusals]: [Listener[], Failure[]] = [[], []];
  for (const { name } of await findListeners(client, names)) {
    try {
      patched.push(await client.listeners.patch(name, patch));
    } catch (error) {
      const refusal = reworded(error, (fault) => ({ ...fault, where: name }));
      refusals.push(refusal);
      if (refusal.exitCode !== EXIT.badInput) break;
    }
  }
  if (refusals.length === 0) return patched;
  const faults = refusals.flatMap(({ faults }) => faults);
  const done = patched.length > 0 ? ` That was done for ${someOf(patched.map(({ name }) => name))}.` : '';
  const last = faults[faults.length - 1];
  throw new Failure([...faults.slice(0, -1), { ...last, fix: last.fix + done }], refusals.at(-1)?.exitCode);
}

function report({ terminal }: Context, items: readonly Listener[], isDone: (listener: Listener) => boolean): ExitCode {
  const ok = items.every(isDone);
  terminal.answer({ ok, items }, () =>
    items.flatMap((listener): Text[] => [
      [isDone(listener) ? MARKS.ok : MARKS.error, ' ', bold(listener.name), '  ', stateOf(listener)],
      ...noticesOf(listener).flatMap((trouble) => noticeLines(trouble).map((line) => ['  ', line])),
    ]),
  );
  return ok ? EXIT.ok : EXIT.failed;
}

interface Given {
  readonly listeners: string[];
  readonly wait: boolean;
  readonly timeout: number;
}

interface Switch {
  readonly patch: JsonObject;
  readonly goal: Listener['state'];
  readonly doing: string;
  readonly isUnderWay: (listener: Listener) => boolean;
}

async function turn(context: Context, given: Given, { patch, goal, doing, isUnderWay }: Switch): Promise<ExitCode> {
  const client = connect(context.io);
  let underWay = await patchEach(client, given.listeners, patch);
  if (!given.wait) return report(context, underWay, () => true);

  const live = new Live(context);
  const waiting = (): string =>
    `Still ${doing}: ${someOf(underWay.map(({ name }) => name))}. ${underWay[0].message ?? ''}`.trim();
  const settled = await waitFor(context, {
    timeoutSeconds: given.timeout,
    async look(signal) {
      const listeners = await findListeners(client, given.listeners, { signal });
      if (!listeners.some(isUnderWay)) return listeners;
      underWay = listeners.filter(isUnderWay);
      live.show([[MARKS.waiting, ' ', waiting()]]);
      return undefined;
    },
    onOutage: (cause) => live.show([cause], cause),
    goesOn: () => ({
      message: waiting(),
      fix: `That goes on. Follow it: millrace status --watch ${shellWord(underWay[0].name)}`,
    }),
  }).finally(() => live.clear());
  return report(context, settled, ({ state }) => state === goal);
}

export const enable = (context: Context, given: Given): Promise<ExitCode> =>
  turn(context, given, {
    patch: ENABLED,
    goal: 'Running',
    doing: 'starting',
    isUnderWay: ({ state }) => state === 'Starting',
  });

export const disable = (context: Context, given: Given): Promise<ExitCode> =>
  turn(context, given, {
    patch: { status: 'Disabled' },
    goal: 'Disabled',
    doing: 'stopping',
    isUnderWay: ({ stopping }) => stopping,
  });
