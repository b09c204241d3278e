import { cp, mkdir, rm, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from '@jest/globals';
import { REPOSITORY } from '@millrace/testing';
import { whenLong } from '../../support/coverage';
import type { Rig } from '../../support/rig';
import type { Scene } from '../../support/scene';
import { DESTINATION, pack, run, SOURCE, tempFolder } from './installed';
import { LineFiles } from './line-files';
import { runRunnerExample, startInstalled } from './package';

const KINDS = [
  [SOURCE, '--source'],
  [DESTINATION, '--destination'],
];

async function folderFor(scene: Scene) {
  const folder = await tempFolder();
  scene.own(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

async function syncsLines(scene: Scene, root: string, connectors: string[]) {
  const files = await LineFiles.open(scene, (await startInstalled(scene, root, connectors)).api);
  await files.append('in', '{"id": 1, "v": "one"}');
  await files.listen('out', files.from('in'));
  await files.holds('out', [{ id: '1', v: 'one' }]);
}

export function longCases(rig: Rig) {
  whenLong(rig)('apps: installed by npm, the package runs its runner, and its projects install too', async (scene) => {
    const folder = await folderFor(scene);
    const program = join(folder, 'program');
    await mkdir(program);
    await writeFile(join(program, 'package.json'), '{}');
    await run(program, 'npm', 'install', '--prefer-offline', await pack(folder));
    await runRunnerExample(scene, program);

    // Beside the program, so that they can borrow none of its packages.
    for (const [name, kind] of KINDS) {
      await run(folder, join(program, 'node_modules/.bin/millrace'), 'new', 'connector', name, kind);
      await run(join(folder, name), 'npm', 'install', '--prefer-offline');
      expect(await run(join(folder, name), 'npm', 'test')).toContain('fail 0');
    }
    await run(join(folder, SOURCE), 'npx', 'tsc', '--noEmit', '--skipLibCheck', 'false');
    await syncsLines(scene, join(program, 'node_modules/millrace'), [join(folder, SOURCE), join(folder, DESTINATION)]);
  });

  whenLong(rig)('apps: in a copy of this repository, the Nx generator adds apps and edits nothing', async (scene) => {
    const folder = await folderFor(scene);
    const tracked = (await run(REPOSITORY, 'git', 'ls-files')).trim().split('\n');
    for (const path of new Set([...tracked.map((file) => file.split('/')[0]), 'dist/apps/cli']))
      await cp(join(REPOSITORY, path), join(folder, path), { recursive: true });
    await symlink(join(REPOSITORY, 'node_modules'), join(folder, 'node_modules'));
    await run(folder, 'git', 'init');
    await run(folder, 'git', 'add', '.');

    const apps = KINDS.map(([name]) => `apps/${name}-connector/`);
    for (const [name, kind] of KINDS) {
      await run(folder, 'node', 'dist/apps/cli/main.js', 'new', 'connector', name, kind);
      await run(folder, 'npx', 'nx', 'build', `${name}-connector`);
    }
    expect((await run(folder, 'git', 'status', '--short')).match(/^.[^ ].*/gm)).toEqual(apps.map((app) => `?? ${app}`));
    await run(folder, 'npx', 'prettier', '--check', ...apps);
    expect(await run(folder, 'npm', 'run', 'jest', '--', '--runInBand', ...apps)).toContain('2 passed, 2 total');
    await syncsLines(scene, folder, [SOURCE, DESTINATION]);
  });
}
