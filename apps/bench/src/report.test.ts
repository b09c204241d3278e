import { expect, test } from '@jest/globals';
import { chart } from './chart';
import { judge } from './judge';
import { medianOf } from './rounds';
import { RACE_TARGETS, twiceDebezium } from './targets';

const FIGURES = { changes: 1000, changesPerSecond: 100, ownCpu: 30, allCpu: 40, harnessCpu: 0, residentBytes: 1200 };
const [cluster, direct, debezium] = ['cluster', 'direct', 'debezium'].map((name) => ({
  name,
  title: name,
  usesJvm: false,
}));

const heatOf = (name, targets) => ({ name, description: '', targets });
const resultOf = (entrant, heat, figures = {}, size = 1) => ({
  entrant,
  heat,
  size,
  figures: { ...FIGURES, ...figures },
});

test('each figure has its own median, also of an even number of rounds', async () => {
  const rounds = [
    { rate: 9, ms: 1 },
    { rate: 1, ms: 7 },
    { rate: 4, ms: 3 },
    { rate: 2, ms: 9 },
  ];
  expect(await medianOf(4, async (round) => rounds[round - 1])).toEqual({ rate: 3, ms: 5 });
});

test('a rate must reach its target and a cost stay under it, where the peer ran', () => {
  const inserts = heatOf('inserts', RACE_TARGETS.inserts);
  const results = [
    resultOf(cluster, inserts, { changesPerSecond: 299, ownCpu: 9, residentBytes: 700 }),
    resultOf(direct, inserts, { ownCpu: 7, residentBytes: 200 }),
    resultOf(debezium, inserts),
  ];
  expect(results.flatMap((result) => judge(result, results))).toEqual([
    ['cluster: Changes/s, to debezium', '2.99x', '3x, MISSED'],
    ['cluster: Own CPU, to debezium', '0.30x', '0.333x, met'],
    ['cluster: Peak MB, to debezium', '0.58x', '0.5x, MISSED'],
    ['direct: Own CPU, to debezium', '0.23x', '0.2x, MISSED'],
    ['direct: Peak MB, to debezium', '0.17x', '0.167x, met'],
  ]);
});

test("a feature meets the peer's plain load of the same size, and must not grow faster than its input", () => {
  const [plain, filtered] = [heatOf('plain', []), heatOf('filtered', twiceDebezium('plain'))];
  const large = resultOf(cluster, filtered, { changes: 10_000, changesPerSecond: 200, residentBytes: 2400 }, 10);
  const results = [
    resultOf(cluster, filtered, { changesPerSecond: 300 }),
    large,
    resultOf(debezium, plain),
    resultOf(debezium, plain, { changes: 10_000, changesPerSecond: 50 }, 10),
  ];
  expect(judge(large, results)).toEqual([
    ['cluster, size 10: Changes/s, to debezium in plain', '4.00x', '2x, met'],
    ['cluster, size 10: time, to size 1', '15.00x', '10x, MISSED'],
    ['cluster, size 10: memory, to size 1', '2.00x', '10x, met'],
  ]);
});

test("the chart's bars are in proportion, and its figures are also there as text", () => {
  const mix = heatOf('mix', []);
  const svg = chart([resultOf(debezium, mix), resultOf(cluster, mix, { changesPerSecond: 1000 })]);
  const [ours, theirs] = [...svg.matchAll(/<rect class="(?:cluster|debezium)".*? width="(\d+)"/g)];
  expect(Number(ours[1]) / Number(theirs[1])).toBe(10);
  expect(svg).toContain('cluster: 1,000; debezium: 100.');
});
