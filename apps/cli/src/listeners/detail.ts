import { counted, formatBytes, formatCount, type Listener } from '@millrace/api-client';
import { noticeLines } from '../terminal/notice';
import { table } from '../terminal/table';
import { bold, dim, type Text } from '../terminal/text';
import { lagOf, stateOf, noticesOf } from './health';
import { placeOf } from './overview';

function copyOf({ state, rows, estimatedRows, tables, tablesDone }: NonNullable<Listener['copy']>): string {
  if (state === 'Done') return `done: ${counted(rows, 'row')} of ${counted(tables, 'table')}`;
  const total = estimatedRows ? ` of about ${formatCount(estimatedRows)}` : '';
  return `${counted(rows, 'row')}${total}; ${formatCount(tablesDone)} of ${counted(tables, 'table')} done`;
}

export function detailOf(listener: Listener): Text[] {
  const { flow, copy, lanes, lastGap, retainedWalBytes, pendingChanges } = listener;
  const { filter } = listener.topic;
  const facts: Record<string, string | false | null> = {
    Note: listener.state === 'Running' && listener.message,
    From: `${placeOf(flow.source)} (${flow.source.type})`,
    Filter: typeof filter === 'string' && filter,
    Through: flow.topic ? `the topic ${flow.topic}${lanes ? `, in ${lanes.ordering} order` : ''}` : 'the direct route',
    To: `${placeOf(flow.destination)} (${flow.destination.type}), by the sync ${listener.dataSyncConfig}`,
    Copy: copy && copyOf(copy),
    Written: counted(listener.changes, 'row'),
    Waiting: pendingChanges > 0 && counted(pendingChanges, 'change'),
    Lag: lagOf(listener),
    Heartbeat: listener.lastHeartbeatAt,
    'Retained WAL': retainedWalBytes !== null && formatBytes(retainedWalBytes),
    'Resumable until': listener.resumableUntil,
    'Last gap': lastGap && `${lastGap.at}: ${lastGap.message}`,
  };
  const rows = Object.entries(facts).flatMap(([name, value]) => (value ? [[dim(name), value]] : []));
  return [
    [bold(listener.name), '  ', stateOf(listener)],
    ...noticesOf(listener).flatMap((trouble) => noticeLines(trouble)),
    ...table(rows, { indent: '  ' }),
  ];
}
