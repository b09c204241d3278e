import type { DiscoveredTable, JsonObject } from '@millrace/api-client';
import type { ReactNode } from 'react';
import { Button } from '../ui/button';
import { Notice } from '../ui/notice';
import { HiddenColumns } from './columns';
import type { Selection } from './selection';
import type { Source } from './source';
import { ColumnList, Obstacle } from './table-detail';

const MASKS = { '': 'No mask', hash: 'Hashed', redact: 'Redacted', null: 'As NULL' };

export interface TableProps {
  readonly source: Source;
  readonly selection: Selection;
  readonly table: DiscoveredTable;
  readonly onChange: (topic: JsonObject) => void;
}

/** What a listener of several tables takes of one: its columns, and their masks. */
export function TableOptions({ selection, table, onChange }: TableProps): ReactNode {
  const entry = selection.entryOf(table);
  const isChosen = selection.has(table);
  const set = (options: JsonObject): void => onChange(selection.adding([table], options));
  const hidden = new HiddenColumns(table, entry);

  const maskChoice = (column: string): ReactNode => (
    <select
      aria-label={`Mask of ${column}`}
      data-set={hidden.maskOf(column) !== '' || undefined}
      disabled={hidden.excludes(column)}
      value={hidden.maskOf(column)}
      onChange={({ target }) => set(hidden.masking(column, target.value))}
    >
      {Object.entries(MASKS)
        .slice(0, table.key.includes(column) ? 2 : undefined)
        .map(([mask, words]) => (
          <option key={mask} value={mask}>
            {words}
          </option>
        ))}
    </select>
  );
  const lacksKey = table.obstacle?.code === 'TABLE_HAS_NO_KEY';
  const isAppended = lacksKey && entry.keyless === 'append';
  return (
    <>
      <h3 className="clipped table-name">{table.quotedName}</h3>
      {isAppended && <Notice>It has no key, so only its inserts are synced, and no update or delete.</Notice>}
      {!isAppended && !(lacksKey && entry.key) && (
        <Obstacle table={table}>
          {lacksKey && (
            <div>
              <Button small onClick={() => set({ keyless: 'append' })}>
                Sync its inserts only
              </Button>
            </div>
          )}
        </Obstacle>
      )}
      <ColumnList
        table={table}
        isTaken={(column) => isChosen && !hidden.excludes(column)}
        onToggle={isChosen ? (column, isTaken) => set(hidden.taking(column, isTaken)) : undefined}
        beside={isChosen ? maskChoice : undefined}
      />
    </>
  );
}
