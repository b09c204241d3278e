import {
  DEBEZIUM_JDBC_SINK,
  DEBEZIUM_POSTGRES,
  DEBEZIUM_VERSION,
  startKafka,
  startKafkaConnect,
  type LocalKafkaConnect,
  type MavenProject,
} from '@millrace/local-servers';
import { ApiClient } from '@millrace/testing';
import kafkajs from 'kafkajs';
import type { Arena } from '../arena';
import { SHAPES } from '../shapes/catalog';
import type { Contender, OnOutput } from './contender';
import {
  TOPIC,
  sinkSettings,
  snapshotSettings,
  sourceSettings,
  type Properties,
  shapeSettings,
  topicOf,
} from './debezium-settings';

export const DEBEZIUM_TITLE = `Debezium ${DEBEZIUM_VERSION}, tuned`;

/** A tuned worker, until the arena ends. Its connectors find the arena's passwords in their environment. */
export async function hostConnect(
  arena: Arena,
  brokers: readonly string[],
  plugins: readonly MavenProject[],
  onOutput: OnOutput,
): Promise<LocalKafkaConnect> {
  const env = {
    SOURCE_PASSWORD: new URL(arena.source.url).password,
    TARGET_PASSWORD: new URL(arena.target.url).password,
  };
  const jvmOptions = ['-Xms2g', '-Xmx2g', '-XX:+UseParallelGC'];
  const connect = arena.host(await startKafkaConnect({ brokers, plugins, env, jvmOptions, onOutput }));
  arena.dependOn('Kafka Connect', connect.worker.exited);
  return connect;
}

async function createTopics(brokers: string[], topics: readonly string[]): Promise<void> {
  const admin = new kafkajs.Kafka({ brokers, logLevel: kafkajs.logLevel.NOTHING }).admin();
  await admin.connect();
  await admin
    .createTopics({ topics: topics.map((topic) => ({ topic })), waitForLeaders: false })
    .finally(() => admin.disconnect());
}

async function startWorker(
  arena: Arena,
  connectors: readonly Properties[],
  onOutput: OnOutput,
  topics = [TOPIC],
): Promise<LocalKafkaConnect> {
  const { brokers } = arena.host(await startKafka());
  await createTopics(brokers, topics);
  const connect = await hostConnect(arena, brokers, [DEBEZIUM_POSTGRES, DEBEZIUM_JDBC_SINK], onOutput);
  for (const connector of connectors) await connect.put(connector);
  return connect;
}

async function requireStreaming({ source }: Arena): Promise<void> {
  const streaming = await source.query(`select from pg_stat_replication where state = 'streaming'`);
  if (streaming.length === 0) throw new Error('it is not streaming');
}

/** Debezium's source and its JDBC sink in one Kafka Connect worker, with the best settings found for each profile. */
export const debezium: Contender = {
  name: 'debezium',
  title: DEBEZIUM_TITLE,
  usesJvm: true,
  keepsSourceCommitTime: false,
  async start(arena, profile, onOutput) {
    const connectors = [
      sourceSettings(new URL(arena.source.url), profile),
      sinkSettings(new URL(arena.target.url), profile),
    ];
    const { worker } = await startWorker(arena, connectors, onOutput);
    await worker.ready(() => requireStreaming(arena));
    return [worker.pid];
  },
  async startCopier(arena, onOutput) {
    const sink = sinkSettings(new URL(arena.target.url), 'throughput');
    const { worker, url } = await startWorker(arena, [sink], onOutput);
    const api = new ApiClient(url);
    await worker.ready(() => api.get(`/connectors/${sink.name}/tasks/0/status`));
    return {
      async begin(name) {
        await api.put(`/connectors/${name}/config`, snapshotSettings(new URL(arena.source.url), name));
        return () => api.delete(`/connectors/${name}`);
      },
    };
  },
  async startMirrors(arena, onOutput) {
    const connect = await startWorker(
      arena,
      [],
      onOutput,
      SHAPES.flatMap(({ tables }) => tables.map(topicOf)),
    );
    const api = new ApiClient(connect.url);
    return {
      pids: [connect.worker.pid],
      setsRowsAside: false,
      async begin(shape, targetUrl) {
        const connectors = shapeSettings(new URL(arena.source.url), new URL(targetUrl), shape);
        for (const connector of connectors) await connect.put(connector);
        await connect.worker.ready(() => requireStreaming(arena));
        return async () => {
          for (const { name } of connectors) await api.delete(`/connectors/${name}`);
        };
      },
    };
  },
};
