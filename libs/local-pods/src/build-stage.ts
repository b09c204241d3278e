import { existsSync } from 'node:fs';
import { mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { REPOSITORY } from '@millrace/testing';
import { copyFromContext, textsOf, type Instruction } from './dockerfile';
import { run } from './run';

interface LockFile {
  readonly packages: Record<string, { dev?: boolean; devOptional?: boolean }>;
}

/** Without what npm, Nx and Jest tell their children about this repository. */
const BUILD_ENV = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(NX_|JEST_|NODE_ENV|npm_(package|lifecycle|config_local))/.test(name),
  ),
);

/** `root` stands for the stage's `/`. */
const runStep = (text: string, cwd: string, root: string): Promise<string> =>
  run(['sh', '-c', `umask 022 && ${text.replaceAll(' /', ' "$ROOT"/')}`], { cwd, env: { ...BUILD_ENV, ROOT: root } });

export async function playAll(stage: readonly Instruction[], root: string): Promise<void> {
  const cwd = join(root, textsOf(stage, 'WORKDIR')[0]);
  await mkdir(cwd, { recursive: true });
  for (const { verb, text } of stage) {
    if (verb === 'COPY') for (const path of text.split(' ').slice(0, -1)) await copyFromContext(path, cwd);
    if (verb === 'RUN') await runStep(text, cwd, root);
  }
}

/** Packs the repository as it is built. In place of the last step's install, it links the packages that this would take. */
export async function playPacking(stage: readonly Instruction[], root: string): Promise<void> {
  await mkdir(root);
  await runStep(textsOf(stage, 'RUN').at(-2) as string, REPOSITORY, root);
  const { packages } = JSON.parse(await readFile(join(root, 'app/package-lock.json'), 'utf8')) as LockFile;
  const paths = Object.entries(packages).flatMap(([path, { dev, devOptional }]) =>
    !dev && !devOptional && path.lastIndexOf('node_modules/') === 0 && existsSync(join(REPOSITORY, path)) ? path : [],
  );
  const copy = (how: string): Promise<string> =>
    run(['cp', how, '--parents', ...paths, join(root, 'app')], { cwd: REPOSITORY });
  // Hard links cannot cross file systems.
  await copy('-Rl').catch(() => copy('-Rf'));
}
