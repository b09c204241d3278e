import type { DiscoveredTable, JsonObject } from '@millrace/api-client';
import { useMutation } from '@tanstack/react-query';
import { Funnel, X } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import type { Attachment } from '../connections/attachment';
import { Button } from '../ui/button';
import { formatCount, counted } from '../ui/format';
import { ErrorNotice, Notice } from '../ui/notice';
import { patternFor, Selection } from './selection';
import type { Source } from './source';
import { TableBrowser } from './table-browser';
import { NoTable } from './table-detail';
import type { Option } from './table-list';
import { TableOptions } from './table-options';
import { allTables } from './use-tables';

const MAX_CHIPS = 12;

export interface PickerProps {
  readonly source: Source;
  readonly connection: Attachment;
  readonly topic: JsonObject;
  readonly onChange: (topic: JsonObject) => void;
}

function Chosen({ selection, onChange }: { selection: Selection; onChange: PickerProps['onChange'] }): ReactNode {
  const { entries } = selection;
  if (entries.length === 0) return null;
  return (
    <div className="row chosen-tables">
      <span className="field-label">Chosen</span>
      {entries.slice(0, MAX_CHIPS).map(({ name, filter }) => (
        <button
          key={name}
          type="button"
          aria-label={`Remove ${name}`}
          onClick={() => onChange(selection.removing(name))}
        >
          <span className="clipped">{name}</span>
          {filter && <Funnel />}
          <X />
        </button>
      ))}
      {entries.length > MAX_CHIPS && <span className="muted">and {formatCount(entries.length - MAX_CHIPS)} more</span>}
      {entries.length > 1 && (
        <Button variant="quiet" small onClick={() => onChange(selection.cleared())}>
          Clear
        </Button>
      )}
    </div>
  );
}

/** For a source whose topic takes a list of tables. */
export function ManyTables({ source, connection, topic, onChange }: PickerProps): ReactNode {
  const selection = useMemo(() => new Selection(topic), [topic]);
  const bulk = useMutation({
    mutationFn: async ({ schema, search = `${schema}.` }: { schema?: string; search?: string }) => {
      const found = (await allTables(connection, search)).filter((table) => table.schema === (schema ?? table.schema));
      return { fit: found.filter(({ obstacle }) => !obstacle), unfit: found.filter(({ obstacle }) => obstacle) };
    },
    onSuccess: ({ fit, unfit }, { schema }) =>
      onChange(schema === undefined ? selection.adding(fit) : selection.addingSchema(schema, unfit)),
  });
  const passedOver = bulk.data?.unfit.filter((table) => !selection.has(table)) ?? [];

  const toggle = (table: DiscoveredTable): void => {
    if (selection.has(table)) onChange(selection.removing(table.quotedName));
    else if (!table.obstacle) onChange(selection.adding([table]));
  };
  const headingOf = (schema: string): Option => ({
    key: patternFor(schema),
    label: `All of ${schema}`,
    note: bulk.isPending && bulk.variables.schema === schema ? 'Listing…' : 'and its future tables',
    isChosen: selection.hasSchema(schema),
    isHeading: true,
    toggle: () => {
      bulk.reset();
      if (selection.hasSchema(schema)) onChange(selection.removing(patternFor(schema)));
      else bulk.mutate({ schema });
    },
  });
  return (
    <>
      <TableBrowser
        {...{ connection, toggle, headingOf }}
        sourceType={source.connector.type}
        takesMany
        isChosen={(table) => selection.has(table)}
        searchActions={(search, total) => (
          <Button small busy={bulk.isPending} onClick={() => bulk.mutate({ search })}>
            Choose all {formatCount(total)}
          </Button>
        )}
        detail={(table) =>
          table ? (
            <TableOptions {...{ source, selection, table, onChange }} />
          ) : (
            <NoTable>Pick a table to choose its columns and filter its rows.</NoTable>
          )
        }
      />
      <ErrorNotice error={bulk.error} />
      {passedOver.length > 0 && (
        <Notice tone="warn" title={`${counted(passedOver.length, 'table')} left out`}>
          Not ready to be synced:{' '}
          {passedOver
            .slice(0, 5)
            .map(({ quotedName }) => quotedName)
            .join(', ')}
          {passedOver.length > 5 && ' and more'}. Pick one in the list to see how to mend it.
        </Notice>
      )}
      <Chosen {...{ selection, onChange }} />
    </>
  );
}
