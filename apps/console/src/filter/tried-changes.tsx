import { counted, type TriedChange, valueIn } from '@millrace/api-client';
import type { ReactNode } from 'react';
import { Value } from '../rows/value';
import { Badge } from '../ui/badge';
import { type Column, Table } from '../ui/table';

function verdictOf({ matches }: TriedChange): ReactNode {
  if (matches === null) return <Badge tone="warn">Unknown</Badge>;
  return matches ? <Badge tone="good">Passes</Badge> : <Badge>Dropped</Badge>;
}

function cellOf({ before, after }: TriedChange, column: string): ReactNode {
  const [old, now] = [valueIn(before, column), valueIn(after, column)];
  if (old === undefined || now === undefined || old === now) return <Value brief value={after ? now : old} />;
  return (
    <>
      <Value brief value={old} /> <span className="muted">→</span> <Value brief value={now} />
    </>
  );
}

/** A listener's recent changes, newest first, with what a filter makes of each. */
export function TriedChanges({ changes }: { changes: readonly TriedChange[] }): ReactNode {
  const names = [...new Set(changes.flatMap(({ columns }) => columns))];
  const reasons = new Set(changes.flatMap(({ matches, why }) => (matches === null && why ? why : [])));
  const columns: Column<TriedChange>[] = [
    { title: 'Verdict', cell: verdictOf },
    { title: 'Change', cell: ({ op }) => op },
    ...names.map((name) => ({ title: name, cell: (change: TriedChange) => cellOf(change, name) })),
  ];
  return (
    <div className="stack tight">
      <p className="muted" role="status">
        {changes.filter(({ matches }) => matches).length} of the last {counted(changes.length, 'change')} would pass.{' '}
        {[...reasons].join(' ')}
      </p>
      <div className="framed sample-rows">
        <Table label="Recent changes" columns={columns} rows={changes.toReversed()} rowKey={(_, index) => index} />
      </div>
    </div>
  );
}
