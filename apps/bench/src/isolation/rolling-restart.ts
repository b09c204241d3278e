import { setTimeout as delay } from 'node:timers/promises';
import { Image, Release } from '@millrace/local-pods';
import { startKafka, startPostgres, startRedis } from '@millrace/local-servers';
import { Arena } from '../arena';
import { digits, scaled } from '../loads/load';
import { outputOf, progress, type RaceOptions } from '../race';
import { table, verdict } from '../table';
import { moveToSmallTopic } from './stage';
import { SteadySync } from './steady-sync';

const SYNCS = 6;
const RATE = 25;
const RESTARTS = 2;
const WARM_UP_MS = 8_000;
const AFTERMATH_MS = 1_500;
const TARGET_MS = 5_000;

async function install(arena: Arena, options: RaceOptions): Promise<Release> {
  const image = await Image.build();
  arena.atEnd(() => image.remove());
  const { brokers } = arena.host(await startKafka());
  const servers = {
    'database-url': arena.host(await startPostgres()).url,
    'redis-url': arena.host(await startRedis()).url,
  };
  return arena.host(
    await Release.install(image, { values: { kafka: { brokers } }, servers, onOutput: outputOf(options) }),
  );
}

/** How long syncs wait while the chart's default release, two replicas of every app, has all its pods replaced. */
export function rollingRestart(options: RaceOptions): Promise<string> {
  return Arena.with(async (arena) => {
    const release = await install(arena, options);
    const { api } = release;
    const syncs: SteadySync[] = [];
    while (syncs.length < SYNCS) {
      syncs.push(await SteadySync.start(api, `steady_${syncs.length}`, arena.source, arena.target));
    }
    for (const { name } of syncs.slice(-2)) await moveToSmallTopic(api, name, name);

    const rows = [['', 'Lasted s', 'Longest wait ms', 'Target']];
    const measure = async (title: string, event: Promise<unknown>): Promise<void> => {
      progress(`rolling-restart: ${title}`);
      const started = performance.now();
      const over = event.then(() => delay(AFTERMATH_MS));
      const longest = Math.max(...(await Promise.all(syncs.map((sync) => sync.delaysDuring(over, RATE)))).flat());
      const seconds = (performance.now() - started) / 1000;
      rows.push([title, digits(seconds), digits(longest), `${digits(TARGET_MS)}, ${verdict(longest, TARGET_MS)}`]);
    };
    await measure('No restart', delay(scaled(WARM_UP_MS, options.scale)));
    for (let count = 1; count <= RESTARTS; count++) await measure(`Restart ${count}`, release.restart());

    return [
      `rolling-restart: 2 replicas of every app and ${SYNCS} syncs, two of them on Small topics, each at ${RATE} transactions a second`,
      table(rows),
      'All four Deployments roll at once. A wait runs from source commit to destination row, and every table ended equal.',
    ].join('\n');
  });
}
