import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { startKafka, type LocalKafka } from '@millrace/local-servers';
import {
  createDatabase,
  FULL_SIZE,
  startCluster,
  startStandalone,
  testKafka,
  testPostgres,
  testRedis,
  type Cluster,
  type ClusterApp,
  type Database,
  type Product,
  type Route,
  type Standalone,
} from '@millrace/testing';
import { Scene } from './scene';

const CASE_TIMEOUT_MS = (FULL_SIZE ? 15 : 4) * 60_000;
/** Long enough to install the servers first. */
export const START_TIMEOUT_MS = 20 * 60_000;

export interface RigOptions {
  /** The cases take turns, and the broker is theirs, since they stop processes or measure them. */
  readonly exclusive?: boolean;
  readonly env?: Record<string, string>;
}

/** One running product for all the cases of the enclosing `describe`. */
export class Rig {
  product: Product;
  brokers: string[];
  /** Only in an exclusive cluster. */
  kafka?: LocalKafka;
  private store?: Database;

  constructor(
    readonly route: Route,
    private readonly options: RigOptions = {},
  ) {
    beforeAll(() => this.start(), START_TIMEOUT_MS);
    afterAll(() => this.stop());
  }

  get cluster() {
    return this.product as Cluster;
  }

  get namespace() {
    return this.route === 'cluster' ? this.cluster.env.MILLRACE_NAMESPACE : 'millrace';
  }

  get processes() {
    return this.product.processes.filter(({ running }) => running);
  }

  /** The process that does this app's work. In standalone, one does it all. */
  app(name: ClusterApp) {
    return this.route === 'cluster' ? this.cluster.apps[name] : (this.product as Standalone).process;
  }

  /** A case with a source and a target database of its own. */
  test(name: string, run: (scene: Scene) => Promise<void>) {
    const register = this.options.exclusive ? test : test.concurrent;
    register(
      name,
      async () => {
        const scene = await Scene.open(this.product.api, (await testPostgres()).url);
        await scene.play(run);
      },
      CASE_TIMEOUT_MS,
    );
  }

  /** To be called after the other cases. */
  testLogs() {
    test('through all of this no app ended by itself, met an unexpected error or logged a secret', async () => {
      expect(this.processes).toHaveLength(this.route === 'cluster' ? 4 : 1);
      const lines = this.product.processes.flatMap(({ output }) => output.split('\n'));
      const secrets = [this.product.token, new URL((await testPostgres()).url).password].filter(
        ({ length }) => length > 12,
      );
      const alarming = ['UNEXPECTED', 'Warning: ', ...secrets];
      expect(lines.filter((line) => alarming.some((text) => line.includes(text)))).toEqual([]);
    });
  }

  private async start() {
    // Zones far from UTC and from each other, so that a value which passed through a Date would move.
    const env = { TZ: 'America/New_York', MILLRACE_LISTENER_RETRY_SECONDS: '1', ...this.options.env };
    if (this.route === 'direct') {
      this.product = await startStandalone(env);
      return;
    }
    const [postgres, redis] = await Promise.all([testPostgres(), testRedis()]);
    if (this.options.exclusive) this.kafka = await startKafka();
    this.brokers = (this.kafka ?? (await testKafka())).brokers;
    this.store = await createDatabase(postgres.url);
    this.product = await startCluster({
      databaseUrl: this.store.url,
      brokers: this.brokers,
      redisUrl: redis.url,
      env,
      appEnv: { 'worker-manager': { TZ: 'Asia/Tokyo' } },
    });
  }

  private async stop() {
    await this.product?.stop();
    await Promise.all([this.kafka?.stop(), this.store?.drop()]);
  }
}
