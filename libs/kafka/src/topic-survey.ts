import { MillraceError } from '@millrace/contracts';
import type { Cluster } from 'kafkajs';
import { stampOf } from './fetch-request';
import { READ_COMMITTED, READ_UNCOMMITTED } from './isolation-levels';
import type { KafkaClient } from './kafka-client';
import { brokerErrorOf } from './kafka-errors';

export interface SurveyedPartition {
  readonly leader: number;
  /** The oldest offset that is retained. */
  readonly start: number;
  /** Past the last record that no open transaction precedes. */
  readonly end: number;
  /** Past the last record, committed or not. */
  readonly highWatermark: number;
}

export interface TopicSurvey {
  readonly id: string | null;
  readonly partitions: readonly SurveyedPartition[];
}

const [EARLIEST, LATEST] = [-2, -1];
/** A broker hears of a new topic a moment after it is made. */
const ATTEMPTS_FOR_A_MISSING_TOPIC = 10;

async function survey(cluster: Cluster, topic: string): Promise<TopicSurvey> {
  await cluster.addTargetTopic(topic);
  await cluster.refreshMetadata();
  const known = cluster.findTopicPartitionMetadata(topic);
  const partitions: SurveyedPartition[] = [];
  let id: string | null = null;
  for (const leader of new Set(known.map((partition) => partition.leader))) {
    const broker = await cluster.findBroker({ nodeId: String(leader) });
    const own = known.filter((partition) => partition.leader === leader).map(({ partitionId }) => partitionId);
    const offsetsAt = async (timestamp: number, isolationLevel: number): Promise<Map<number, number>> => {
      const topics = [{ topic, partitions: own.map((partition) => ({ partition, timestamp })) }];
      const { responses } = await (broker as unknown as OffsetLister).listOffsets({ isolationLevel, topics });
      return new Map(responses[0].partitions.map(({ partition, offset }) => [partition, Number(offset)]));
    };
    id ??= (await stampOf(broker, topic)).id;
    const starts = await offsetsAt(EARLIEST, READ_COMMITTED);
    const ends = await offsetsAt(LATEST, READ_COMMITTED);
    const watermarks = await offsetsAt(LATEST, READ_UNCOMMITTED);
    for (const partition of own) {
      const [start, end, highWatermark] = [starts, ends, watermarks].map((offsets) => offsets.get(partition) as number);
      partitions[partition] = { leader, start, end, highWatermark };
    }
  }
  return { id, partitions };
}

interface OffsetLister {
  listOffsets(request: object): Promise<{ responses: { partitions: { partition: number; offset: string }[] }[] }>;
}

/** Throws KAFKA_TOPIC_MISSING or KAFKA_UNAVAILABLE. */
export function surveyTopic(kafka: KafkaClient, topic: string, signal?: AbortSignal): Promise<TopicSurvey> {
  let misses = 0;
  const surveyOrGiveUp = (cluster: Cluster): Promise<TopicSurvey> =>
    survey(cluster, topic).catch((error: unknown) => {
      if (brokerErrorOf(error) !== 'UNKNOWN_TOPIC_OR_PARTITION' || ++misses < ATTEMPTS_FOR_A_MISSING_TOPIC) throw error;
      throw new MillraceError('KAFKA_TOPIC_MISSING', `Kafka has no topic ${topic}.`, { path: 'topic.topicName' });
    });
  return kafka.withLink((link) => link.request(surveyOrGiveUp), signal);
}

/** Why reading cannot go on from an offset, if it cannot. */
export function lossAt(offset: number, partition: number, { partitions }: TopicSurvey): string | undefined {
  const found = partitions.at(partition);
  if (!found) return `partition ${partition} is gone`;
  if (offset < found.start) return `offsets ${offset} to ${found.start - 1} of partition ${partition} were deleted`;
  return offset > found.highWatermark ? `partition ${partition} now ends before offset ${offset}` : undefined;
}
