import { counted, type DiscoveredTable, formatCount, type JsonObject } from '@millrace/api-client';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useMemo, useState } from 'react';
import type { Attachment } from '../connections/attachment';
import { Button } from '../ui/button';
import { ErrorNotice, Notice } from '../ui/notice';
import { Chosen } from './chosen';
import { patternFor, Selection } from './selection';
import type { Source } from './source';
import { TableBrowser } from './table-browser';
import { NoTable } from './table-detail';
import { TableFilter } from './table-filter';
import type { Option } from './table-list';
import { TableOptions } from './table-options';
import { allTables } from './use-tables';

export interface PickerProps {
  readonly source: Source;
  readonly connection: Attachment;
  readonly topic: JsonObject;
  readonly onChange: (topic: JsonObject) => void;
}

/** For a source whose topic takes a list of tables. */
export function ManyTables({ source, connection, topic, onChange }: PickerProps): ReactNode {
  const selection = useMemo(() => new Selection(topic), [topic]);
  const [sought, setSought] = useState({ search: '', times: 0 });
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
        key={sought.times}
        firstSearch={sought.search}
        below={(table) => selection.has(table) && <TableFilter {...{ source, selection, table, onChange }} />}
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
      <Chosen {...{ selection, onChange }} onFind={(search) => setSought({ search, times: sought.times + 1 })} />
    </>
  );
}
