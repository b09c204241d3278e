import type { DiscoveredTable, JsonObject } from '@millrace/api-client';
import type { ReactNode } from 'react';
import { changed, listOf, objectOf, textOf, unlessEmpty } from '../forms/schema';
import { Button } from '../ui/button';
import { Notice } from '../ui/notice';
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
  const [excluded, masks] = [listOf(entry.excludeColumns), objectOf(entry.mask)];

  const maskedAs = (column: string, mask: string): JsonObject | undefined =>
    unlessEmpty(changed(masks, { [column]: mask || undefined }));
  const toggle = (column: string, isTaken: boolean): void => {
    const left = isTaken ? excluded.filter((name) => name !== column) : [...excluded, column];
    set({ excludeColumns: left.length > 0 ? left : undefined, mask: maskedAs(column, '') });
  };
  const maskChoice = (column: string): ReactNode => (
    <select
      aria-label={`Mask of ${column}`}
      data-set={Object.hasOwn(masks, column) || undefined}
      disabled={excluded.includes(column)}
      value={Object.hasOwn(masks, column) ? textOf(masks[column] ?? 'null') : ''}
      onChange={({ target }) => set({ mask: maskedAs(column, target.value) })}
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
        isTaken={(column) => isChosen && !excluded.includes(column)}
        onToggle={isChosen ? toggle : undefined}
        beside={isChosen ? maskChoice : undefined}
      />
    </>
  );
}
