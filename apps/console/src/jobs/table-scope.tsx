import { allOf, formatCount, type Listener, type SourceTable, sqlWord } from '@millrace/api-client';
import { dottedName } from '@millrace/contracts';
import { type ReactNode, useState } from 'react';
import { api } from '../api/client';
import { useRead } from '../api/queries';
import { Choices } from '../ui/choices';
import { Checkbox, SearchBox } from '../ui/field';
import { Loaded } from '../ui/loaded';

const MAX_SHOWN = 100;
const SCOPES = [
  { value: 'all', label: 'Every table' },
  { value: 'some', label: 'Some tables' },
] as const;

export interface JobDialogProps {
  readonly listener: Listener;
  readonly onStarted: () => Promise<void>;
  readonly onClose: () => void;
}

/** Names as in SQL. Undefined: every table. */
export type Scope = readonly string[] | undefined;

export const hasManyTables = ({ topic }: Listener): boolean => topic.tables !== undefined;

export function checkScope(scope: Scope): Scope {
  if (scope?.length === 0) throw new Error('No table is ticked. Tick at least one.');
  return scope;
}

export const quoted = ({ schema, name }: Pick<SourceTable, 'schema' | 'name'>): string =>
  [schema, name].map(sqlWord).join('.');

function Picker(props: { listener: string; chosen: readonly string[]; onChange: (scope: Scope) => void }): ReactNode {
  const { listener, chosen, onChange } = props;
  const [text, setText] = useState('');
  const query = useRead(['table scope', listener], (options) =>
    allOf((page) => api.listenerTables(listener, page, options)),
  );
  const list = (tables: readonly SourceTable[]): ReactNode => {
    const named = tables.map((table) => ({ label: dottedName(table), value: quoted(table) }));
    const found = named.filter(({ label }) => label.toLowerCase().includes(text.trim().toLowerCase()));
    return (
      <div className="stack tight">
        {tables.length > 8 && (
          <div className="row apart">
            <SearchBox
              label="Search tables"
              value={text}
              onChange={setText}
              onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
            />
            <span className="muted">{formatCount(chosen.length)} ticked</span>
          </div>
        )}
        <div className="table-picker" role="group" aria-label="Tables">
          {found.slice(0, MAX_SHOWN).map(({ label, value }) => (
            <Checkbox
              key={value}
              label={label}
              checked={chosen.includes(value)}
              onChange={(checked) => onChange(checked ? [...chosen, value] : chosen.filter((other) => other !== value))}
            />
          ))}
          {found.length > MAX_SHOWN && (
            <p className="muted">Search to find the other {formatCount(found.length - MAX_SHOWN)}.</p>
          )}
          {found.length === 0 && <p className="muted">No table matches.</p>}
        </div>
      </div>
    );
  };
  return <Loaded query={query}>{list}</Loaded>;
}

/** Shows only for a listener that can have several tables. */
export function TableScope(props: { listener: Listener; scope: Scope; onChange: (scope: Scope) => void }): ReactNode {
  const { listener, scope, onChange } = props;
  if (!hasManyTables(listener)) return null;
  return (
    <>
      <Choices
        label="Tables"
        options={SCOPES}
        value={scope ? 'some' : 'all'}
        onChange={(value) => onChange(value === 'some' ? [] : undefined)}
      />
      {scope && <Picker listener={listener.name} chosen={scope} onChange={onChange} />}
    </>
  );
}
