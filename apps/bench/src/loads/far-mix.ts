import type { Usage } from '../meter';
import { RACE_TARGETS } from '../targets';
import type { Load, Race } from './load';
import { drainMix, refill } from './mix';

const ROUND_TRIP_MS = 10;
const WARM_UP_SHARE = 0.05;
/** Its sink waits for round trips at a steady rate, and would take two minutes over each whole backlog. */
const DEBEZIUM_SHARE = 0.25;

async function run(race: Race, share: number): Promise<Usage> {
  const proxy = await race.arena.proxyToTarget();
  await refill(race);
  proxy.delay(ROUND_TRIP_MS / 2);
  return drainMix(race, share).finally(() => proxy.delay(0));
}

export const farMix: Load = {
  name: 'far-mix',
  description: `the mix, with ${ROUND_TRIP_MS} ms of round trip to the destination; Debezium gets a quarter of the backlog`,
  targets: RACE_TARGETS.farMix,
  profile: 'throughput',
  warmUp: (race) => run(race, WARM_UP_SHARE),
  measure: (race) => run(race, race.contender.name === 'debezium' ? DEBEZIUM_SHARE : 1),
};
