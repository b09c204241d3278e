import { isDeepStrictEqual } from 'node:util';
import {
  findConnector,
  problemOf,
  type ConnectionAttributes,
  type HeartbeatTopic,
  type KeyPublisher,
} from '@millrace/contracts';
import { ThrottledTask } from '@millrace/pipeline';
import type { EndContext } from './attempt';
import { routeOf } from './environment-parts';
import type { PumpEnvironment } from './runtime-options';

const SUBJECT = 'heartbeat topic';

/** Publishes the latest heartbeat beside the pump, which never waits for it: the store has the position. */
class HeartbeatPublisher {
  private readonly task = new ThrottledTask(
    0,
    () => this.publish(),
    (error) => this.warn(error),
  );
  private own: { attributes: ConnectionAttributes; publisher: KeyPublisher } | undefined;
  private wanted = '';
  private published: string | undefined;

  constructor(
    private readonly environment: PumpEnvironment,
    private readonly topic: HeartbeatTopic,
    private readonly context: EndContext,
  ) {
    context.signal.addEventListener('abort', () => void this.task.flush().then(() => this.own?.publisher.close()));
  }

  request(key: string): void {
    this.wanted = key;
    this.task.request();
  }

  private async publish(): Promise<void> {
    const { wanted, topic, context } = this;
    // As MongoDB's connector does, it leaves out a position that has not moved.
    if (wanted === this.published || context.signal.aborted) return;
    const publisher = topic.connection ? await this.open(topic.connection.id) : routeOf(this.environment);
    await publisher.publishKey(topic.name, wanted, context.signal);
    this.published = wanted;
    context.report({ warnings: { [SUBJECT]: null } });
  }

  /** An edit of this connection does not restart the pump. */
  private async open(connectionId: string): Promise<KeyPublisher> {
    const { store, connectors } = this.environment;
    const attributes = await store.connectionAttributes(connectionId);
    if (this.own && isDeepStrictEqual(attributes, this.own.attributes)) return this.own.publisher;
    const publisher = (await findConnector(connectors.connections, 'kafka').openPublisher?.(
      attributes,
    )) as KeyPublisher;
    this.own?.publisher.close();
    this.own = { attributes, publisher };
    return publisher;
  }

  private warn(error: unknown): void {
    if (this.context.signal.aborted) return;
    const warning = `Heartbeats are saved, but do not reach the topic ${this.topic.name}: ${problemOf(error).message}`;
    this.context.report({ warnings: { [SUBJECT]: warning } });
  }
}

/** A source's `onHeartbeat`. What it opens is closed when the signal is aborted. */
export function heartbeatsTo(
  environment: PumpEnvironment,
  topics: readonly HeartbeatTopic[],
  context: EndContext,
): (key: string) => void {
  const distinct = new Map(topics.map((topic) => [JSON.stringify(topic), topic]));
  const publishers = [...distinct.values()].map((topic) => new HeartbeatPublisher(environment, topic, context));
  context.report({ warnings: { [SUBJECT]: null } });
  return (key) => publishers.forEach((publisher) => publisher.request(key));
}
