import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, lstatSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { messageOf } from '@millrace/contracts';
import { npmProject, PACKAGE_ROOT, readRequest, workspaceApp, type ConnectorRequest } from '@millrace/generators';
import type { Context } from './shell/command';
import { EXIT, type ExitCode } from './shell/exit-codes';

const GENERATORS = 'libs/generators/generators.json';

const exists = (path: string): boolean => !!lstatSync(path, { throwIfNoEntry: false });

function repositoryAround(folder: string): string | undefined {
  if (existsSync(join(folder, GENERATORS))) return folder;
  return dirname(folder) === folder ? undefined : repositoryAround(dirname(folder));
}

function generateInRepository(root: string, request: ConnectorRequest): string {
  const { folder } = workspaceApp(request, (path) => exists(join(root, path)));
  const generator = `${join(root, GENERATORS)}:connector`;
  const args = ['--no', '--', 'nx', 'generate', generator, request.name, `--${request.kind}`, '--no-interactive'];
  if (spawnSync('npx', args, { cwd: root, stdio: 'inherit' }).status !== 0) throw new Error('The Nx generator failed.');
  return join(root, folder);
}

function generateProject(request: ConnectorRequest): string {
  const { folder, files } = npmProject(request, exists);
  mkdirSync(folder);
  try {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    }
    // The package is on no registry, and this copy of it may be a temporary one.
    execFileSync('npm', ['pack', PACKAGE_ROOT, '--ignore-scripts', '--loglevel=error'], { cwd: folder, stdio: 'pipe' });
  } catch (error) {
    rmSync(folder, { recursive: true });
    throw error;
  }
  return resolve(folder);
}

export function newConnector({ io, terminal }: Context, given: Parameters<typeof readRequest>[0]): ExitCode {
  try {
    const request = readRequest(given);
    const root = repositoryAround(io.cwd);
    const folder = root ? generateInRepository(root, request) : generateProject(request);
    terminal.print(
      `Wrote the ${request.kind} ${request.name} in ${folder}. Its README.md says how to test and run it.`,
    );
    return EXIT.ok;
  } catch (error) {
    terminal.note(...messageOf(error).split('\n'));
    return EXIT.no;
  }
}
