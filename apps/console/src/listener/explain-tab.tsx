import { counted, type ExplainedTable, type Explanation, formatCount, type Listener } from '@millrace/api-client';
import { type ReactNode, useState } from 'react';
import { api } from '../api/client';
import { useRead } from '../api/queries';
import { Badge } from '../ui/badge';
import { Disclosure } from '../ui/disclosure';
import { SearchBox } from '../ui/field';
import { Loaded } from '../ui/loaded';
import { Notice } from '../ui/notice';
import { Card, Facts } from '../ui/page';

const MAX_TABLES_SHOWN = 50;

const reasoned = (choice: string | null, why: string): ReactNode => (
  <>
    <strong>{choice ?? 'none'}</strong>
    <p className="muted">{why}</p>
  </>
);

function TableItem({ table, startsOpen }: { table: ExplainedTable; startsOpen: boolean }): ReactNode {
  const { filter, apply, columns, key } = table;
  const summary = (
    <>
      <strong className="clipped">{table.table}</strong>
      <span className="last">{counted(columns.length, 'column')}</span>
    </>
  );
  const facts = (): Record<string, ReactNode> => ({
    Filter: reasoned(filter.kind, filter.why),
    Applied: reasoned(apply.strategy, apply.why),
    Columns: (
      <ul className="column-list">
        {columns.map(({ name, type }) => (
          <li key={name}>
            <bdi className="mono">{name}</bdi> <span className="muted small">{type}</span>{' '}
            {key.includes(name) && <Badge tone="info">key</Badge>}
          </li>
        ))}
      </ul>
    ),
  });
  return (
    <li>
      <Disclosure summary={summary} startsOpen={startsOpen}>
        {() => <Facts facts={facts()} />}
      </Disclosure>
    </li>
  );
}

function Tables({ tables }: { tables: readonly ExplainedTable[] }): ReactNode {
  const [text, setText] = useState('');
  const found = tables.filter(({ table }) => table.toLowerCase().includes(text.trim().toLowerCase()));
  const search = tables.length > 10 && <SearchBox label="Search tables" value={text} onChange={setText} />;
  return (
    <Card title={counted(tables.length, 'table')} actions={search} flush>
      <ul className="lines">
        {found.slice(0, MAX_TABLES_SHOWN).map((table) => (
          <TableItem key={table.table} table={table} startsOpen={table === tables[0]} />
        ))}
      </ul>
      {found.length > MAX_TABLES_SHOWN && (
        <p className="lines-end">Search to find the other {formatCount(found.length - MAX_TABLES_SHOWN)}.</p>
      )}
      {found.length === 0 && <p className="lines-end">No table matches.</p>}
    </Card>
  );
}

function Explained({ route, topic, ordering, notes, problem, tables }: Explanation): ReactNode {
  const facts = {
    Route: reasoned(route.route, route.why),
    Topic: reasoned(topic.topic, topic.why),
    Ordering: reasoned(ordering.ordering, ordering.why),
    Notes: notes.join(' '),
  };
  return (
    <>
      <Card title="What is in force, and why">
        <Facts facts={facts} />
      </Card>
      {problem && (
        <Notice tone="warn" title="Its tables cannot be explained now">
          {problem}
        </Notice>
      )}
      {tables && <Tables tables={tables} />}
    </>
  );
}

export function ExplainTab({ listener: { name } }: { listener: Listener }): ReactNode {
  const query = useRead(['explain', name], (options) => api.explain(name, options));
  return <Loaded query={query}>{(explanation) => <Explained {...explanation} />}</Loaded>;
}
