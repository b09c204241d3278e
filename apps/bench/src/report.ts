import { shown } from './figures';
import type { Heat, Result } from './heats';
import { judge } from './judge';
import { table } from './table';

function reportHeat(heat: Heat, results: readonly Result[]): string {
  const own = results.filter((result) => result.heat === heat).toSorted((a, b) => a.size - b.size);
  const lines = [
    `${heat.name}: ${heat.description}`,
    table([
      ['', ...shown(own[0].figures).map(({ title }) => title)],
      ...own.map(({ entrant, figures }) => [entrant.title, ...shown(figures).map(({ text }) => text)]),
    ]),
  ];
  const judgements = own.flatMap((result) => judge(result, results));
  if (judgements.length > 0) lines.push(table([['', 'Measured', 'Target'], ...judgements]));
  return lines.join('\n');
}

/** For each heat, the figures of every contender at every size, and the verdicts. */
export function report(results: readonly Result[]): string {
  return [...new Set(results.map(({ heat }) => heat))].map((heat) => reportHeat(heat, results)).join('\n\n');
}
