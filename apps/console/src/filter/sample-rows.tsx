import { counted, type PreviewedTable, type RowValues, valueIn } from '@millrace/api-client';
import type { ReactNode } from 'react';
import { Value } from '../rows/value';
import { Table } from '../ui/table';
import './filter.css';

function summaryOf({ rows, scanned, note, filter }: PreviewedTable): string {
  if (!rows) return note ?? 'No rows could be read.';
  if (scanned === 0) return note ?? 'It has no rows yet.';
  const passed =
    filter.kind === 'none' ? '' : `${rows.length} of the first ${counted(scanned, 'row')} passed the filter.`;
  return [passed, note].filter(Boolean).join(' ');
}

/** The first rows of a table that a listener would pass on. */
export function SampleRows({ table }: { table: PreviewedTable }): ReactNode {
  const { rows, columns } = table;
  const summary = summaryOf(table);
  return (
    <div className="stack tight">
      {summary && (
        <p className="muted" role="status">
          {summary}
        </p>
      )}
      {rows && rows.length > 0 && (
        <div className="framed sample-rows">
          <Table<RowValues>
            label={`Rows of ${table.table}`}
            columns={columns.map(({ name }) => ({
              title: name,
              cell: (row) => <Value brief value={valueIn(row, name)} />,
            }))}
            rows={rows}
            rowKey={(_, index) => index}
          />
        </div>
      )}
    </div>
  );
}
