import { formatDuration, shellWord, troublesOf, type Listener } from '@millrace/api-client';
import type { Notice } from '../terminal/notice';
import { dim, green, red, yellow, type Text } from '../terminal/text';

/** Its troubles, with the commands that mend them. */
export function noticesOf(listener: Listener): Notice[] {
  const { name, state } = listener;
  const notices = troublesOf(listener).map(({ kind, message, fix = '' }): Notice => {
    if (kind === 'dead-letters')
      return { level: 'error', message, fix: `See why: millrace dead-letters list ${shellWord(name)}` };
    if (kind !== 'failure') return { level: 'warning', message, fix };
    return {
      level: 'error',
      message,
      fix: hasStopped(listener) ? `${fix} It stays stopped until "millrace enable".`.trim() : fix,
    };
  });
  return state === 'Starting'
    ? [{ level: 'waiting', message: listener.message ?? 'It is starting.' }, ...notices]
    : notices;
}

export const ENABLED = { status: 'Enabled', active: true };

/** It tries no more until it is enabled. */
export const hasStopped = ({ state, active }: Listener): boolean => state === 'Disabled' || !active;

export const isWell = (listener: Listener): boolean => noticesOf(listener).every(({ level }) => level === 'warning');

export function stateOf({ state, stopping, message, flow, copy }: Listener): Text {
  if (stopping) return yellow('Stopping');
  if (state === 'Disabled') return message ? red(state) : dim(state);
  if (state !== 'Running') return state === 'Failed' ? red(state) : yellow(state);
  if (flow.paused) return yellow('Paused');
  if (copy?.state !== 'Running') return green(state);
  const total = copy.estimatedRows ?? 0;
  return green(total > copy.rows ? `Copying ${Math.floor((100 * copy.rows) / total)}%` : 'Copying');
}

/** The latest write's latency says nothing of a listener that has stopped writing. */
export const lagMsOf = ({ state, flow, lagMs, behindMs }: Listener): number | null =>
  behindMs || (state === 'Running' && !flow.paused ? lagMs : null);

export function lagOf(listener: Listener): string {
  const ms = lagMsOf(listener);
  return ms === null ? '-' : formatDuration(ms);
}
