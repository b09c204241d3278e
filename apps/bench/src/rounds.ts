import { percentile } from './percentile';

/** Runs one round after another. */
export async function inRounds<T>(count: number, round: (number: number) => Promise<T>): Promise<T[]> {
  const results: T[] = [];
  while (results.length < count) results.push(await round(results.length + 1));
  return results;
}

/** The median of each figure by itself. */
export function medians<T extends Partial<Record<keyof T, number>>>(rounds: readonly T[]): T {
  const valuesOf = (figure: keyof T): number[] => rounds.map((round) => round[figure] ?? NaN);
  const figures = Object.keys(rounds[0]) as (keyof T)[];
  return Object.fromEntries(figures.map((figure) => [figure, percentile(valuesOf(figure), 0.5)])) as T;
}

export const medianOf = async <T extends Partial<Record<keyof T, number>>>(
  count: number,
  round: (number: number) => Promise<T>,
): Promise<T> => medians(await inRounds(count, round));
