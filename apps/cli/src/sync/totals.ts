import type { Listener } from '@millrace/api-client';
import type { CopyProgress } from '@millrace/contracts';
import { lagMsOf } from '../listeners/health';

/** A sync's listeners, taken as one. */
export interface Totals {
  readonly phase: 'Starting' | 'Copying' | 'Streaming' | 'Retrying';
  readonly copy: CopyProgress | null;
  readonly written: number;
  readonly lagMs: number;
  /** Unlike `lagMs`, which is the latest write's, it is 0 while all is written. */
  readonly behindMs: number;
  readonly deadLetters: number;
}

const sumOf = <Item>(items: readonly Item[], value: (item: Item) => number | null): number =>
  items.reduce((sum, item) => sum + (value(item) ?? 0), 0);

export function totalsOf(listeners: readonly Listener[]): Totals {
  const copies = listeners.flatMap(({ copy }) => copy ?? []);
  const isAny = (state: Listener['state']): boolean => listeners.some((listener) => listener.state === state);
  const isCopying = copies.some(({ state }) => state === 'Running');
  const copy: CopyProgress = {
    state: isCopying || listeners.some(({ copy }) => !copy) ? 'Running' : 'Done',
    rows: sumOf(copies, ({ rows }) => rows),
    estimatedRows: sumOf(copies, ({ estimatedRows }) => estimatedRows) || null,
    tables: sumOf(copies, ({ tables }) => tables),
    tablesDone: sumOf(copies, ({ tablesDone }) => tablesDone),
  };
  return {
    phase: isAny('Failed') ? 'Retrying' : isAny('Starting') ? 'Starting' : isCopying ? 'Copying' : 'Streaming',
    copy: copies.length > 0 ? copy : null,
    written: sumOf(listeners, ({ changes }) => changes),
    lagMs: Math.max(0, ...listeners.map((listener) => lagMsOf(listener) ?? 0)),
    behindMs: Math.max(0, ...listeners.map(({ behindMs }) => behindMs)),
    deadLetters: sumOf(listeners, ({ deadLetters }) => deadLetters),
  };
}
