import { MillraceError } from '@millrace/contracts';
import { createDurableTopics, factsOfTopics, type KafkaClient, type TopicFacts } from '@millrace/kafka';
import type { Admin } from 'kafkajs';
import type { Routing, Spread } from './routing';
import { twinsOf } from './topic-name';

/** How soon new partitions and a changed limit are noticed. */
const FACTS_LAST_MS = 30_000;
/** An outbox can name any number. */
const MAX_KNOWN = 20_000;

/** `partitions` are those that get records. */
export interface Topic extends TopicFacts {
  readonly name: string;
}

/** Throws unless the topic, which is missing if it has no facts, fits what the properties ask of it. */
export function requireFit(name: string, { count = 0, by, needsTopic }: Spread, facts: TopicFacts | undefined): void {
  const refuse = (message: string, fix: string): never => {
    throw new MillraceError('KAFKA_TOPIC_UNSUITABLE', message, { fix, path: 'destination.properties' });
  };
  if (!facts && needsTopic) {
    refuse(
      `PARTITION_AUTO takes the number of partitions from the topic ${name}, which does not exist.`,
      `Create the topic, or set PARTITION_TOPIC_${name} to have it created.`,
    );
  }
  if (facts && count > facts.partitions) {
    refuse(
      `${by} asks for ${count} partitions, and the topic ${name} has ${facts.partitions}.`,
      'Add partitions to the topic, or lower the number.',
    );
  }
}

export function administer<T>(
  kafka: KafkaClient,
  work: (admin: Admin) => Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  return kafka.withLink((link) => link.administer(work), signal);
}

export interface Findings {
  /** Of those that exist. */
  readonly found: Map<string, TopicFacts>;
  /** For each that cannot be made, the topic in its way. */
  readonly twins: Map<string, string>;
}

export async function findTopics(admin: Admin, names: readonly string[]): Promise<Findings> {
  const existing = new Set(await admin.listTopics());
  const found = await factsOfTopics(
    admin,
    names.filter((name) => existing.has(name)),
  );
  return {
    found,
    twins: twinsOf(
      names.filter((name) => !existing.has(name)),
      existing,
    ),
  };
}

/** Throws if Kafka would not make the topic. Where a row chose it, that row alone is at fault. */
export function requireNoTwin(name: string, twin: string | undefined, { config }: Routing): void {
  if (twin === undefined) return;
  const why = `differs from the topic ${twin} only in "." and "_", which Kafka does not allow.`;
  const column = config.outbox?.topic;
  if (column) throw new MillraceError('RECORD_REJECTED', `The topic in its column ${column} ${why}`);
  throw new MillraceError('KAFKA_TOPIC_UNSUITABLE', `The topic ${name} ${why}`, {
    fix: 'Give another topicPrefix, or map the table to another topic.',
    path: 'destination.properties',
  });
}

/** The topics that a writer uses. It makes those that are missing. */
export class Topics {
  private readonly known = new Map<string, Topic>();
  private staleAt = 0;

  constructor(
    private readonly kafka: KafkaClient,
    private readonly routing: Routing,
    private readonly signal: AbortSignal,
  ) {}

  /** Of the names last given to `ensure`. */
  get(name: string): Topic {
    return this.known.get(name) as Topic;
  }

  async ensure(names: ReadonlySet<string>): Promise<void> {
    if (performance.now() > this.staleAt || this.known.size > MAX_KNOWN) {
      this.known.clear();
      this.staleAt = performance.now() + FACTS_LAST_MS;
    }
    const unknown = [...names].filter((name) => !this.known.has(name));
    if (unknown.length === 0) return;
    const ask = <T>(work: (admin: Admin) => Promise<T>): Promise<T> => administer(this.kafka, work, this.signal);
    const { found, twins } = await ask((admin) => findTopics(admin, unknown));
    for (const name of unknown) {
      requireNoTwin(name, twins.get(name), this.routing);
      requireFit(name, this.routing.spreadOf(name), found.get(name));
    }

    const missing = unknown.filter((name) => !found.has(name));
    if (missing.length > 0) {
      const wanted = missing.map((topic) => ({ topic, numPartitions: this.routing.spreadOf(topic).count }));
      await ask((admin) => createDurableTopics(admin, wanted));
      for (const [name, facts] of await ask((admin) => factsOfTopics(admin, missing))) found.set(name, facts);
    }
    for (const [name, facts] of found) {
      const spread = this.routing.spreadOf(name);
      // Another writer may have made it meanwhile.
      requireFit(name, spread, facts);
      this.known.set(name, { ...facts, name, partitions: spread.count ?? facts.partitions });
    }
  }
}
