import { counted } from '@millrace/api-client';
import type { Catalog } from '@millrace/config-store';
import { MillraceError } from '@millrace/contracts';
import { topicsInUse } from '@millrace/planner';
import type { AdminApiOptions } from '../options';
import { liveThreads } from '../resources/workers';
import type { Findings } from './findings';
import { type Objection, objectionTo } from './objection';

/** A thread serves one topic, so each topic in use takes one, and one must be left for the default. */
export function findTooManyTopics(
  before: Catalog,
  after: Catalog,
  options: AdminApiOptions,
  findings: Findings,
): Objection[] {
  const [earlier, inUse] = [before, after].map((catalog) => topicsInUse(catalog, options.topology));
  const added = inUse.find((topic) => !earlier.some(({ id }) => id === topic.id));
  if (!added) return [];

  const live = findings.ask(['threads'], async () => (await liveThreads(options))?.length);
  const threads = live || options.workerThreads;
  if (!findings.complete || inUse.length < threads) return [];
  const atHand = live
    ? `the live workers have ${threads}`
    : `no live worker is known, and MILLRACE_WORKER_THREADS gives one worker ${threads}`;
  const listener = after.listeners.find(({ topicId, status }) => topicId === added.id && status === 'Enabled')!;
  const tooMany = new MillraceError(
    'TOO_FEW_THREADS',
    `Putting the topic "${added.name}" in use would leave no thread for the default topic: ` +
      `${counted(inUse.length, 'user-defined topic')} and the default need ${inUse.length + 1} threads, but ${atHand}.`,
    { path: 'assignedTopic' },
  );
  return [objectionTo({ listener }, tooMany)];
}
