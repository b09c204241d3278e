import { randomBytes } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { logToStderr, type Log } from './cache';
import { LOOPBACK, freePort } from './ports';
import { anyThatRuns, homebrewFolders, provide, type Program } from './programs';
import { startServer, type LocalServer } from './server';
import { Watchdog } from './watchdog';

export interface RedisOptions {
  readonly port?: number;
  /** Further lines of redis.conf. */
  readonly config?: readonly string[];
  readonly log?: Log;
}

export interface LocalRedis extends LocalServer {
  readonly url: string;
}

const redis = (): Program => ({
  title: 'Redis',
  executable: 'redis-server',
  folders: homebrewFolders(),
  conda: 'redis-server',
  apt: 'redis-server',
  dnf: 'redis',
  brew: 'redis',
  rank: anyThatRuns,
});

/** A Redis that saves nothing: `restart` empties it. */
export async function startRedis({
  port,
  config: further = [],
  log = logToStderr,
}: RedisOptions = {}): Promise<LocalRedis> {
  const file = await provide(redis, log);
  port ??= await freePort();
  const password = randomBytes(24).toString('hex');
  const { folder, watchdog } = Watchdog.withTempFolder('redis');
  const config = [`bind ${LOOPBACK}`, `port ${port}`, `requirepass ${password}`, 'save ""', ...further];
  return startServer(
    { url: `redis://:${password}@${LOOPBACK}:${port}` },
    {
      port,
      watchdog,
      stopSignal: 'SIGTERM',
      async prepare() {
        // In a file, since any user can read a command line.
        await writeFile(join(folder, 'redis.conf'), config.join('\n'));
        return { name: 'Redis', file, args: ['redis.conf'], cwd: folder, env: { ...process.env, LC_ALL: 'C' } };
      },
      probe: (process) => process.expectOutput('Ready to accept connections'),
    },
  );
}
