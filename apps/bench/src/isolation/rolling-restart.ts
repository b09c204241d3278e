import { setTimeout as delay } from 'node:timers/promises';
import { Image, Release } from '@millrace/local-pods';
import { Arena } from '../arena';
import { digits, scaled } from '../numbers';
import type { RaceOptions } from '../options';
import { outputOf, progress } from '../progress';
import { hostClusterServers } from '../routes';
import { table } from '../table';
import { atMost } from '../verdict';
import { STEADY_LOAD, longestWaits, startSteadySyncs } from './steady-load';

const RESTARTS = 2;
const WARM_UP_MS = 8_000;
const TARGET_MS = 5_000;

async function install(arena: Arena, options: RaceOptions): Promise<Release> {
  const image = await Image.build();
  arena.atEnd(() => image.remove());
  const { brokers, databaseUrl, redisUrl } = await hostClusterServers(arena);
  const servers = { 'database-url': databaseUrl, 'redis-url': redisUrl };
  return arena.host(
    await Release.install(image, { values: { kafka: { brokers } }, servers, onOutput: outputOf(options) }),
  );
}

/** How long syncs wait while the chart's default release, two replicas of every app, has all its pods replaced. */
export function rollingRestart(options: RaceOptions): Promise<string> {
  return Arena.with(async (arena) => {
    const release = await install(arena, options);
    const syncs = await startSteadySyncs(arena, release.api);

    const rows = [['', 'Lasted s', 'Longest wait ms', 'Target']];
    const measure = async (title: string, event: Promise<unknown>): Promise<void> => {
      progress(`rolling-restart: ${title}`);
      const started = performance.now();
      const longest = Math.max(...(await longestWaits(syncs, event)));
      const seconds = (performance.now() - started) / 1000;
      rows.push([title, digits(seconds), digits(longest), atMost(longest, TARGET_MS)]);
    };
    await measure('No restart', delay(scaled(WARM_UP_MS, options.scale)));
    for (let count = 1; count <= RESTARTS; count++) await measure(`Restart ${count}`, release.restart());

    return [
      `rolling-restart: 2 replicas of every app and ${STEADY_LOAD}`,
      table(rows),
      'All four Deployments roll at once. A wait runs from source commit to destination row, and every table ended equal.',
    ].join('\n');
  });
}
