import { type CopyProgress, counted, formatCount, formatDuration } from '@millrace/api-client';
import type { ReactNode } from 'react';
import { shareOf } from '../flow/state-badge';
import { Progress } from '../ui/progress';

export function CopyBar({ copy, rate }: { copy: Omit<CopyProgress, 'state'>; rate?: number | null }): ReactNode {
  const { rows, estimatedRows, tables, tablesDone } = copy;
  const left = (estimatedRows ?? 0) - rows;
  const parts = [
    left > 0 ? `${formatCount(rows)} of about ${counted(rows + left, 'row')}` : counted(rows, 'row'),
    tables > 1 && `${formatCount(tablesDone)} of ${counted(tables, 'table')} done`,
  ];
  return (
    <div className="stack tight">
      <Progress label="Rows copied" share={shareOf(copy)} />
      <p className="row apart muted">
        <span>{parts.filter(Boolean).join(', ')}</span>
        {left > 0 && !!rate && <span>About {formatDuration(Math.ceil(left / rate) * 1000)} left</span>}
      </p>
    </div>
  );
}
