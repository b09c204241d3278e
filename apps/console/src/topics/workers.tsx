import { counted, type Topic, type Worker, type WorkerThread } from '@millrace/api-client';
import { Cpu } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '../api/client';
import { useLive } from '../api/queries';
import { Loaded } from '../ui/loaded';
import { Card, EmptyState } from '../ui/page';
import { type Column, Table } from '../ui/table';
import './workers.css';

function Partitions({
  title,
  tone,
  partitions,
}: {
  title: string;
  tone: string;
  partitions: readonly number[];
}): ReactNode {
  return (
    <li className="thread" data-tone={tone}>
      <span>{title}</span>
      <span className="visually-hidden">{partitions.length > 0 && ': partitions '}</span>
      <span className="partitions">
        {partitions.map((partition) => (
          <span key={partition}>{partition} </span>
        ))}
      </span>
    </li>
  );
}

/** `topic` is null for the threads that are idle. */
function Threads({ worker, topic }: { worker: Worker; topic: string | null }): ReactNode {
  const titleOf = ({ id }: WorkerThread): string => `Thread ${id.replace(worker.id, '').replace(/^\W/, '')}`;
  const tone = topic === null ? 'neutral' : 'info';
  return (
    <ul className="threads">
      {worker.threads
        .filter((thread) => thread.topic === topic)
        .sort((a, b) => a.id.localeCompare(b.id, 'en', { numeric: true }))
        .map((thread) => (
          <Partitions key={thread.id} title={titleOf(thread)} tone={tone} partitions={thread.partitions} />
        ))}
    </ul>
  );
}

function Picture({ topics, workers }: { topics: readonly Topic[]; workers: readonly Worker[] }): ReactNode {
  const threads = workers.flatMap((worker) => worker.threads);
  const inUse = topics.filter(({ name, starved }) => starved || threads.some(({ topic }) => topic === name));
  const unservedOf = (topic: Topic | null): number[] => {
    const served = new Set(threads.flatMap((thread) => (thread.topic === topic?.name ? thread.partitions : [])));
    return Array.from({ length: topic?.partitions ?? 0 }, (_, index) => index).filter((index) => !served.has(index));
  };
  const unserved: Column<Topic | null> = {
    title: 'Unserved',
    cell: (topic) => (
      <ul className="threads">
        {unservedOf(topic).length > 0 && <Partitions title="No thread" tone="bad" partitions={unservedOf(topic)} />}
      </ul>
    ),
  };
  const columns: Column<Topic | null>[] = [
    { title: 'Topic', cell: (topic) => (topic ? <strong>{topic.name}</strong> : <span className="muted">Idle</span>) },
    ...(inUse.some((topic) => unservedOf(topic).length > 0) ? [unserved] : []),
    ...workers.map((worker) => ({
      title: `${worker.id}, ${counted(worker.threads.length, 'thread')}`,
      cell: (topic: Topic | null) => <Threads worker={worker} topic={topic?.name ?? null} />,
    })),
  ];
  const rows = threads.some(({ topic }) => topic === null) ? [...inUse, null] : inUse;
  return (
    <div className="thread-picture">
      <Table label="Threads by topic and worker" columns={columns} rows={rows} rowKey={(topic) => topic?.name ?? ''} />
    </div>
  );
}

export function Workers({ topics }: { topics: readonly Topic[] }): ReactNode {
  const query = useLive(['workers'], (options) => api.workers(options));
  return (
    <Loaded query={query}>
      {(workers) => (
        <Card title="Workers" lead="Each box is a thread, and each number in it a partition that it serves." flush>
          {workers.length > 0 ? (
            <Picture topics={topics} workers={workers} />
          ) : (
            <EmptyState icon={Cpu} title="No worker is running">
              Changes wait in Kafka until a worker-manager starts.
            </EmptyState>
          )}
        </Card>
      )}
    </Loaded>
  );
}
