import { counted, formatCount, formatDuration, formatRate } from '@millrace/api-client';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { Sparkline } from '../flow/chart';
import { StateBadge } from '../flow/state-badge';
import { seen } from '../flow/watch';
import { Way } from '../flow/way';
import { listenerPath } from '../shell/location';
import type { Troubled } from './arrange';

function noteOf({ listener, troubles }: Troubled): string | null {
  if (listener.deadLetters > 0) return counted(listener.deadLetters, 'dead letter');
  const warnings = troubles.filter(({ kind }) => kind !== 'failure');
  return warnings.length > 0 ? counted(warnings.length, 'warning') : null;
}

export function ListenerRow(troubled: Troubled): ReactNode {
  const { listener } = troubled;
  const samples = seen.of(listener);
  const { rate = null, lagMs = null } = samples.at(-1) ?? {};
  const note = noteOf(troubled);
  return (
    <div className="listener-row">
      <div className="listener-name">
        <Link href={listenerPath(listener.name)} className="name-link clipped" title={listener.name}>
          {listener.name}
        </Link>
        {note && (
          <span className="toned small" data-tone="warn">
            {note}
          </span>
        )}
      </div>
      <div>
        <StateBadge listener={listener} />
      </div>
      <Way listener={listener} />
      <div className="listener-rate">
        <Sparkline samples={samples} measure="rate" />
        <span className={rate ? undefined : 'muted'}>
          {rate === null ? '…' : formatRate(rate)}
          <span className="visually-hidden"> changes a second</span>
        </span>
      </div>
      <div className="listener-lag">
        <span className="visually-hidden">Lag: </span>
        {lagMs ? (
          formatDuration(lagMs)
        ) : (
          <span className="muted">{listener.state === 'Running' && lagMs === 0 ? 'none' : '–'}</span>
        )}
        {listener.pendingChanges > 0 && (lagMs ?? 0) >= 1000 && (
          <div className="muted small">{formatCount(listener.pendingChanges)} waiting</div>
        )}
      </div>
    </div>
  );
}
