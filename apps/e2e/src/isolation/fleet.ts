import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { freePort, startKafka, startRedis, type LocalKafka, type LocalRedis } from '@millrace/local-servers';
import {
  CLUSTER_APPS,
  createDatabase,
  FULL_SIZE,
  startCluster,
  startProxy,
  testPostgres,
  waitFor,
  type Cluster,
  type ClusterApp,
  type Database,
  type TcpProxy,
} from '@millrace/testing';
import { eventually } from '../support/eventually';
import { listTopics, recordCounts } from '../support/kafka-admin';
import type { Listener } from '../support/listener';
import type { Rig } from '../support/rig';
import { Scene } from '../support/scene';

export const CASE_TIMEOUT_MS = (FULL_SIZE ? 6 : 2) * 60_000;
/** Long enough to install the servers first. */
const START_TIMEOUT_MS = 20 * 60_000;

/** Waits until a listener's cut is over, and it has `count` partitions of the topic. */
export function takesLanes(listener: Listener, topic: string, ordering: string, count = 1) {
  const partitions = Array.from({ length: count }, () => expect.any(Number));
  return listener.shows({ state: 'Running', lanes: { topic, ordering, partitions, cutting: false } });
}

/** Two replicas of every app with default settings, and a broker and a Redis of their own, for one `describe`. */
export class Fleet {
  cluster: Cluster;
  kafka: LocalKafka;
  redis: LocalRedis;
  /** All traffic to the broker passes through it. */
  proxy: TcpProxy;
  private store: Database;

  constructor() {
    beforeAll(() => this.start(), START_TIMEOUT_MS);
    afterAll(() => this.stop());
  }

  get api() {
    return this.cluster.api;
  }

  replicas(app: ClusterApp) {
    return this.cluster.processes.filter((process) => process.app === app);
  }

  /** A replica that works for the listener. Without one, a replica that runs any pump. */
  hostOf(app: ClusterApp, listener?: Listener) {
    return waitFor(`a ${app} at work`, async () => {
      for (const replica of this.replicas(app)) {
        if ((await replica.pumps()).some((pump) => !listener || pump.listener === listener.name)) return replica;
      }
      return undefined;
    });
  }

  async workers() {
    return (await this.api.get<any>('/v1/workers')).items;
  }

  /** Waits until so many workers are listed, and each partition of the default topic has one thread. */
  hasWorkers(count: number) {
    return eventually(`${count} workers to share the default topic`, async () => {
      const workers = await this.workers();
      expect(workers).toHaveLength(count);
      const threads = workers.flatMap(({ threads }) => threads).filter(({ topic }) => topic === 'default');
      expect(threads.flatMap(({ partitions }) => partitions).sort((a, b) => a - b)).toEqual([...Array(100).keys()]);
    });
  }

  topicShows(name: string, expected: Record<string, unknown>) {
    return eventually(`the status of the topic ${name}`, async () =>
      expect(await this.api.get(`/v1/topics/${encodeURIComponent(name)}`)).toMatchObject(expected),
    );
  }

  /** Gives the name of its Kafka topic. */
  async putTopic(name: string, size: string): Promise<string> {
    return (await this.api.put<any>(`/v1/topics/${encodeURIComponent(name)}`, { size })).kafkaTopic;
  }

  /** How many records each partition of a Kafka topic has had, or null if there is no such topic. */
  async recordCounts(topic: string) {
    const rig = { brokers: this.kafka.brokers } as Rig;
    return (await listTopics(rig)).includes(topic) ? recordCounts(rig, topic) : null;
  }

  async scene() {
    return Scene.open(this.api, (await testPostgres()).url);
  }

  /** A case with a source and a target database of its own. */
  test(name: string, run: (scene: Scene) => Promise<void>) {
    test(name, async () => (await this.scene()).play(run), CASE_TIMEOUT_MS);
  }

  /** Starts again whatever a case has ended. */
  async revive() {
    await Promise.all(this.cluster.processes.filter(({ running }) => !running).map((app) => app.restart()));
    await this.hasWorkers(2);
  }

  private async start() {
    const port = await freePort();
    this.proxy = await startProxy(`127.0.0.1:${port}`);
    this.redis = await startRedis();
    this.store = await createDatabase((await testPostgres()).url);
    this.kafka = await startKafka({ port, settings: { 'advertised.listeners': `PLAINTEXT://${this.proxy.url}` } });
    this.cluster = await startCluster({
      databaseUrl: this.store.url,
      brokers: [this.proxy.url],
      redisUrl: this.redis.url,
    });
    await Promise.all(CLUSTER_APPS.map((app) => this.cluster.addReplica(app)));
  }

  private async stop() {
    await this.cluster?.stop();
    await Promise.all([this.kafka?.stop(), this.redis?.stop(), this.store?.drop(), this.proxy?.close()]);
  }
}
