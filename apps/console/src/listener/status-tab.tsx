import {
  counted,
  formatBytes,
  formatCount,
  formatDuration,
  type JsonObject,
  type Listener,
} from '@millrace/api-client';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useMay } from '../api/session';
import { Chart } from '../flow/chart';
import { lookOf } from '../flow/connector-look';
import { seen } from '../flow/watch';
import { Way } from '../flow/way';
import { CopyBar } from '../jobs/copy-bar';
import { listenerPath, syncPath } from '../shell/location';
import { Card, Facts } from '../ui/page';
import { formatTime, Time } from '../ui/time';

const timeOf = (at: string | null): ReactNode => at && <Time at={at} />;

function Health({ listener }: { listener: Listener }): ReactNode {
  const { copy, lagMs, lastGap, retainedWalBytes, replaysFrom } = listener;
  const facts = {
    'Latest write': lagMs === null ? 'None yet' : `${formatDuration(lagMs)} after its commit`,
    'Latest copy': copy?.state === 'Done' && `${counted(copy.rows, 'row')} of ${counted(copy.tables, 'table')}`,
    'Source answered': timeOf(listener.lastHeartbeatAt),
    'Log held at source': retainedWalBytes !== null && formatBytes(retainedWalBytes),
    'Position expires': timeOf(listener.resumableUntil),
    'Subscription expires': timeOf(listener.subscriptionExpiresOn),
    'Replays from': replaysFrom && formatTime(replaysFrom),
    'Last gap': lastGap && `${formatTime(lastGap.at)}. ${lastGap.message}`,
  };
  return (
    <Card title="Health">
      <Facts facts={facts} />
    </Card>
  );
}

function Config({ listener }: { listener: Listener }): ReactNode {
  const { name, dataSyncConfig, flow, lanes, topic } = listener;
  const filter = typeof topic.filter === 'string' && topic.filter;
  const hasOwnFilters = Array.isArray(topic.tables) && topic.tables.some((table) => (table as JsonObject).filter);
  const edit = useMay('operator') && (
    <Link href={`${listenerPath(name)}/edit`}>{filter || hasOwnFilters ? 'Edit the filter' : 'Add a filter'}</Link>
  );
  const order = lanes?.ordering === 'key' ? 'in order for each row' : 'in commit order';
  const facts = {
    Source: lookOf(flow.source.type).title,
    Destination: lookOf(flow.destination.type).title,
    Sync: <Link href={syncPath(dataSyncConfig)}>{dataSyncConfig}</Link>,
    Filter: (
      <span className="row">
        {filter ? <code>{filter}</code> : hasOwnFilters ? 'Table by table' : 'None'} {edit}
      </span>
    ),
    Route: flow.topic === null ? 'Direct' : 'Through Kafka',
    Lanes:
      lanes &&
      `${counted(lanes.partitions.length, 'partition')}, ${order}${lanes.cutting ? ', draining for a move' : ''}`,
  };
  return (
    <Card title="Config">
      <Facts facts={facts} />
    </Card>
  );
}

export function StatusTab({ listener }: { listener: Listener }): ReactNode {
  const { copy, changes, pendingChanges, deadLetters } = listener;
  const samples = seen.of(listener);
  const backlog = {
    'Waiting in its topic': listener.flow.topic !== null && formatCount(pendingChanges),
    'Set aside': formatCount(deadLetters),
  };
  return (
    <>
      <Card>
        <Way listener={listener} large />
      </Card>
      {copy?.state === 'Running' && (
        <Card title="Copying the rows that are already there">
          <CopyBar copy={copy} rate={samples.at(-1)?.rate} />
        </Card>
      )}
      <div className="figures">
        <section className="card figure delivered">
          <h2>Changes delivered</h2>
          <p className="figure-value">{formatCount(changes)}</p>
          <Facts facts={backlog} />
        </section>
        <Chart title="Changes a second" samples={samples} measure="rate" />
        <Chart title="Lag" samples={samples} measure="lagMs" />
      </div>
      <div className="columns">
        <Health listener={listener} />
        <Config listener={listener} />
      </div>
    </>
  );
}
