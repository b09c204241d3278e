import type { Usage } from './meter';
import { digits } from './numbers';

export interface Figures extends Usage {
  readonly p50Ms?: number;
  readonly p99Ms?: number;
}

export type Figure = keyof Figures;

const toPlaces = (places: number) => (value: number) => value.toFixed(places);

export const FIGURES: Readonly<Record<Figure, { title: string; format: (value: number) => string }>> = {
  changes: { title: 'Changes', format: digits },
  changesPerSecond: { title: 'Changes/s', format: digits },
  p50Ms: { title: 'p50 ms', format: toPlaces(2) },
  p99Ms: { title: 'p99 ms', format: toPlaces(2) },
  ownCpu: { title: 'Own CPU', format: toPlaces(1) },
  allCpu: { title: 'All CPU', format: toPlaces(1) },
  harnessCpu: { title: 'Harness CPU', format: toPlaces(1) },
  residentBytes: { title: 'Peak MB', format: (bytes) => digits(bytes / 2 ** 20) },
};

export const LEGEND = `CPU is in seconds for a million changes: "own" in the contender's processes, "all" with every server too, and
"harness" in the benchmark's own process. Peak MB adds up the resident peaks of the contender's processes. For PostgreSQL's
own replication that is the apply worker, which also does the destination's writing and counts the shared buffers that it touches.`;

/** Those that were measured, in the order of a table's columns. */
export const shown = (figures: Figures): { title: string; text: string }[] =>
  Object.entries(FIGURES).flatMap(([figure, { title, format }]) => {
    const value = figures[figure as Figure];
    return value === undefined ? [] : { title, text: format(value) };
  });
