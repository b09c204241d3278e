import type { Topic } from '@millrace/api-client';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '../api/client';
import { useLive } from '../api/queries';
import { useMe } from '../api/session';
import { Notice } from '../ui/notice';

export const useTopics = (everyMs?: number): UseQueryResult<Topic[]> =>
  useLive(['topic status'], (options) => api.topics.all(options), everyMs);

export function Starved({ topics }: { topics: readonly Topic[] }): ReactNode {
  const names = topics.filter(({ starved }) => starved).map(({ name }) => `“${name}”`);
  if (names.length === 0) return null;
  return (
    <Notice
      tone="bad"
      title={`No thread serves the ${names.length === 1 ? 'topic' : 'topics'} ${names.join(', ')}`}
      fix="Start another worker-manager, raise MILLRACE_WORKER_THREADS, or move the listeners to a topic that is served."
    >
      Changes wait in Kafka until one does.
    </Notice>
  );
}

function InCluster(): ReactNode {
  const { data, error } = useTopics(10_000);
  return data && !error && <Starved topics={data} />;
}

/** For a page that has no other use for the topics. */
export function StarvedTopics(): ReactNode {
  return useMe().topology === 'cluster' && <InCluster />;
}
