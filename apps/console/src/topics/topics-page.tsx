import { counted, formatCount, type Topic } from '@millrace/api-client';
import { Pencil, Plus, Split, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { useMay, useMe } from '../api/session';
import { listenerPath } from '../shell/location';
import { Badge } from '../ui/badge';
import { Button, IconButton } from '../ui/button';
import { Loaded } from '../ui/loaded';
import { Notice } from '../ui/notice';
import { Card, EmptyState, Page } from '../ui/page';
import { type Column, Table } from '../ui/table';
import { Starved, useTopics } from './starved';
import { DeleteTopic, EditTopic } from './topic-dialogs';
import { Workers } from './workers';

function Listeners({ names }: { names: readonly string[] }): ReactNode {
  if (names.length === 0) return <span className="muted">none</span>;
  return (
    <>
      <Link href={listenerPath(names[0])}>{names[0]}</Link>
      {names.length > 1 && <span title={names.slice(1, 30).join('\n')}> and {formatCount(names.length - 1)} more</span>}
    </>
  );
}

const CONFIGURED: Column<Topic>[] = [
  {
    title: 'Topic',
    cell: ({ name, starved, kafkaTopic }) => (
      <span className="row">
        <strong title={`In Kafka: ${kafkaTopic}`}>{name}</strong>
        {starved && <Badge tone="bad">Starved</Badge>}
      </span>
    ),
  },
  {
    title: 'Size',
    cell: ({ size, partitions }) => (
      <>
        {size && `${size}, `}
        <span className="unbroken">{counted(partitions, 'partition')}</span>
      </>
    ),
  },
  { title: 'Listeners', cell: ({ listeners }) => <Listeners names={listeners} /> },
];

const SERVED: Column<Topic>[] = [
  { title: 'Threads', kind: 'number', wideOnly: true, cell: ({ threads }) => threads ?? 'unknown' },
  { title: 'Changes waiting', kind: 'number', wideOnly: true, cell: ({ lag }) => formatCount(lag.changes) },
];

export function TopicsPage(): ReactNode {
  const query = useTopics();
  const isCluster = useMe().topology === 'cluster';
  const isAdmin = useMay('admin');
  const [asked, ask] = useState<{ to: 'edit'; topic?: Topic } | { to: 'delete'; topic: Topic }>();
  const close = (): void => ask(undefined);
  const actions: Column<Topic> = {
    title: 'Actions',
    kind: 'actions',
    cell: (topic) =>
      topic.size && (
        <div className="row">
          <IconButton small icon={Pencil} label={`Edit ${topic.name}`} onClick={() => ask({ to: 'edit', topic })} />
          <IconButton small icon={Trash2} label={`Delete ${topic.name}`} onClick={() => ask({ to: 'delete', topic })} />
        </div>
      ),
  };
  const columns = [...CONFIGURED, ...(isCluster ? SERVED : []), ...(isAdmin ? [actions] : [])];
  const create = isAdmin && (
    <Button variant="primary" icon={Plus} onClick={() => ask({ to: 'edit' })}>
      New topic
    </Button>
  );
  return (
    <Page
      title="Topics and workers"
      lead="A topic gives its listeners worker threads of their own, which busier listeners cannot take."
      actions={create}
    >
      {!isCluster && (
        <Notice title="Standalone has no workers">
          Each listener writes straight to its destination. Topics are kept, so that the same config also suits a
          cluster, and have no effect here.
        </Notice>
      )}
      <Loaded query={query}>
        {(topics) => (
          <>
            <Starved topics={topics} />
            <Card flush>
              {topics.length > 0 ? (
                <Table label="Topics" columns={columns} rows={topics} rowKey={({ name }) => name} />
              ) : (
                <EmptyState icon={Split} title="No topics" />
              )}
            </Card>
            {isCluster && <Workers topics={topics} />}
            {asked?.to === 'edit' && <EditTopic topic={asked.topic} topics={topics} onClose={close} />}
            {asked?.to === 'delete' && <DeleteTopic topic={asked.topic} onClose={close} />}
          </>
        )}
      </Loaded>
    </Page>
  );
}
