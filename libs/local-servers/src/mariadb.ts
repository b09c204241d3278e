import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { isRoot, logToStderr, type Log } from './cache';
import { OwnedProcess, type Command } from './owned-process';
import { LOOPBACK, freePort } from './ports';
import { anyThatRuns, execute, homebrewFolders, provide, type Program } from './programs';
import { startServer, type LocalServer } from './server';
import { Watchdog } from './watchdog';

export interface MariaDbOptions {
  /** Server settings, over the defaults. */
  readonly settings?: Readonly<Record<string, string>>;
  readonly log?: Log;
}

export interface LocalMariaDb extends LocalServer {
  /** Logs in with every privilege, to no database. */
  readonly url: string;
}

const INITIALIZE_TIMEOUT_MS = 5 * 60_000;

// Only the process may die, never the machine: a commit is written, and not synced.
const DEFAULT_SETTINGS = {
  'bind-address': LOOPBACK,
  'skip-name-resolve': 'on',
  'character-set-server': 'utf8mb4',
  'max-connections': '400',
  'performance-schema': 'off',
  'innodb-flush-log-at-trx-commit': '2',
  'innodb-use-native-aio': 'off',
  'loose-innodb-log-file-size': '16M',
  'loose-mysqlx': 'off',
};

/** conda-forge has no MariaDB, so whoever may not install the system's package gets MySQL. */
const program = (): Program => ({
  title: 'MariaDB or MySQL',
  executable: 'mysqld',
  folders: ['/usr/sbin', '/usr/libexec', ...homebrewFolders()],
  conda: 'mysql-server',
  apt: 'mariadb-server-core mariadb-client-core',
  dnf: 'mariadb-server',
  brew: 'mariadb',
  prefersSystem: isRoot(),
  rank: anyThatRuns,
});

async function initializer(file: string, flags: readonly string[]): Promise<Pick<Command, 'file' | 'args'>> {
  const isMariaDb = (await execute(file, ['--version'])).stdout.includes('MariaDB');
  if (!isMariaDb) return { file, args: [...flags, '--initialize', '--innodb-flush-method=nosync'] };
  return { file: join(dirname(file), '../bin/mariadb-install-db'), args: [...flags, '--skip-test-db'] };
}

/** A temporary MariaDB server, or a MySQL one if that is what `mysqld` is. Its data outlives a `restart`. */
export async function startMariaDb({ settings, log = logToStderr }: MariaDbOptions = {}): Promise<LocalMariaDb> {
  const file = await provide(program, log);
  const [port, password] = [await freePort(), randomBytes(24).toString('hex')];
  const { folder, watchdog } = Watchdog.withTempFolder('mariadb');
  const [data, initFile] = [join(folder, 'data'), join(folder, 'init.sql')];
  const flagsOf = (values: object): string[] => Object.entries(values).map(([name, value]) => `--${name}=${value}`);
  const flags = [
    '--no-defaults',
    ...flagsOf({ datadir: data, tmpdir: folder, ...DEFAULT_SETTINGS, ...(isRoot() && { user: 'root' }) }),
  ];
  const command = { name: 'MariaDB', cwd: folder, env: { PATH: process.env.PATH, LC_ALL: 'C' } };
  return startServer(
    { url: `mysql://admin:${password}@${LOOPBACK}:${port}/` },
    {
      port,
      watchdog,
      stopSignal: 'SIGKILL',
      async prepare() {
        if (!existsSync(data)) {
          await new OwnedProcess({ ...command, ...(await initializer(file, flags)) }, watchdog).succeeded(
            INITIALIZE_TIMEOUT_MS,
          );
          // In a file, since any user can read a command line.
          const admin = `create user if not exists admin identified by '${password}';\ngrant all on *.* to admin with grant option;\n`;
          await writeFile(initFile, admin);
        }
        const own = { port, socket: join(folder, 'socket'), 'init-file': initFile, ...settings };
        return { ...command, file, args: [...flags, '--skip-log-bin', ...flagsOf(own)] };
      },
      probe: (process) => process.expectOutput('ready for connections'),
    },
  );
}
