import type { Database } from '@millrace/testing';
import type { Figures } from '../figures';
import { startMeter } from '../meter';
import { digits, scaled } from '../numbers';
import { insertOrders } from '../orders';
import { percentile } from '../percentile';
import { inTransactions } from '../sql';
import { RACE_TARGETS } from '../targets';
import type { Load, Race } from './load';

const RATE = 1_000;
const SECONDS = 15;
const WARM_UP_SECONDS = 10;
/** At this rate a JVM goes on compiling for 40 s, and is up to three times slower until then. */
const JVM_WARM_UP_SECONDS = 45;
/** They take turns, so that one slow flush does not hold up the next commit. */
const SESSIONS = 4;

const COMMIT_TIME = 'pg_xact_commit_timestamp(xmin)';

async function timesMs(database: Database, time: string): Promise<number[]> {
  const rows = await database.query<{ ms: number }>(
    `select extract(epoch from ${time})::float8 * 1000 as ms from orders where id > 0 order by id`,
  );
  return rows.map(({ ms }) => ms);
}

async function commitSteadily(source: Database, seconds: number): Promise<void> {
  const start = Date.now() / 1000 + 0.02;
  const sessions = Array.from({ length: SESSIONS }, (_, session) => {
    const turn = `(t * ${SESSIONS} + ${session})`;
    const body = `
      perform pg_sleep_until(to_timestamp(${start} + ${turn} / ${RATE}.0));
      ${insertOrders(`(select ${turn} + 1) as one (n)`)}`;
    return inTransactions((seconds * RATE) / SESSIONS, body);
  });
  await Promise.all(sessions.map((sql) => source.query(sql)));
}

async function run({ arena, contender, pids }: Race, seconds: number): Promise<Figures> {
  await arena.empty();
  // Only for this load, since a volatile default slows bulk inserts.
  const stamped = contender.keepsSourceCommitTime;
  if (stamped) await arena.target.query('alter table orders add arrived_at timestamptz default clock_timestamp()');
  await arena.onBoth('checkpoint');

  const stopMeter = startMeter(pids);
  await commitSteadily(arena.source, seconds);
  await arena.catchUp();
  const usage = stopMeter(seconds * RATE);

  const committed = await timesMs(arena.source, COMMIT_TIME);
  const arrived = await timesMs(arena.target, stamped ? 'arrived_at' : COMMIT_TIME);
  if (stamped) await arena.target.query('alter table orders drop arrived_at');
  const delays = committed.map((ms, index) => arrived[index] - ms);
  return { ...usage, p50Ms: percentile(delays, 0.5), p99Ms: percentile(delays, 0.99) };
}

export const latency: Load = {
  name: 'latency',
  description: `source commit to destination row, at ${digits(RATE)} single-row transactions a second`,
  targets: RACE_TARGETS.latency,
  profile: 'latency',
  warmUp: (race) => run(race, scaled(race.contender.usesJvm ? JVM_WARM_UP_SECONDS : WARM_UP_SECONDS, race.scale)),
  measure: (race) => run(race, scaled(SECONDS, race.scale)),
};
