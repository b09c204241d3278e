import { randomBytes } from 'node:crypto';
import { dirname, join } from 'node:path';
import { findPostgresTool } from '@millrace/local-servers';
import {
  createDatabase,
  startCluster,
  startStandalone,
  testKafka,
  testPostgres,
  testRedis,
  type Environment,
  type Product,
} from '@millrace/testing';
import { Shell } from '../manual/shell';
import { Scene } from '../support/scene';

/** `folder` is a standalone that makes its own store and key. */
export type Shape = 'standalone' | 'cluster' | 'folder';

/** A Millrace that one case has to itself, and its operator's terminal. */
export class Install {
  product: Product;
  shell: Shell;
  env: Environment;

  constructor(readonly shape: Shape) {}

  static async play(shape: Shape, run: (install: Install, scene: Scene) => Promise<void>) {
    const install = new Install(shape);
    const { url } = await testPostgres();
    const store = await createDatabase(url);
    try {
      await install.open(store.url);
      await (await Scene.open(install.product.api, url)).play((scene) => run(install, scene));
    } finally {
      await install.product?.stop();
      await Promise.all([install.shell?.close(), store.drop()]);
    }
  }

  async stop() {
    for (const app of this.product.processes) app.kill('SIGTERM');
    await Promise.all(this.product.processes.map(({ exited }) => exited));
  }

  async start(env?: Environment) {
    await Promise.all(this.product.processes.map((app) => app.restart(env)));
  }

  private async open(databaseUrl: string) {
    const given = { MILLRACE_DATABASE_URL: databaseUrl, MILLRACE_SECRET_KEY: randomBytes(32).toString('hex') };
    const settings = this.shape === 'folder' ? {} : given;
    this.shell = new Shell(settings, [dirname(await findPostgresTool('psql'))]);
    const env = (this.env = {
      ...settings,
      MILLRACE_DATA_DIR: join(this.shell.folder, '.millrace'),
      MILLRACE_LISTENER_RETRY_SECONDS: '1',
      MILLRACE_DEFAULT_TOPIC_PARTITIONS: '2',
    });
    this.product =
      this.shape === 'cluster'
        ? await startCluster({ databaseUrl, ...(await testKafka()), redisUrl: (await testRedis()).url, env })
        : await startStandalone(env);
  }
}
