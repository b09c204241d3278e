import { readdirSync, readFileSync } from 'node:fs';
import { symlink } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Container, run, type Image } from '@millrace/local-pods';
import { findPostgresTool, findTool, NO_SERVERS, startPostgres, startRedis, Watchdog } from '@millrace/local-servers';
import { createDatabase, openDatabase, REPOSITORY, testKafka } from '@millrace/testing';

const filesIn = (folder: string) =>
  Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'utf8')]));

/** docker-compose.yml in a folder of its own, played with local processes. Nothing here speaks to a Docker engine. */
export class ComposeProject {
  services: Record<string, any>;
  serverUrl: string;
  readonly folder: string;
  /** From a service's name and port to what stands for it. */
  private readonly addresses: Record<string, string> = {};
  private readonly cleanups: (() => Promise<unknown>)[] = [];

  constructor(private readonly image: () => Image) {
    const { folder, watchdog } = Watchdog.withTempFolder('compose');
    this.folder = folder;
    this.cleanups.push(() => watchdog.close());
  }

  async checkOut() {
    for (const path of ['docker-compose.yml', 'deploy']) await symlink(join(REPOSITORY, path), join(this.folder, path));
  }

  async config() {
    const command = [await findTool('docker-compose'), 'config', '--format', 'json'];
    ({ services: this.services } = JSON.parse(
      await run(command, { cwd: this.folder, env: { ...NO_SERVERS, HOME: this.folder } }),
    ));
  }

  /** PostgreSQL and Redis get the file's settings, passwords and first SQL. */
  async startServers() {
    const { postgres, redis } = this.services;
    const settings = Object.fromEntries(
      postgres.command.slice(1).flatMap((word) => (word === '-c' ? [] : [word.split('=')])),
    );
    const server = this.keep(await startPostgres({ settings: { ...settings, fsync: 'off' } }));
    const { POSTGRES_DB: name, POSTGRES_PASSWORD: password } = postgres.environment;
    const first = await createDatabase(server.url, { name });
    const scripts = postgres.volumes
      .filter(({ type }) => type === 'bind')
      .sort((a, b) => a.target.localeCompare(b.target));
    const files = scripts.map(({ source }) => `--file=${source}`);
    await run([await findPostgresTool('psql'), '--no-psqlrc', '--set=ON_ERROR_STOP=1', ...files, first.url]);
    await first.query(`alter role postgres password '${password}'`).finally(() => first.close());
    this.serverUrl = Object.assign(new URL(server.url), { password }).href;

    const cache = this.keep(await startRedis({ config: [`requirepass ${redis.command.at(-1)}`] }));
    Object.assign(this.addresses, {
      'postgres:5432': `127.0.0.1:${server.port}`,
      'redis:6379': `127.0.0.1:${cache.port}`,
      [this.services.kafka.environment.KAFKA_ADVERTISED_LISTENERS.split('//')[1]]: (await testKafka()).brokers.join(),
    });
  }

  database(name: string) {
    const database = openDatabase(this.serverUrl, name);
    this.cleanups.push(() => database.close());
    return database;
  }

  /** The broker is shared with other tests, so the topics get a prefix of their own. */
  container(name: string) {
    const { command, environment, tmpfs = [], volumes = [] } = this.services[name];
    const resolve = (text: string) => text.replace(/[\w-]+:\d+\b/g, (address) => this.addresses[address] ?? address);
    const env = Object.fromEntries(Object.entries(environment).map(([key, text]) => [key, resolve(text as string)]));
    const container = new Container(this.image(), {
      name,
      args: command,
      env: { ...env, MILLRACE_NAMESPACE: `compose_${process.pid}` },
      volumes: Object.fromEntries([
        ...tmpfs.map((path) => [path, {}]),
        ...volumes.map(({ source, target }) => [target, filesIn(source)]),
      ]),
    });
    this.addresses[`${name}:${env.MILLRACE_PORT}`] = `${container.address}:${env.MILLRACE_PORT}`;
    return container;
  }

  /** Starts an app, and waits until its health check passes. */
  async up(name: string) {
    const container = this.container(name);
    const { process, stop } = container.start();
    this.cleanups.push(() => stop(30_000));
    // Each check starts Node, so none is made until it can pass.
    await process.ready(async () => {
      process.expectOutput('Started.');
      await container.exec(this.services[name].healthcheck.test.slice(1));
    });
    return { container, process };
  }

  /** The service's own loop, left after one turn. */
  async trade() {
    const { command, environment } = this.services.trade;
    const [PGHOST, PGPORT] = this.addresses[`${environment.PGHOST}:${environment.PGPORT}`].split(':');
    const PATH = `${dirname(await findPostgresTool('psql'))}:${process.env.PATH}`;
    await run(command.with(-1, command.at(-1).replace('; done', ' || exit; break; done')), {
      env: { ...environment, PGHOST, PGPORT, PATH },
    });
  }

  async down() {
    for (const cleanup of this.cleanups.reverse()) await cleanup();
  }

  private keep<Server extends { stop(): Promise<unknown> }>(server: Server) {
    this.cleanups.push(() => server.stop());
    return server;
  }
}
