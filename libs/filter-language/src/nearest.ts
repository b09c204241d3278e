import { distance } from 'fastest-levenshtein';
import { shorten } from './faults';

/** The known name that a mistyped one most likely means. */
export function nearest(typed: string, known: readonly string[]): string | undefined {
  const wanted = shorten(typed).toLowerCase();
  return known
    .map((name) => ({ name, edits: distance(wanted, name.toLowerCase()) }))
    .filter(({ name, edits }) => edits <= Math.max(2, name.length / 2))
    .sort((a, b) => a.edits - b.edits)[0]?.name;
}
