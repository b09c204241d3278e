import type { DiscoveredTable } from '@millrace/api-client';
import { KeyRound, Table2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { Checkbox } from '../ui/field';
import { Notice } from '../ui/notice';

export function NoTable({ children }: { children: ReactNode }): ReactNode {
  return (
    <p className="no-table muted">
      <Table2 />
      {children}
    </p>
  );
}

export function Obstacle({ table, children }: { table: DiscoveredTable; children?: ReactNode }): ReactNode {
  if (!table.obstacle) return null;
  return (
    <div className="stack tight" role="status">
      <Notice tone="warn" fix={table.obstacle.fix}>
        {table.obstacle.message}
      </Notice>
      {children}
    </div>
  );
}

interface Props {
  readonly table: DiscoveredTable;
  readonly isTaken: (column: string) => boolean;
  /** Left out while the table is not chosen. */
  readonly onToggle?: (column: string, isTaken: boolean) => void;
  readonly beside?: (column: string) => ReactNode;
}

/** A key's columns always go along. */
export function ColumnList({ table, isTaken, onToggle, beside }: Props): ReactNode {
  if (table.columns.length === 0) return null;
  return (
    <div
      className="column-list"
      role="group"
      aria-label={`Columns of ${table.quotedName}`}
      tabIndex={onToggle ? undefined : 0}
    >
      {table.columns.map(({ name, type }) => (
        <div key={name}>
          <Checkbox
            label={name}
            checked={isTaken(name)}
            disabled={!onToggle || (table.key.includes(name) && isTaken(name))}
            onChange={(isChecked) => onToggle?.(name, isChecked)}
          />
          {table.key.includes(name) && <KeyRound className="muted" role="img" aria-label="In the key" />}
          <span className="small muted clipped">{type}</span>
          {beside?.(name)}
        </div>
      ))}
    </div>
  );
}
