import type { Cluster } from 'kafkajs';
import { fetchLogs, stampOf, type PartitionOffset } from './fetch-request';
import type { KafkaClient } from './kafka-client';
import { batchesOf, recordsOf, type LogRecord, type FetchedBatch } from './fetched-batches';
import type { TopicSurvey } from './topic-survey';

interface Fetched {
  readonly leader: number;
  readonly logs: readonly { readonly partition: number; readonly batches: readonly FetchedBatch[] }[];
  /** Set if the topic is no longer as it was surveyed. */
  readonly doubt?: unknown;
}

const FETCH_WAIT_MS = 1000;
const RUN_BYTES = 512 * 1024;

/** Fetches from a topic for as long as it stays as it was surveyed. */
export class TopicFetcher {
  constructor(
    private readonly topic: string,
    private readonly survey: TopicSurvey,
    private readonly clientFor: (leader: number) => KafkaClient,
  ) {}

  /** Keeps one fetch in flight to each leader, so that the next is on its way while the last is decoded. */
  async *follow(from: readonly number[], stop: AbortSignal): AsyncGenerator<Fetched> {
    const offsets = [...from];
    const ending = new AbortController();
    const signal = AbortSignal.any([stop, ending.signal]);
    const arrived: Promise<Fetched>[] = [];
    let wake = (): void => undefined;
    const turns = new Map<number, number[]>();
    this.survey.partitions.forEach(({ leader }, partition) =>
      turns.set(leader, [...(turns.get(leader) ?? []), partition]),
    );
    const ask = (leader: number, served = new Set<number>()): void => {
      // A broker fills its answer in this order, and goes past its limits for the first batch alone.
      const inTurn = [...(turns.get(leader) ?? []).filter((partition) => !served.has(partition)), ...served];
      turns.set(leader, inTurn);
      const wanted = inTurn.map((partition) => ({ partition, offset: offsets[partition] }));
      const fetching = this.fetch(leader, wanted, FETCH_WAIT_MS, signal);
      const arrive = (): void => void (arrived.push(fetching) && wake());
      fetching.then(arrive, arrive);
    };
    try {
      for (const leader of [...turns.keys()]) ask(leader);
      for (;;) {
        if (arrived.length === 0) await new Promise<void>((resolve) => (wake = resolve));
        const fetched = await (arrived.shift() as Promise<Fetched>);
        const served = fetched.logs.filter(({ batches }) => batches.length > 0);
        for (const { partition, batches } of served) offsets[partition] = batches[batches.length - 1].nextOffset;
        if (!fetched.doubt) ask(fetched.leader, new Set(served.map(({ partition }) => partition)));
        yield fetched;
      }
    } finally {
      ending.abort();
    }
  }

  fetch(leader: number, from: readonly PartitionOffset[], waitMs: number, signal: AbortSignal): Promise<Fetched> {
    const ask = async (cluster: Cluster): Promise<Fetched> => {
      await cluster.addTargetTopic(this.topic);
      const broker = await cluster.findBroker({ nodeId: String(leader) });
      const partitions = await fetchLogs(broker, this.topic, from, waitMs);
      const error = partitions.find((partition) => partition.error)?.error;
      if (error) throw error;
      // Asked afterwards, and of the same broker, this proves that the records are of the topic that was surveyed.
      const stamp = await stampOf(broker, this.topic);
      if (stamp.id !== this.survey.id || stamp.partitions !== this.survey.partitions.length) {
        return { leader, logs: [], doubt: new Error(`the brokers disagree about ${this.topic}`) };
      }
      return { leader, logs: partitions.map((found) => ({ partition: found.partition, batches: batchesOf(found) })) };
    };
    const askOrDoubt = (cluster: Cluster): Promise<Fetched> =>
      ask(cluster).catch((doubt: Error & { type?: string; retriable?: boolean }) => {
        if ((doubt.type && doubt.retriable) || doubt.type === 'OFFSET_OUT_OF_RANGE') return { leader, logs: [], doubt };
        throw doubt;
      });
    return this.clientFor(leader).withLink((link) => link.request(askOrDoubt), signal);
  }
}

/** Decompresses a little at a time, and moves the offsets past each run before it yields that. */
export async function* runsOf(logs: Fetched['logs'], offsets: number[]): AsyncGenerator<LogRecord[]> {
  let [run, size]: [LogRecord[], number] = [[], 0];
  for (const { partition, batches } of logs) {
    for (const { bytes, nextOffset } of batches) {
      if (size >= RUN_BYTES) {
        yield run;
        [run, size] = [[], 0];
      }
      const records = bytes ? await recordsOf(bytes, partition, offsets[partition]) : [];
      for (const record of records) run.push(record);
      size += records.at(0)?.bytes.length ?? 0;
      offsets[partition] = Math.max(offsets[partition], nextOffset);
    }
  }
  yield run;
}
