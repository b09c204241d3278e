import { FIGURES, type Figures } from './figures';
import type { Result } from './heats';
import { atLeast, atMost } from './verdict';

/** What is judged, its value, and the target with the verdict. */
type Judgement = readonly [string, string, string];

const times = (ratio: number): string => `${ratio.toFixed(2)}x`;

function againstTargets(ours: Result, results: readonly Result[], who: string): Judgement[] {
  const targets = ours.heat.targets.filter(({ contender }) => contender === ours.entrant.name);
  return targets.flatMap(({ figure = 'changesPerSecond', limit, peer, peerHeat }): Judgement[] => {
    const [value, { title, format }] = [ours.figures[figure] ?? NaN, FIGURES[figure]];
    const judged = figure === 'changesPerSecond' ? atLeast : atMost;
    if (!peer) return [[`${who}: ${title}`, format(value), judged(value, limit)]];
    const theirs = results.find(
      ({ entrant, heat, size }) =>
        entrant.name === peer && heat.name === (peerHeat ?? ours.heat.name) && size === ours.size,
    );
    if (!theirs) return [];
    const ratio = value / (theirs.figures[figure] ?? NaN);
    return [
      [`${who}: ${title}, to ${peer}${peerHeat ? ` in ${peerHeat}` : ''}`, times(ratio), judged(ratio, limit, 'x')],
    ];
  });
}

/** Time and memory may grow from the size before by as much as the input did. A steady rate says nothing of that. */
function growth(ours: Result, results: readonly Result[], who: string): Judgement[] {
  const { entrant, heat, size, figures } = ours;
  const smaller = results.findLast((other) => other.entrant === entrant && other.heat === heat && other.size < size);
  if (!smaller || 'p50Ms' in figures || !heat.targets.some(({ contender }) => contender === entrant.name)) return [];
  const grown = (of: (figures: Figures) => number): number => of(figures) / of(smaller.figures);
  const input = grown(({ changes }) => changes);
  return Object.entries({
    time: grown(({ changes, changesPerSecond }) => changes / changesPerSecond),
    memory: grown(({ residentBytes }) => residentBytes),
  }).map(([what, ratio]) => [`${who}: ${what}, to size ${smaller.size}`, times(ratio), atMost(ratio, input, 'x')]);
}

/** Each of a result's targets for which the other side ran too. */
export function judge(ours: Result, results: readonly Result[]): Judgement[] {
  const who = results.every(({ size }) => size === 1) ? ours.entrant.name : `${ours.entrant.name}, size ${ours.size}`;
  return [...againstTargets(ours, results, who), ...growth(ours, results, who)];
}
