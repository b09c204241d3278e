import type { Worker, WorkerThread } from '@millrace/api-client';
import { referencesOf } from '@millrace/config-store';
import { MillraceError, problemOf } from '@millrace/contracts';
import type { AdminApiOptions, LiveThread, LiveWorker } from '../options';
import type { Page } from './page';
import { topicNameOf } from './topic-name';

/** Null while Redis is down. */
async function liveWorkers({ workers }: AdminApiOptions): Promise<readonly LiveWorker[] | null> {
  return workers ? workers().catch(() => null) : [];
}

/** Null while Redis is down. */
export async function liveThreads(options: AdminApiOptions): Promise<LiveThread[] | null> {
  return (await liveWorkers(options))?.flatMap(({ threads }) => threads) ?? null;
}

export async function listWorkers(options: AdminApiOptions): Promise<Page<Worker>> {
  const [workers, topics] = await Promise.all([
    (options.workers?.() ?? Promise.resolve([])).catch((error: unknown) => {
      if (problemOf(error).code === 'FORMAT_TOO_NEW') throw error;
    }),
    options.store.admin.allTopics(),
  ]);
  if (!workers) throw new MillraceError('REDIS_UNAVAILABLE', 'The workers are listed in Redis, which is unavailable.');
  const references = referencesOf({ connections: [], topics });
  const present = ({ id, topicId, partitions, expiresAt }: LiveThread): WorkerThread => {
    return { id, topic: topicId && topicNameOf(topicId, references), partitions, expiresAt };
  };
  return { items: workers.map(({ id, threads }) => ({ id, threads: threads.map(present) })), next: null };
}
