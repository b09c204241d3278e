import { availableParallelism, cpus } from 'node:os';
import { messageOf } from '@millrace/contracts';
import { InvalidArgumentError, Option, program } from 'commander';
import { kafkaDestination } from './connectors/kafka-destination';
import { kafkaSource } from './connectors/kafka-source';
import { lookups } from './connectors/lookups';
import { mongodbRace } from './connectors/mongodb';
import { webhooks } from './connectors/webhooks';
import { manyListeners } from './console/many-listeners';
import { CONTENDERS } from './contenders';
import { firstCopy } from './databases/first-copy';
import { manyTables } from './databases/many-tables';
import { pollingRate } from './databases/polling';
import { verifyRate } from './databases/verify-rate';
import { failover } from './isolation/failover';
import { noisyNeighbour } from './isolation/neighbour';
import { rollingRestart } from './isolation/rolling-restart';
import { LOADS } from './loads';
import type { Load } from './loads/load';
import { runRaces, type PartOptions } from './race';
import { report } from './report';
import { soak } from './scale/soak';
import { SHAPES } from './shapes/catalog';
import { shapeRaces } from './shapes/shapes';

function someOf<Item extends { name: string }>(flag: string, items: readonly Item[]): Option {
  const names = items.map(({ name }) => name).join(', ');
  const pick = (wanted: string): Item => {
    const item = items.find(({ name }) => name === wanted);
    if (!item) throw new InvalidArgumentError(`Choose from ${names}.`);
    return item;
  };
  return new Option(`${flag} <names>`, `some of ${names}, with commas between`)
    .default(items, 'all')
    .argParser((list) => [...new Set(list.split(','))].map(pick));
}

const numberThat =
  (fits: (value: number) => boolean, rule: string) =>
  (text: string): number => {
    if (!fits(Number(text))) throw new InvalidArgumentError(`It must be ${rule}.`);
    return Number(text);
  };

const parseScale = numberThat((scale) => scale >= 0.001 && scale <= 10, 'from 0.001 to 10');
const parseRounds = numberThat((rounds) => Number.isInteger(rounds) && rounds >= 1, 'a whole number from 1');

const RACE = { name: 'race' };
const SHAPE_RACES = { name: 'shapes', run: shapeRaces };
const OTHER_PARTS = [
  SHAPE_RACES,
  { name: 'copy', run: firstCopy },
  { name: 'verify', run: verifyRate },
  { name: 'webhooks', run: webhooks },
  { name: 'polling', run: pollingRate },
  { name: 'lookups', run: lookups },
  { name: 'tables', run: manyTables },
  { name: 'console', run: manyListeners },
  { name: 'failover', run: failover },
  { name: 'rolling-restart', run: rollingRestart },
  { name: 'neighbour', run: noisyNeighbour },
  { name: 'kafka-destination', run: kafkaDestination },
  { name: 'kafka-source', run: kafkaSource },
  { name: 'mongodb', run: mongodbRace },
  { name: 'soak', run: soak },
];

const options = program
  .name('npm run bench --')
  .description(
    "Races Millrace, Debezium and PostgreSQL's own replication from one PostgreSQL server to another, " +
      "then their first copies, and times Millrace's verify, 1,000 tables, failover and a sync beside a noisy neighbour.",
  )
  .addOption(someOf('--parts', [RACE, ...OTHER_PARTS]))
  .addOption(someOf('--contenders', CONTENDERS).implies({ parts: [RACE] }))
  .addOption(someOf('--loads', LOADS).implies({ parts: [RACE] }))
  .addOption(someOf('--shapes', SHAPES).implies({ parts: [SHAPE_RACES] }))
  .option('--scale <factor>', 'the size of each load and of its warm-up', parseScale, 1)
  .option('--rounds <count>', 'how often each load of the race is timed; the median is shown', parseRounds, 1)
  .option('--verbose', 'show what the contenders print')
  .parse()
  .opts<PartOptions & { parts: object[]; loads: Load[] }>();

if (process.platform !== 'linux') program.error('The benchmark reads CPU time and memory from /proc: run it on Linux.');

const results = options.parts.includes(RACE) ? await runRaces(options.contenders, options.loads, options) : [];
if (results.length > 0) {
  console.log(`\n${availableParallelism()} cores (${cpus()[0].model}), Node ${process.versions.node}.`);
  console.log(`Rounds: ${options.rounds}. Each one shown ended with equal checksums of both tables.`);
  if (options.scale < 1) console.log('Below --scale 1 a JVM is not fully warm, which is unfair to those that use one.');
  console.log(`\n${report(results, options.scale)}`);
}

for (const { name, run } of OTHER_PARTS.filter((part) => options.parts.includes(part))) {
  try {
    console.log(`\n${await run(options)}`);
  } catch (error) {
    console.error(`${name} failed: ${messageOf(error)}`);
    process.exitCode = 1;
  }
}
