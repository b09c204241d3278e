import { formatFromNow } from '@millrace/api-client';
import { type ReactNode, useSyncExternalStore } from 'react';
import { createStore } from './store';

const TICK_MS = 5000;
const ticks = createStore(0);
setInterval(() => ticks.set(ticks.get() + 1), TICK_MS);

const full = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeStyle: 'long' });
const clock = new Intl.DateTimeFormat('en-GB', { timeStyle: 'medium' });

export const formatTime = (at: string): string => full.format(new Date(at));

/** How long ago, or with `exact` the time of day, in the browser's zone. */
export function Time({ at, exact }: { at: string; exact?: boolean }): ReactNode {
  useSyncExternalStore(ticks.subscribe, ticks.get);
  const time = Date.parse(at);
  return (
    <time dateTime={at} title={formatTime(at)}>
      {exact ? clock.format(time) : formatFromNow(time - Date.now())}
    </time>
  );
}
