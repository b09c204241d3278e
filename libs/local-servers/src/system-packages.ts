import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline/promises';
import { MillraceError } from '@millrace/contracts';
import { INSTALL_TIMEOUT_MS, isRoot, runInstaller, withInstallLock, type Log } from './cache';

/** Its name in each package manager that has it. */
export interface SystemPackages {
  readonly title: string;
  readonly apt?: string;
  readonly dnf?: string;
  readonly brew?: string;
}

interface SystemInstaller {
  readonly tool: string;
  readonly key: 'apt' | 'dnf' | 'brew';
  readonly needsRoot: boolean;
  /** Shell commands, made of this library's own constants. */
  commands(packages: SystemPackages): string[];
}

export const SYSTEM_INSTALLERS: readonly SystemInstaller[] = [
  {
    tool: 'apt-get',
    key: 'apt',
    needsRoot: true,
    commands: ({ apt }) => ['apt-get update', `apt-get install -y --no-install-recommends ${apt}`],
  },
  { tool: 'dnf', key: 'dnf', needsRoot: true, commands: ({ dnf }) => [`dnf install -y ${dnf}`] },
  { tool: 'brew', key: 'brew', needsRoot: false, commands: ({ brew }) => [`brew install ${brew}`] },
];

export function installCommand(installer: SystemInstaller, packages: SystemPackages): string {
  const prefix = installer.needsRoot && !isRoot() ? 'sudo ' : '';
  return installer
    .commands(packages)
    .map((command) => prefix + command)
    .join(' && ');
}

async function agreed(question: string): Promise<boolean> {
  if (!process.stdin.isTTY) return false;
  const terminal = createInterface({ input: process.stdin, output: process.stderr, terminal: false });
  return /^y/i.test(await terminal.question(`${question} [y/N] `).finally(() => terminal.close()));
}

/** Root installs at once. Anyone else is asked first, and so needs a terminal. */
export async function installWithSystem(
  installer: SystemInstaller,
  packages: SystemPackages,
  hasSudo: boolean,
  log: Log,
): Promise<void> {
  const command = installCommand(installer, packages);
  if (installer.needsRoot && isRoot()) {
    // Package managers refuse to run twice at once.
    await withInstallLock(installer.tool, async () => {
      log(`Installing ${packages.title}: ${command}`);
      const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
      await runInstaller({ name: installer.tool, file: '/bin/sh', args: ['-c', command], env });
    });
  } else if ((hasSudo || !installer.needsRoot) && (await agreed(`${packages.title} is needed. Run "${command}"?`))) {
    const shell = spawn(command, { shell: true, stdio: 'inherit', timeout: INSTALL_TIMEOUT_MS });
    const [code] = (await once(shell, 'exit')) as [number | null];
    if (code !== 0) throw new MillraceError('INSTALL_FAILED', `"${command}" failed`);
  }
}
