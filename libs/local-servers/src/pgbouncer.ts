import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { logToStderr, type Log } from './cache';
import { LOOPBACK, freePort } from './ports';
import { accountFor } from './postgres-folder';
import { anyThatRuns, homebrewFolders, provide, type Program } from './programs';
import { startServer, type LocalServer } from './server';
import { Watchdog } from './watchdog';

export interface PgBouncerOptions {
  /** The server behind it. The URL's user may log in, to any database and to the console. */
  readonly serverUrl: string;
  /** Lines of its `[pgbouncer]` section. */
  readonly settings?: Readonly<Record<string, string>>;
  readonly log?: Log;
}

export interface LocalPgBouncer extends LocalServer {
  /** Leads a URL of the server through the pooler. */
  through(url: string): string;
}

const pgBouncer = (): Program => ({
  title: 'PgBouncer',
  executable: 'pgbouncer',
  folders: ['/usr/sbin', ...homebrewFolders()],
  conda: 'pgbouncer',
  apt: 'pgbouncer',
  dnf: 'pgbouncer',
  brew: 'pgbouncer',
  rank: anyThatRuns,
});

export async function startPgBouncer({
  serverUrl,
  settings,
  log = logToStderr,
}: PgBouncerOptions): Promise<LocalPgBouncer> {
  const file = await provide(pgBouncer, log);
  const port = await freePort();
  const server = new URL(serverUrl);
  const { folder, watchdog } = Watchdog.withTempFolder('pgbouncer');
  const own = {
    listen_addr: LOOPBACK,
    listen_port: port,
    unix_socket_dir: '',
    auth_type: 'scram-sha-256',
    auth_file: 'users',
    admin_users: server.username,
    ...settings,
  };
  const config = [
    ...['[databases]', `* = host=${server.hostname} port=${server.port || 5432}`],
    ...['[pgbouncer]', ...Object.entries(own).map((entry) => entry.join(' = '))],
  ];
  return startServer(
    { through: (url: string) => Object.assign(new URL(url), { host: `${LOOPBACK}:${port}` }).href },
    {
      port,
      watchdog,
      // It keeps nothing, and its gentler signals wait for the clients.
      stopSignal: 'SIGKILL',
      async prepare() {
        await writeFile(join(folder, 'pgbouncer.ini'), `${config.join('\n')}\n`);
        await writeFile(join(folder, 'users'), `"${server.username}" "${decodeURIComponent(server.password)}"\n`);
        return { name: 'PgBouncer', file, args: ['pgbouncer.ini'], cwd: folder, ...(await accountFor(folder)) };
      },
      probe: (process) => process.expectOutput('process up'),
    },
  );
}
