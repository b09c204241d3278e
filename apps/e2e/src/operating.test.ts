import { test } from '@jest/globals';
import { FULL_SIZE } from '@millrace/testing';
import { Install, type Shape } from './operating/install';
import { refusesSecondStandalone, rotatesKey } from './operating/keys';
import { movesStore, restoresAcrossGaps, restoresOlderBackup, restoresOtherFlows } from './operating/restoring';

/** The short run plays a case in standalone alone, if it `isShort`. */
function operate(name: string, shapes: Shape[], run: Parameters<typeof Install.play>[1], { isShort = false } = {}) {
  for (const shape of shapes)
    if (FULL_SIZE || (isShort && shape === 'standalone'))
      test(`${shape}: ${name}`, () => Install.play(shape, run), 10 * 60_000);
}

operate(
  'after a restore of an older store every mirror ends equal, and the forgotten slots are found',
  ['standalone', 'folder', 'cluster'],
  restoresOlderBackup,
  { isShort: true },
);
operate(
  'after such a restore polling reads again, and a webhook waits at its gap',
  ['standalone', 'cluster'],
  restoresOtherFlows,
);
operate('a store from before two gaps can be restored', ['cluster'], restoresAcrossGaps);
operate('a store that is moved while the apps are stopped loses nothing', ['standalone', 'cluster'], movesStore);
operate(
  'a new secret key keeps positions and hashes, the old one is then named as wrong, and a data folder is never shared',
  ['standalone', 'folder', 'cluster'],
  async (install, scene) => {
    await rotatesKey(install, scene);
    if (install.shape !== 'cluster') await refusesSecondStandalone(install);
  },
  { isShort: true },
);
