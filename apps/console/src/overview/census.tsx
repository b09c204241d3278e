import { formatCount, type Listener } from '@millrace/api-client';
import type { ReactNode } from 'react';
import { conditionOf } from '../flow/state-badge';
import type { Tone } from '../ui/badge';

const GROUPS: readonly [Tone, string][] = [
  ['good', 'running'],
  ['info', 'starting or copying'],
  ['warn', 'paused'],
  ['bad', 'failed'],
  ['neutral', 'disabled'],
];

export function Census({ listeners }: { listeners: readonly Listener[] }): ReactNode {
  const tones = listeners.map((listener) => conditionOf(listener).tone);
  const groups = GROUPS.map(([tone, word]) => ({ tone, word, count: tones.filter((each) => each === tone).length }));
  const present = groups.filter(({ count }) => count > 0);
  return (
    <section className="card figure">
      <h2>Listeners</h2>
      <p className="figure-value">{formatCount(listeners.length)}</p>
      <div className="census-bar">
        {present.map(({ tone, count }) => (
          <span key={tone} data-tone={tone} style={{ flexGrow: count }} />
        ))}
      </div>
      <ul className="census-key row muted small">
        {present.map(({ tone, word, count }) => (
          <li key={tone} data-tone={tone}>
            {formatCount(count)} {word}
          </li>
        ))}
      </ul>
    </section>
  );
}
