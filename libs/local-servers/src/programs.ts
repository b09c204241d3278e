import { execFile } from 'node:child_process';
import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { MillraceError, messageOf } from '@millrace/contracts';
import { installOnce, installed, runInstaller, type Log } from './cache';
import { SYSTEM_INSTALLERS, installCommand, installWithSystem, type SystemPackages } from './system-packages';

export interface Program extends SystemPackages {
  readonly title: string;
  /** Its name, or each that it goes by. */
  readonly executable: string | readonly string[];
  /** Where packages put it, besides `PATH`. */
  readonly folders: readonly string[];
  /** A conda-forge package, perhaps with `=version`. */
  readonly conda?: string;
  /** Whether the system's package is tried before conda-forge's. */
  readonly prefersSystem?: boolean;
  /** Zero for a copy that will not do. The highest wins, and the first among equals. */
  rank(file: string): Promise<number>;
}

export const execute = promisify(execFile);

/** The `rank` of a program of which any version will do. */
export const anyThatRuns = (file: string): Promise<number> => execute(file, ['--version']).then(() => 1);

const pathFolders = (): string[] => (process.env.PATH ?? '').split(delimiter).filter(Boolean);

export const onPath = (name: string): boolean => pathFolders().some((folder) => existsSync(join(folder, name)));

/** `<parent>/<each entry>/<below>`, for packages that install versions side by side. */
export function versionedFolders(parent: string, below: string): string[] {
  return existsSync(parent) ? readdirSync(parent).map((entry) => join(parent, entry, below)) : [];
}

export const homebrewFolders = (): string[] =>
  ['/opt/homebrew/opt', '/usr/local/opt', '/home/linuxbrew/.linuxbrew/opt'].flatMap((parent) =>
    versionedFolders(parent, 'bin'),
  );

type CondaPackage = { readonly title: string; readonly conda: string };

const cacheName = (program: CondaPackage): string => program.conda.replace('=', '-');

/** Leads to the folder that holds its siblings, unless it is a program that acts by the name it was called by. */
function followLink(file: string): string {
  const target = realpathSync(file);
  return basename(target) === basename(file) ? target : file;
}

async function find(program: Program): Promise<string | undefined> {
  const { title, conda } = program;
  const cacheNames = conda ? [cacheName({ title, conda }), conda.split('=')[0]] : [];
  const cached = cacheNames.flatMap((name) => installed(name) ?? []);
  const files = [...pathFolders(), ...program.folders, ...cached.map((folder) => join(folder, 'bin'))]
    .flatMap((folder) => [program.executable].flat().map((name) => join(folder, name)))
    .filter((file) => existsSync(file))
    .map(followLink);
  const ranked = await Promise.all(
    [...new Set(files)].map(async (file) => ({ file, rank: await program.rank(file).catch(() => 0) })),
  );
  return ranked.filter(({ rank }) => rank > 0).sort((a, b) => b.rank - a.rank)[0]?.file;
}

/** The folder that it is installed in. Undefined if there is nothing to install it with. */
export async function installWithConda(program: CondaPackage, log: Log): Promise<string | undefined> {
  const conda = ['micromamba', 'mamba', 'conda'].find(onPath);
  if (!conda) return installed(cacheName(program));
  return installOnce(cacheName(program), async (folder) => {
    log(`Installing ${program.title} from conda-forge into ${folder}...`);
    const args = ['create', '--yes', '--quiet', '--prefix', folder, '--override-channels', '--channel', 'conda-forge'];
    await runInstaller({ name: conda, file: conda, args: [...args, program.conda] });
  });
}

/** The program's path, once it is installed. `describe` runs again after an install, which may add folders. */
export async function provide(describe: () => Program, log: Log): Promise<string> {
  const program = describe();
  const { title, conda } = program;
  const system = SYSTEM_INSTALLERS.find(({ tool, key }) => program[key] && onPath(tool));
  const failures: string[] = [];
  const installs = [
    async () => conda && installWithConda({ title, conda }, log),
    async () => system && installWithSystem(system, program, onPath('sudo'), log),
  ];
  let file = await find(program);
  for (const install of program.prefersSystem ? installs.reverse() : installs) {
    if (file) break;
    await install().catch((error: unknown) => failures.push(messageOf(error)));
    file = await find(describe());
  }
  if (file) return file;
  const command = system ? installCommand(system, program) : conda && `conda install --channel conda-forge ${conda}`;
  throw new MillraceError('PROGRAM_MISSING', [...failures, `${title} is not installed`].join('\n'), {
    fix: command ? `Install it with: ${command}` : 'Install it, and put it on PATH.',
  });
}
