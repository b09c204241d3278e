import { debezium } from '../contenders/debezium';
import { timeEach, type Heat, type Result, type Track } from '../heats';
import { scaled } from '../numbers';
import type { PartOptions } from '../options';
import type { Route } from '../routes';
import { twiceDebezium, type Target } from '../targets';
import { Spread } from './spread';
import { mirrorWithDebezium } from './spread-debezium';

const [INSERTS, MIX] = [1_000_000, 500_000];

export interface SpreadRace {
  readonly name: string;
  readonly tables: number;
  readonly routes: readonly Route[];
  /** Beyond that against Debezium. */
  readonly insertTargets?: readonly Target[];
  /** Resolves, with its processes, once it has copied the tables. */
  start(route: Route, track: Track, spread: Spread): Promise<readonly number[]>;
}

/** Inserts and then a mix, spread over many tables, on Millrace's routes and on Debezium. */
export function raceOverTables(race: SpreadRace, options: PartOptions): Promise<Result[]> {
  const heatOf = (load: string, more: readonly Target[] = []): Heat => ({
    name: `${race.name}-${load}`,
    description: `as the load ${load}, but each transaction goes to the next table. Debezium has one source and one sink`,
    targets: [...twiceDebezium(), ...more],
  });
  const [inserts, mix] = [heatOf('inserts', race.insertTargets), heatOf('mix')];
  return timeEach([...race.routes, debezium], options, async (entrant, track) => {
    const { arena, onOutput, time } = track;
    const spread = new Spread(arena, race.tables);
    await spread.create();
    const route = race.routes.find((each) => each === entrant);
    const pids = await (route ? race.start(route, track, spread) : mirrorWithDebezium(arena, spread, onOutput));
    await time({ heat: inserts, measure: (scale) => spread.drainInserts(pids, scaled(INSERTS, scale)) });
    await arena.onBoth('analyze');
    await time({ heat: mix, measure: (scale) => spread.drainMix(pids, scaled(MIX, scale)) });
  });
}
