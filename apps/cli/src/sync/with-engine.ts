import { join } from 'node:path';
import { startPostgres } from '@millrace/local-servers';
import { openDataFolder } from '@millrace/service/data-folder';
import type { Context } from '../shell/command';
import { pause } from '../shell/waiting';
import type { Engine } from './engine';
import type { SyncFolder } from './folder';

const DRAIN_MS = 25_000;
/** It holds one sync's config and position. */
const SMALL_STORE = { shared_buffers: '16MB', max_connections: '50' };

/** Runs the work on the sync's own store and engine, and stops both after it. */
export async function withEngine<Result>(
  { io, terminal }: Context,
  folder: SyncFolder,
  work: (engine: Engine) => Promise<Result>,
): Promise<Result> {
  openDataFolder(folder.path);
  const dataDir = join(folder.path, 'store');
  // Each takes about a second, so they overlap.
  const [postgres, loaded] = await Promise.allSettled([
    startPostgres({ dataDir, settings: SMALL_STORE, log: (message) => terminal.note(message) }),
    import('./engine'),
  ]);
  if (postgres.status === 'rejected') throw postgres.reason;
  try {
    if (loaded.status === 'rejected') throw loaded.reason;
    const engine = await loaded.value.startEngine(folder, postgres.value.url, io.interruption());
    return await work(engine).finally(async () => {
      // What is not drained by then is read again at the next start.
      const drained = new AbortController();
      await Promise.race([engine.stop(), pause(DRAIN_MS, drained.signal)]).finally(() => drained.abort());
    });
  } finally {
    await postgres.value.stop();
  }
}
