import { writeFile } from 'node:fs/promises';
import { availableParallelism, cpus } from 'node:os';
import { chart } from './chart';
import { readCommandLine, type Part } from './command-line';
import { kafkaDestination } from './connectors/kafka-destination';
import { kafkaSource } from './connectors/kafka-source';
import { lookups } from './connectors/lookups';
import { mongodbRace } from './connectors/mongodb';
import { webhooks } from './connectors/webhooks';
import { manyListeners } from './console/many-listeners';
import { firstCopy } from './databases/first-copy';
import { logCeiling } from './databases/log-ceiling';
import { pollingRate } from './databases/polling';
import { verifyRate } from './databases/verify-rate';
import { LEGEND } from './figures';
import type { Result } from './heats';
import { failover } from './isolation/failover';
import { noisyNeighbour } from './isolation/neighbour';
import { rollingRestart } from './isolation/rolling-restart';
import { reportFailure } from './progress';
import { runRaces } from './race';
import { report } from './report';
import { listenerRace } from './scale/listener-race';
import { manyTables } from './scale/many-tables';
import { soak } from './scale/soak';
import { startUp } from './scale/start-up';
import { moreWorkers } from './scale/workers';
import { shapeRaces } from './shapes/shapes';

const PARTS: readonly Part[] = [
  { name: 'race', rounds: 3, run: runRaces },
  { name: 'ceiling', rounds: 3, run: logCeiling },
  { name: 'copy', rounds: 3, run: firstCopy },
  { name: 'shapes', run: shapeRaces },
  { name: 'verify', run: verifyRate },
  { name: 'webhooks', run: webhooks },
  { name: 'polling', run: pollingRate },
  { name: 'lookups', run: lookups },
  { name: 'tables', run: manyTables },
  { name: 'listeners', run: listenerRace },
  { name: 'workers', run: moreWorkers },
  { name: 'start-up', rounds: 3, run: startUp },
  { name: 'console', run: manyListeners },
  { name: 'failover', run: failover },
  { name: 'rolling-restart', run: rollingRestart },
  { name: 'neighbour', run: noisyNeighbour },
  { name: 'kafka-destination', run: kafkaDestination },
  { name: 'kafka-source', run: kafkaSource },
  { name: 'mongodb', run: mongodbRace },
  { name: 'soak', run: soak },
];

const options = readCommandLine(PARTS);

console.log(`${availableParallelism()} cores (${cpus()[0].model}), Node ${process.versions.node}.\n${LEGEND}`);
if (options.scale < 1) console.log('Below --scale 1 a JVM is not fully warm, which is unfair to those that use one.');

const results: Result[] = [];
for (const part of options.parts) {
  const rounds = options.rounds ?? part.rounds ?? 1;
  try {
    const outcome = await part.run({ ...options, rounds });
    if (typeof outcome === 'string') console.log(`\n${outcome}`);
    else if (outcome.length > 0) {
      console.log(`\nRounds: ${rounds}. Each ended with a check of all that arrived.\n\n${report(outcome)}`);
      results.push(...outcome);
    }
  } catch (error) {
    reportFailure(part.name, error);
  }
}

try {
  if (options.chart) await writeFile(options.chart, chart(results));
} catch (error) {
  reportFailure('The chart', error);
}
