import { counted, type DiscoveredTable, formatCount } from '@millrace/api-client';
import { RefreshCw } from 'lucide-react';
import { Fragment, type ReactNode, useState } from 'react';
import type { Attachment } from '../connections/attachment';
import { IconButton } from '../ui/button';
import { SearchBox } from '../ui/field';
import { Loaded } from '../ui/loaded';
import { useSettled } from '../ui/use-settled';
import { type Option, TableList } from './table-list';
import { useTables } from './use-tables';
import './tables.css';

interface Props {
  readonly connection: Attachment;
  readonly sourceType: string;
  readonly takesMany: boolean;
  readonly isChosen: (table: DiscoveredTable) => boolean;
  readonly toggle: (table: DiscoveredTable) => void;
  /** Stands before a schema's first table, unless there is a search. */
  readonly headingOf?: (schema: string) => Option;
  readonly searchActions?: (search: string, total: number) => ReactNode;
  /** Of the table that was last moved to or clicked, or else the first that is chosen. */
  readonly detail: (table: DiscoveredTable | undefined) => ReactNode;
  /** More of that table, at full width. */
  readonly below?: (table: DiscoveredTable) => ReactNode;
  readonly firstSearch?: string;
}

const rowsIn = ({ estimatedRows: rows }: DiscoveredTable): string => (rows ? `~${counted(rows, 'row')}` : '');

/** A connection's tables, to search and pick from, beside what there is to say of one of them. */
export function TableBrowser(props: Props): ReactNode {
  const { connection, sourceType, takesMany, isChosen, toggle, headingOf, searchActions, detail, below } = props;
  const [typed, setTyped] = useState(props.firstSearch ?? '');
  const search = useSettled(typed.trim(), 200);
  const query = useTables(connection, search);
  const [active, setActive] = useState<{ key: string; table?: DiscoveredTable }>();
  const items = query.data?.items ?? [];
  const named = (key?: string): DiscoveredTable | undefined => items.find(({ quotedName }) => quotedName === key);
  const shown = active ? (named(active.key) ?? active.table) : items.find(isChosen);

  const optionOf = (table: DiscoveredTable): Option => ({
    key: table.quotedName,
    label: (
      <>
        {table.schema && <span className="muted">{table.schema}.</span>}
        {table.name}
      </>
    ),
    note: table.obstacle && !isChosen(table) ? 'Not ready' : rowsIn(table),
    isChosen: isChosen(table),
    hasObstacle: table.obstacle !== null && !isChosen(table),
    toggle: () => toggle(table),
  });
  const options = items.flatMap((table, index) =>
    headingOf && !search && table.schema !== items[index - 1]?.schema
      ? [headingOf(table.schema), optionOf(table)]
      : optionOf(table),
  );
  // A connection lists its tables for just one of the sources that can read it.
  if ((query.data?.sourceType ?? sourceType) !== sourceType) return null;
  return (
    <div className="table-browser">
      <div className="stack tight">
        <div className="with-buttons">
          <SearchBox
            label="Search tables"
            value={typed}
            onChange={setTyped}
            onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
          />
          <IconButton
            icon={RefreshCw}
            label="List the tables again"
            busy={query.isRefetching}
            onClick={() => void query.refetch()}
          />
        </div>
        <Loaded query={query}>
          {({ total }) => (
            <>
              {total > 0 ? (
                <TableList
                  {...{ options, takesMany }}
                  activeKey={active?.key ?? shown?.quotedName}
                  onActivate={(key) => setActive({ key, table: named(key) })}
                  onNearEnd={() => query.hasNextPage && void query.fetchNextPage({ cancelRefetch: false })}
                />
              ) : (
                <p className="table-list nothing muted">
                  {search ? 'No table has that in its name.' : 'There are no tables here that this user may see.'}
                </p>
              )}
              <div className="row apart">
                <p className="small muted" role="status">
                  {search ? `${formatCount(total)} found` : counted(total, 'table')}
                </p>
                {search && total > 1 && !query.isPlaceholderData && searchActions?.(search, total)}
              </div>
            </>
          )}
        </Loaded>
      </div>
      <Fragment key={shown?.quotedName}>
        <div className="stack tight">{detail(shown)}</div>
        <div className="below">{shown && below?.(shown)}</div>
      </Fragment>
    </div>
  );
}
