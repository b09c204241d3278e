import type { Listener } from './types/listeners';

export interface Trouble {
  readonly kind: 'failure' | 'dead-letters' | 'gap' | 'warning';
  readonly message: string;
  readonly fix?: string;
}

/** An older gap is still among the listener's details. */
const GAP_NEWS_MS = 24 * 3_600_000;

export const waitsForOperator = ({ status, active }: Listener): boolean => status === 'Enabled' && !active;

/** A listener that has disabled itself has failed, and one that a user disabled has not. */
export const hasFailed = ({ state, problem }: Listener): boolean => state === 'Failed' || problem !== null;

/** What is wrong with a listener, the worst first. */
export function troublesOf(listener: Listener): Trouble[] {
  const { problem, message, deadLetters, lastGap, warnings } = listener;
  const troubles: Trouble[] = [];
  if (hasFailed(listener))
    troubles.push({ kind: 'failure', message: problem?.message ?? message ?? 'It has failed.', fix: problem?.fix });
  if (deadLetters > 0) {
    const fix = 'Read why among the dead letters, mend the cause, and replay them.';
    troubles.push({ kind: 'dead-letters', message: 'Some changes could not be delivered, and were set aside.', fix });
  }
  if (lastGap && Date.now() - Date.parse(lastGap.at) < GAP_NEWS_MS) {
    const fix = 'Verify a mirror, to be sure that it is whole again. Any other destination lacks those changes.';
    troubles.push({ kind: 'gap', message: `Changes were lost within the last day. ${lastGap.message}`, fix });
  }
  return [...troubles, ...warnings.map((warning): Trouble => ({ kind: 'warning', message: warning }))];
}
