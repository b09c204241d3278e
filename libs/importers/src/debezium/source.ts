import type { WithVariables } from '@millrace/config-file';
import type { Body } from '../draft';
import type { Selection } from './selection';
import type { Settings } from './settings';

/** A source connector, as far as its destination has to know it. */
export interface Source {
  readonly settings: Settings;
  readonly selection: Selection;
  readonly topicPrefix: string;
  /** The same, for the config file. */
  readonly writtenPrefix: WithVariables | undefined;
  /** One listener can carry several tables. */
  readonly takesMany: boolean;
  listenerOf(selection: Selection): Body;
}

/** The settings that every source connector has. */
export function readCommon(settings: Settings): Pick<Source, 'settings' | 'topicPrefix' | 'writtenPrefix'> & {
  readonly autoOffsetReset: string | undefined;
} {
  const key = ['database.server.name', 'mongodb.name'].find((old) => settings.has(old)) ?? 'topic.prefix';
  settings.required(key);
  const autoOffsetReset = settings.choice('snapshot.mode', {
    initial: undefined,
    when_needed: 'Earliest',
    no_data: 'Latest',
    never: 'Latest',
  });
  if (autoOffsetReset === 'Latest')
    settings.omit('differs', 'snapshot.mode', 'After a gap, Latest goes on at the head, and shows it as lastGap.');
  return { settings, topicPrefix: settings.take(key) ?? '', writtenPrefix: settings.text(key), autoOffsetReset };
}

/** Whether truncates are sent. */
export function readSkippedOperations(settings: Settings): boolean {
  const skipped = settings.list('skipped.operations')?.map((op) => op.toLowerCase()) ?? ['t'];
  if (skipped.some((op) => op !== 't' && op !== 'none')) {
    const advice = "Give the listener a filter on @Op, which copies nothing; or a mirror's onDropped: ignore.";
    settings.omit('blocking', 'skipped.operations', advice);
  }
  return !skipped.includes('t');
}
