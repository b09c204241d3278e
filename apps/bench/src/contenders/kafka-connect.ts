import { startKafka, startKafkaConnect, type LocalKafkaConnect, type MavenProject } from '@millrace/local-servers';
import { ApiClient, createTopics } from '@millrace/testing';
import type { Arena } from '../arena';
import type { OnOutput } from './contender';

export interface Connect extends LocalKafkaConnect {
  readonly brokers: readonly string[];
  readonly api: ApiClient;
}

/** A broker and a tuned worker, until the arena ends. Its connectors find the arena's passwords in their environment. */
export async function hostConnect(
  arena: Arena,
  plugins: readonly MavenProject[],
  topics: readonly string[],
  onOutput: OnOutput,
): Promise<Connect> {
  const { brokers } = arena.host(await startKafka());
  if (topics.length > 0) await createTopics(brokers, Object.fromEntries(topics.map((topic) => [topic, 1])));
  const env = {
    SOURCE_PASSWORD: new URL(arena.source.url).password,
    TARGET_PASSWORD: new URL(arena.target.url).password,
  };
  const jvmOptions = ['-Xms2g', '-Xmx2g', '-XX:+UseParallelGC'];
  const connect = arena.host(await startKafkaConnect({ brokers, plugins, env, jvmOptions, onOutput }));
  arena.dependOn('Kafka Connect', connect.worker.exited);
  return { ...connect, brokers, api: new ApiClient(connect.url) };
}
