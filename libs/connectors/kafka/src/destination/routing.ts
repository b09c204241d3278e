import { dottedName, isSameTable, type JsonObject, type TableName } from '@millrace/contracts';
import { configOf, invalid, type KafkaConfig } from './config';
import { readProperties, type KcopProperties } from './kcop-properties';
import { asTopicName, whyNoTopicName } from './topic-name';

const DEFAULT_NAMESPACE = 'millrace';

/** Which of a topic's partitions get records, and the property that says so. */
export interface Spread {
  /** The first so many. Left out: all. */
  readonly count?: number;
  readonly by?: string;
  readonly needsTopic?: boolean;
}

/** A destination's config, and where it sends each table. Connects to nothing. */
export class Routing {
  readonly config: KafkaConfig;
  readonly properties: KcopProperties;
  /** Left out if neither the destination nor its properties give one. */
  readonly givenPrefix: string | undefined;
  readonly prefix: string;

  constructor(
    destination: JsonObject,
    private readonly namespace = DEFAULT_NAMESPACE,
  ) {
    this.config = configOf(destination);
    this.properties = readProperties(this.config.properties);
    const [own, pasted] = [this.config.topicPrefix, this.properties.topicPrefix];
    const why = own !== undefined && whyNoTopicName(own);
    if (why) throw invalid('topicPrefix', `topicPrefix ${why}.`, 'Write it like shop or cdc.shop.');
    if (own && pasted && own !== pasted)
      throw invalid('topicPrefix', 'topicPrefix and the property topic.prefix differ.', 'Give one of them.');
    this.givenPrefix = own ?? pasted;
    this.prefix = this.givenPrefix ?? namespace;
  }

  defaultTopicOf({ schema, name }: TableName): string {
    return asTopicName(`${this.prefix}.${schema}.${name}`);
  }

  /** Throws if it is no name that may be written to. */
  topicOf(table: TableName): string {
    const topic = this.mappedTopicOf(table) ?? this.defaultTopicOf(table);
    const why = this.whyUnfit(topic);
    if (!why) return topic;
    const message = `The topic of ${dottedName(table)}, ${topic}, ${why}.`;
    throw invalid('topicPrefix', message, 'Give another topicPrefix, or map the table to another topic.');
  }

  /** Throws if two tables would share a topic though no property says so. Their keys would then be mixed up. */
  requireApart(tables: readonly TableName[]): void {
    if (this.config.outbox) return;
    const owners = new Map<string, TableName>();
    for (const table of tables.filter((each) => !this.mappedTopicOf(each))) {
      const topic = this.defaultTopicOf(table);
      const owner = owners.get(topic) ?? table;
      owners.set(topic, owner);
      if (isSameTable(owner, table)) continue;
      const [one, other] = [owner, table].map(dottedName);
      const fix = `Give one a topic of its own, by the property MAP_TABLE_${this.prefix}.${other}.`;
      throw invalid('properties', `${one} and ${other} would both go to the topic ${topic}.`, fix);
    }
  }

  headerColumnsOf(table: TableName): readonly string[] {
    return this.lineFor(table, this.properties.headerColumns) ?? [];
  }

  /** Continues a sentence about the topic. */
  whyUnfit(topic: string): string | undefined {
    const isOwn = ['changes.', 'worker.', 'control.'].some((kind) =>
      `${topic}.`.startsWith(`${this.namespace}.${kind}`),
    );
    return isOwn ? "must not be named like Millrace's own" : whyNoTopicName(topic);
  }

  spreadOf(topic: string): Spread {
    const { partitionTopic, partitionDefault, partitionAuto } = this.properties;
    if (partitionTopic.has(topic)) return { count: partitionTopic.get(topic), by: `PARTITION_TOPIC_${topic}` };
    if (partitionDefault) return { count: partitionDefault, by: 'PARTITION_DEFAULT' };
    if (partitionAuto) return { by: 'PARTITION_AUTO', needsTopic: true };
    return partitionTopic.size > 0 || partitionAuto === false ? { count: 1 } : {};
  }

  private mappedTopicOf(table: TableName): string | undefined {
    const { mapAll, mapTable, mapDefault } = this.properties;
    return mapAll ?? this.lineFor(table, mapTable) ?? mapDefault;
  }

  /** A property may name a table's topic with its characters as they are, or as Kafka needs them. */
  private lineFor<Line>(table: TableName, lines: ReadonlyMap<string, Line>): Line | undefined {
    return lines.get(`${this.prefix}.${dottedName(table)}`) ?? lines.get(this.defaultTopicOf(table));
  }
}
