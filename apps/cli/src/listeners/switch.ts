import type { Listener, MillraceClient } from '@millrace/api-client';
import type { JsonObject } from '@millrace/contracts';
import type { Context } from '../shell/command';
import { EXIT, type ExitCode } from '../shell/exit-codes';
import { Failure, failureOf } from '../shell/failure';
import { connect } from '../shell/find-api';
import { waitFor } from '../shell/waiting';
import { Live } from '../terminal/live';
import { bold, shellWord, someOf, type Text } from '../terminal/text';
import { findListeners } from './find';
import { MARKS, stateOf, noticeLines, noticesOf } from './health';

/** One that is refused holds up no other. */
async function patchEach(client: MillraceClient, names: readonly string[], patch: JsonObject): Promise<Listener[]> {
  const [patched, refusals]: [Listener[], Failure[]] = [[], []];
  for (const { name } of await findListeners(client, names)) {
    try {
      patched.push(await client.listeners.patch(name, patch));
    } catch (error) {
      const { faults, exitCode } = failureOf(error);
      refusals.push(
        new Failure(
          faults.map((fault) => ({ ...fault, where: name })),
          exitCode,
        ),
      );
      if (exitCode !== EXIT.badInput) break;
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

export async function disable(context: Context, { listeners }: { listeners: string[] }): Promise<ExitCode> {
  const disabled = await patchEach(connect(context.io), listeners, { status: 'Disabled' });
  return report(context, disabled, ({ state }) => state === 'Disabled');
}

export async function enable(
  context: Context,
  { listeners: names, wait, timeout }: { listeners: string[]; wait: boolean; timeout: number },
): Promise<ExitCode> {
  const client = connect(context.io);
  let starting = await patchEach(client, names, { status: 'Enabled', active: true });
  if (!wait) return report(context, starting, () => true);

  const live = new Live(context);
  const waiting = (): string => `${someOf(starting.map(({ name }) => name))}: ${starting[0].message ?? 'starting.'}`;
  const settled = await waitFor(context, {
    timeoutSeconds: timeout,
    async look(signal) {
      const listeners = await findListeners(client, names, { signal });
      starting = listeners.filter(({ state }) => state === 'Starting');
      if (starting.length === 0) return listeners;
      live.show([[MARKS.waiting, ' ', waiting()]]);
      return undefined;
    },
    onOutage: (cause) => live.show([cause], cause),
    goesOn: () => ({
      message: `Enabled, and still starting: ${waiting()}`,
      fix: `Follow it: millrace status --watch ${shellWord(starting[0].name)}`,
    }),
  }).finally(() => live.clear());
  return report(context, settled, ({ state }) => state === 'Running');
}
