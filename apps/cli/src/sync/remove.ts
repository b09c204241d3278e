import { applyConfig } from '@millrace/api-client';
import { MillraceError } from '@millrace/contracts';
import type { Context } from '../shell/command';
import { EXIT } from '../shell/exit-codes';
import { Failure } from '../shell/failure';
import { pause } from '../shell/waiting';
import type { Ends } from './ends';
import type { Engine } from './engine';
import type { SyncFolder } from './folder';
import { connectionsOf } from './save';
import { withEngine } from './with-engine';

const REMOVAL_MS = 15_000;

async function removeFootprint(
  engine: Engine,
  folder: SyncFolder,
  ends: Ends | undefined,
  signal: AbortSignal,
): Promise<void> {
  const { client } = engine;
  for (const { name } of await client.listeners.all()) await client.listeners.delete(name);
  // The URLs may bring a newer password.
  if (ends) await applyConfig(client, { config: { connections: connectionsOf(ends) } });
  await engine.startPumps();
  for (const deadline = performance.now() + REMOVAL_MS; await engine.hasFootprint(); await pause(50)) {
    if (performance.now() < deadline && !signal.aborted) continue;
    const fix = `Run this again once both servers answer; after a change of password, give the two URLs in place of the id. If a server is gone for good, drop any slot that is left by pg_drop_replication_slot, and delete ${folder.path}.`;
    const message = `Not all was removed, and the slot may remain. ${engine.lastWarning() ?? ''}`.trim();
    throw new Failure([{ code: 'WAIT_TIMED_OUT', message, fix }], signal.aborted ? EXIT.interrupted : EXIT.failed);
  }
}

/** The folder goes last, since it alone knows what there is to remove. */
export async function removeSync(context: Context, folder: SyncFolder | undefined, ends?: Ends): Promise<void> {
  if (!folder?.isLabelled)
    throw new MillraceError('NOT_FOUND', 'This machine remembers no such sync.', {
      fix: 'See "millrace sync --list".',
    });
  const { id, source, destination } = await folder.describe();
  const lock = await folder.claim();
  try {
    await withEngine(context, folder, (engine) => removeFootprint(engine, folder, ends, context.io.interruption()));
    await folder.delete();
  } finally {
    await lock.close();
  }
  context.terminal.answer({ id, source, destination, removed: true }, () => [
    `Removed the sync. Nothing of it is left on ${source}, and what it wrote to ${destination} stays.`,
  ]);
}
