import { execFile } from 'node:child_process';
import { mkdir, mkdtemp, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { blocksOf, REPOSITORY } from '@millrace/testing';

export const [SOURCE, DESTINATION] = ['lines-in', 'lines-out'];

/** Without what npm and Jest tell their children about this repository. */
export const OUTSIDE_ENV = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(MILLRACE_|NX_|JEST_|npm_(package|lifecycle|config_local))/.test(name),
  ),
);

/** Gives what it printed, and fails with that too. */
export async function run(cwd: string, file: string, ...args: string[]) {
  const { stdout, stderr } = await promisify(execFile)(file, args, { cwd, env: OUTSIDE_ENV, maxBuffer: 2 ** 26 }).catch(
    (error) => Promise.reject(Object.assign(error, { message: `${error.message}\n${error.stdout}` })),
  );
  return stdout + stderr;
}

export const programsOf = (page: string) =>
  blocksOf(page).flatMap(({ language, code }) => (language === 'js' ? code : []));

async function link(target: string, path: string) {
  await mkdir(dirname(path), { recursive: true });
  await symlink(target, path);
}

export const tempFolder = () => mkdtemp(join(tmpdir(), 'millrace-package-'));

export async function pack(folder: string) {
  await run(folder, 'npm', 'pack', REPOSITORY, '--ignore-scripts');
  const { version } = JSON.parse(await readFile(join(REPOSITORY, 'package.json'), 'utf8'));
  return join(folder, `millrace-${version}.tgz`);
}

/** The tarball, unpacked in an empty folder beside links to what it declares, and to a compiler. */
export class Installed {
  readonly root: string;
  readonly cli: string;
  private projects?: Promise<unknown>;

  private constructor(readonly folder: string) {
    this.root = join(folder, 'node_modules/millrace');
    this.cli = join(this.root, 'dist/apps/cli/main.js');
  }

  static async open() {
    const installed = new Installed(await tempFolder());
    const { folder, root } = installed;
    await mkdir(root, { recursive: true });
    await run(root, 'tar', '-xzf', await pack(folder), '--strip-components=1');
    const { dependencies } = JSON.parse(await readFile(join(root, 'package.json'), 'utf8'));
    for (const name of [...Object.keys(dependencies), 'typescript', '@types/node', '.bin/tsc'])
      await link(join(REPOSITORY, 'node_modules', name), join(folder, 'node_modules', name));

    const guide = programsOf('docs/connectors.md');
    await mkdir(join(folder, 'helpdesk'));
    await writeFile(join(folder, 'helpdesk/package.json'), '{"type": "module"}');
    await writeFile(join(folder, 'helpdesk/helpdesk.mjs'), guide.slice(0, -1).join('\n'));
    await writeFile(join(folder, 'helpdesk/main.js'), guide.at(-1));
    await link(join(folder, 'helpdesk'), join(folder, 'apps/helpdesk-connector'));
    return installed;
  }

  /** For `AppProcess`. */
  get connectorApps() {
    return { builtApps: join(this.folder, 'apps') };
  }

  /** Generates a source and a destination, once, and has each build itself and pass its own tests. */
  generated() {
    const generate = async (name: string, kind: string) => {
      await run(this.folder, this.cli, 'new', 'connector', name, kind);
      await link(join(this.folder, name, 'dist'), join(this.folder, `apps/${name}-connector`));
      return run(join(this.folder, name), 'npm', 'test');
    };
    this.projects ??= Promise.all([generate(SOURCE, '--source'), generate(DESTINATION, '--destination')]);
    return this.projects as Promise<string[]>;
  }

  remove() {
    return rm(this.folder, { recursive: true, force: true });
  }
}
