import { cp, readFile, readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { BUILT_APPS, CLUSTER_APPS } from '@millrace/testing';

/** In the pump, where a batch has been read and is yet to be written. The build may break it anywhere. */
const LINE = /\bseen=\s*batch\.\s*through;/;
const BROKEN_LINE = 'seen=batch.through;this.options.source.acknowledge(batch.cursor);';

/** Copies the built apps with one line changed, so that they break the first invariant. Gives their folder. */
export async function appsThatAcknowledgeEarly(): Promise<string> {
  const folder = join(BUILT_APPS, '../acknowledging-early');
  await rm(folder, { recursive: true, force: true });
  for (const app of ['cli', ...CLUSTER_APPS]) {
    await cp(join(BUILT_APPS, app), join(folder, app), { recursive: true });
    let changed = 0;
    for (const file of (await readdir(join(folder, app))).filter((name) => name.endsWith('.js'))) {
      const parts = (await readFile(join(folder, app, file), 'utf8')).split(LINE);
      await writeFile(join(folder, app, file), parts.join(BROKEN_LINE));
      changed += parts.length - 1;
    }
    if (changed !== 1 && app !== 'config-api')
      throw new Error(`The build of ${app} has the line ${LINE} ${changed} times. Name another line of the pump here.`);
  }
  return folder;
}
