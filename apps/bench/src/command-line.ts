import { InvalidArgumentError, Option, program } from 'commander';
import { CONTENDERS } from './contenders';
import type { Result } from './heats';
import { LOADS } from './loads';
import type { PartOptions } from './options';
import { SHAPES } from './shapes/catalog';

export interface Part {
  readonly name: string;
  /** Unless the command line says otherwise. Default: 1. */
  readonly rounds?: number;
  /** Gives its own report, or the results of its heats. */
  readonly run: (options: PartOptions) => Promise<string | Result[]>;
}

interface Choices extends Omit<PartOptions, 'rounds'> {
  readonly parts: readonly Part[];
  readonly rounds?: number;
  readonly chart?: string;
}

/** They keep the order of `items`, on which some rely. */
function someOf<Item extends { name: string }>(flag: string, items: readonly Item[]): Option {
  const names = items.map(({ name }) => name);
  return new Option(`${flag} <names>`, `some of ${names.join(', ')}, with commas between`)
    .default(items, 'all')
    .argParser((list) => {
      const wanted = list.split(',');
      if (wanted.every((name) => names.includes(name))) return items.filter(({ name }) => wanted.includes(name));
      throw new InvalidArgumentError(`Choose from ${names.join(', ')}.`);
    });
}

const numberThat =
  (fits: (value: number) => boolean, rule: string) =>
  (text: string): number => {
    if (!fits(Number(text))) throw new InvalidArgumentError(`It must be ${rule}.`);
    return Number(text);
  };

const parseFactor = numberThat((scale) => scale >= 0.001 && scale <= 10, 'from 0.001 to 10');
const parseSizes = (list: string): number[] => [...new Set(list.split(',').map(parseFactor))].sort((a, b) => a - b);
const parseRounds = numberThat((rounds) => Number.isInteger(rounds) && rounds >= 1, 'a whole number from 1');

export function readCommandLine(parts: readonly Part[]): Choices {
  const only = (wanted: string): object => ({ parts: parts.filter(({ name }) => name === wanted) });
  program
    .name('npm run bench --')
    .description(
      "Races Millrace, Debezium and PostgreSQL's own replication, and judges each figure against its target. " +
        'The parts race and copy give the main figures. Other parts time more shapes of load, features, sources and ' +
        'destinations, and a cluster that grows, fails or restarts.',
    )
    .addOption(someOf('--parts', parts))
    .addOption(someOf('--contenders', CONTENDERS).implies(only('race')))
    .addOption(someOf('--loads', LOADS).implies(only('race')))
    .addOption(someOf('--shapes', SHAPES).implies(only('shapes')))
    .option('--scale <factor>', 'the size of each load and of its warm-up', parseFactor, 1)
    .addOption(
      new Option('--sizes <factors>', 'times each load at several multiples of that size, such as 0.1,1,10')
        .default([1], '1')
        .argParser(parseSizes),
    )
    .option(
      '--rounds <count>',
      'how often each load is timed; medians are shown (default: 3 for race, ceiling, copy and start-up, otherwise 1)',
      parseRounds,
    )
    .option('--chart <file>', 'writes the rates of race and copy as an SVG')
    .option('--verbose', 'show what the contenders print')
    .parse();
  if (process.platform !== 'linux')
    program.error('The benchmark reads CPU time and memory from /proc: run it on Linux.');
  return program.opts<Choices>();
}
