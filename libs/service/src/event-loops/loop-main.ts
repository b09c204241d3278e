// The entry point of an event loop's thread. It imports no more than pumps need: neither Nest nor the store.
import { parentPort, workerData, type MessagePort } from 'node:worker_threads';
import { builtInConnectors as connectors } from '@millrace/built-in-connectors';
import { DEFAULT_TOPIC } from '@millrace/contracts';
import { KafkaClient, type KafkaSettings } from '@millrace/kafka';
import { KafkaRoute } from '@millrace/kafka-route';
import { runAttempt, runJob, type AttemptStore } from '@millrace/runtime';
import { logWarnings } from '../process/stray-errors';
import { claimingWay, givingWay } from './right-of-way';
import { serveAttempts } from './serve-attempts';

export interface LoopSettings {
  readonly storeId: string;
  readonly namespace: string;
  readonly defaultTopicPartitions: number;
  readonly kafka: KafkaSettings;
  readonly rightOfWay: BigInt64Array;
}

const { storeId, namespace, defaultTopicPartitions, kafka, rightOfWay } = workerData as LoopSettings;

serveAttempts(parentPort as MessagePort, (calls, logger) => {
  logWarnings(logger);
  const route = new KafkaRoute({ kafka: new KafkaClient(kafka, logger), namespace, storeId, defaultTopicPartitions });
  const store = Object.create(calls, { storeId: { value: storeId } }) as AttemptStore;
  const environment = { store, connectors, route, namespace };
  const [give, claim] = [givingWay(rightOfWay), claimingWay(rightOfWay)];
  return {
    pump: (attempt) =>
      runAttempt({ ...environment, pace: attempt.spec.topicId === DEFAULT_TOPIC ? give : claim }, attempt),
    job: (attempt) => runJob(environment, attempt),
  };
});
