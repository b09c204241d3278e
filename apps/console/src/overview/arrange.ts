import type { Listener, Trouble } from '@millrace/api-client';

export interface Troubled {
  readonly listener: Listener;
  readonly troubles: readonly Trouble[];
}

export interface SharedTrouble extends Trouble {
  readonly id: string;
  readonly listeners: Listener[];
}

const KINDS: readonly Trouble['kind'][] = ['failure', 'dead-letters', 'gap', 'warning'];

export const VIEWS = {
  all: { label: 'All', has: () => true },
  trouble: { label: 'In trouble', has: ({ troubles }) => troubles.length > 0 },
  running: { label: 'Running', has: ({ listener }) => listener.state === 'Running' },
  disabled: { label: 'Disabled', has: ({ listener }) => listener.state === 'Disabled' },
} satisfies Record<string, { label: string; has: (troubled: Troubled) => boolean }>;

/** One destination that is down is one trouble, however many listeners write to it. The worst come first. */
export function shareTroubles(all: readonly Troubled[]): SharedTrouble[] {
  const shared = new Map<string, SharedTrouble>();
  for (const { listener, troubles } of all) {
    for (const trouble of troubles) {
      const id = `${trouble.kind} ${trouble.message} ${trouble.fix}`;
      if (!shared.has(id)) shared.set(id, { ...trouble, id, listeners: [] });
      shared.get(id)?.listeners.push(listener);
    }
  }
  return [...shared.values()].sort(
    (a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) || b.listeners.length - a.listeners.length,
  );
}

function wordsOf({ name, flow: { source, topic, destination }, dataSyncConfig, code }: Listener): string {
  const ends = [source, destination].flatMap(({ type, connection, label }) => [type, connection, label]);
  return [name, dataSyncConfig, topic, code, ...ends].join('\n').toLowerCase();
}

/** Those that have every word of the search, the troubled first, and else in the API's order. */
export function search(all: readonly Troubled[], text: string): Troubled[] {
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);
  const rank = ({ troubles: [worst] }: Troubled): number => (worst ? KINDS.indexOf(worst.kind) : KINDS.length);
  return all
    .filter(({ listener }) => words.every((word) => wordsOf(listener).includes(word)))
    .sort((a, b) => rank(a) - rank(b));
}
