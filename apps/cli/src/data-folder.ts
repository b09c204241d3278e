import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { resolve } from 'node:path';
import { messageOf, MillraceError } from '@millrace/contracts';
import { lockFile } from '@millrace/local-servers';
import { openDataFolder, type Service, type StandaloneSettings } from '@millrace/service';

/** Long enough for an owner that was killed to finish dying. */
const OWNER_WAIT_MS = 1_000;

/** Takes sole use of the data folder. A process that is given all that would be kept there makes no folder. */
export async function claimDataFolder(service: Service, settings: StandaloneSettings): Promise<void> {
  const folder = resolve(settings.dataDir);
  const keepsNothing = settings.adminToken && settings.secretKey && settings.databaseUrl;
  if (keepsNothing && !(process.env.MILLRACE_DATA_DIR && existsSync(folder))) return;
  const lock = await mkdir(folder, { recursive: true })
    .then(() => lockFile(folder, OWNER_WAIT_MS))
    .catch((error: unknown) => {
      throw new MillraceError('DATA_DIR_UNUSABLE', `Cannot use the data folder ${folder}: ${messageOf(error)}`);
    });
  if (!lock) throw new MillraceError('DATA_DIR_IN_USE', `Another Millrace process is using the data folder ${folder}.`);
  service.onClose(() => lock.close());
  if (!keepsNothing) openDataFolder(folder);
}
