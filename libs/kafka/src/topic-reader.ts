import { setTimeout as delay } from 'node:timers/promises';
import { MillraceError } from '@millrace/contracts';
import { KafkaClient } from './kafka-client';
import type { KafkaSettings } from './kafka-config';
import { kafkaError } from './kafka-errors';
import type { LogRecord } from './fetched-batches';
import { runsOf, TopicFetcher } from './topic-fetcher';
import { lossAt, surveyTopic, type TopicSurvey } from './topic-survey';

export interface TopicPlace {
  readonly id: string | null;
  /** The next to read of each partition. One that is newer than this list is read from its first. */
  readonly offsets: readonly number[];
}

export interface RecordRun extends TopicPlace {
  /** None, if the topic is idle. */
  readonly records: readonly LogRecord[];
}

const MAX_DOUBTS_IN_A_ROW = 50;
const DOUBT_PAUSE_MS = 100;

/** Reads the committed records of all of a topic's partitions. No consumer group is involved. */
export class TopicReader {
  /** For the survey, and for each leader, so that each keeps its connection. */
  private readonly clients = new Map<number | 'survey', KafkaClient>();
  private readonly closing = new AbortController();
  private readonly signal: AbortSignal;

  constructor(
    private readonly settings: KafkaSettings,
    private readonly topic: string,
    signal: AbortSignal,
  ) {
    this.signal = AbortSignal.any([signal, this.closing.signal]);
  }

  survey(): Promise<TopicSurvey> {
    return surveyTopic(this.clientFor('survey'), this.topic, this.signal);
  }

  /** Yields at once, and then at least every second. Throws POSITION_LOST for a gap. */
  async *read(from: TopicPlace): AsyncGenerator<RecordRun> {
    const offsets = [...from.offsets];
    let { id } = from;
    const doubts = new Map<number, number>();
    for (; ; await delay(DOUBT_PAUSE_MS, undefined, { signal: this.signal })) {
      const survey = await this.survey();
      while (offsets.length < survey.partitions.length) offsets.push(0);
      const isAnother = id !== null && survey.id !== null && id !== survey.id;
      const losses = isAnother ? ['it was deleted and made again'] : offsets.map((at, of) => lossAt(at, of, survey));
      const loss = losses.filter(Boolean).slice(0, 10).join('; ');
      if (loss) throw new MillraceError('POSITION_LOST', `Messages of ${this.topic} are lost: ${loss}.`);
      id = survey.id;
      yield { id, offsets: [...offsets], records: [] };

      for await (const { leader, logs, doubt } of this.fetcherOf(survey).follow(offsets, this.signal)) {
        const inARow = doubt ? (doubts.get(leader) ?? 0) + 1 : 0;
        doubts.set(leader, inARow);
        if (inARow === MAX_DOUBTS_IN_A_ROW) throw kafkaError(doubt, this.settings.advice);
        if (doubt) break;
        for await (const records of runsOf(logs, offsets)) yield { id, offsets: [...offsets], records };
      }
    }
  }

  /** Some of the newest records, of a few partitions. */
  async sample(perPartition: number, partitionCount: number): Promise<LogRecord[]> {
    const survey = await this.survey();
    const offsets = survey.partitions.map(({ start, end }) => Math.max(start, end - perPartition));
    const filled = survey.partitions.flatMap(({ start, end, leader }, partition) =>
      end > start ? { leader, partition } : [],
    );
    const sampled: LogRecord[] = [];
    for (const { leader, partition } of filled.slice(0, partitionCount)) {
      const { logs } = await this.fetcherOf(survey).fetch(
        leader,
        [{ partition, offset: offsets[partition] }],
        0,
        this.signal,
      );
      for await (const records of runsOf(logs, offsets)) sampled.push(...records.slice(-perPartition));
    }
    return sampled;
  }

  close(): void {
    this.closing.abort();
    for (const client of this.clients.values()) client.close();
  }

  private fetcherOf(survey: TopicSurvey): TopicFetcher {
    return new TopicFetcher(this.topic, survey, (leader) => this.clientFor(leader));
  }

  private clientFor(purpose: number | 'survey'): KafkaClient {
    const client = this.clients.get(purpose) ?? new KafkaClient(this.settings);
    this.clients.set(purpose, client);
    return client;
  }
}
