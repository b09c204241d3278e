import { type CopyProgress, hasFailed, type Listener } from '@millrace/api-client';
import type { ReactNode } from 'react';
import { Badge, type Tone } from '../ui/badge';

/** The estimate may be low, so a copy that runs never shows as whole. */
export function shareOf({ rows, estimatedRows }: Pick<CopyProgress, 'rows' | 'estimatedRows'>): number | null {
  return estimatedRows ? Math.min(0.99, rows / estimatedRows) : null;
}

export function conditionOf(listener: Listener): { tone: Tone; label: string } {
  const { state, flow, copy } = listener;
  if (hasFailed(listener)) return { tone: 'bad', label: state };
  if (state === 'Disabled') return { tone: 'neutral', label: listener.stopping ? 'Stopping' : state };
  if (flow.paused) return { tone: 'warn', label: 'Paused' };
  if (state === 'Starting') return { tone: 'info', label: state };
  if (copy?.state !== 'Running') return { tone: 'good', label: state };
  const share = shareOf(copy);
  return { tone: 'info', label: share === null ? 'Copying' : `Copying ${Math.floor(share * 100)}%` };
}

export function StateBadge({ listener }: { listener: Listener }): ReactNode {
  const { tone, label } = conditionOf(listener);
  return (
    <Badge tone={tone} dot>
      {label}
    </Badge>
  );
}
