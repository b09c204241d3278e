import type { JsonObject, SourceTable } from '@millrace/api-client';
import { dottedName } from '@millrace/contracts';
import { useMutation } from '@tanstack/react-query';
import { FlaskConical } from 'lucide-react';
import { type ReactNode, use } from 'react';
import { api } from '../api/client';
import { textOf } from '../forms/schema';
import { previewOf, type Source } from '../tables/source';
import { Button } from '../ui/button';
import { ErrorNotice } from '../ui/notice';
import { ExpressionField, ExpressionScope } from './expression-field';
import { SampleRows } from './sample-rows';
import { TriedChanges } from './tried-changes';

interface Props {
  readonly source: Source;
  /** That reads just what the filter is for, with the filter in it. */
  readonly topic: JsonObject;
  readonly table?: SourceTable;
  readonly label?: string;
  readonly path: string;
  readonly value: string;
  readonly onChange: (filter: string | undefined) => void;
}

/** On the recent changes of a listener that has some, and otherwise on the source's first rows. */
async function tryOut({ source, topic, table, value: filter }: Props): Promise<ReactNode> {
  const body = { filter, table: table && dottedName(table) };
  // It fails for a table that the saved listener does not have yet. Any other cause fails the preview too.
  const trial = source.name === undefined ? undefined : await api.tryFilter(source.name, body).catch(() => undefined);
  if (trial && !trial.error && trial.items.length > 0) return <TriedChanges changes={trial.items} />;
  const { tables } = await api.preview(previewOf(source, topic));
  return tables.map((previewed) => <SampleRows key={previewed.table} table={previewed} />);
}

/** A listener's filter, and a way to see what it lets through. */
export function FilterField(props: Props): ReactNode {
  const { topic, label = 'Filter', path, value, onChange } = props;
  const [column] = use(ExpressionScope).columns;
  const trial = useMutation({ mutationFn: tryOut });
  const isCurrent = JSON.stringify(trial.variables?.topic) === JSON.stringify(topic);
  const schema = {
    description: 'Which rows to sync, as in a WHERE clause. Ctrl-Space lists what can be typed.',
    examples: [column ? `For example: [${column.name}] IS NOT NULL` : "For example: [status] != 'draft'"],
    'x-expression': 'condition' as const,
  };
  return (
    <div className="stack tight">
      <ExpressionField
        {...{ schema, label, path, value }}
        tellsKind
        onChange={(filter) => onChange(textOf(filter) || undefined)}
      />
      {value.trim() && (
        <div>
          <Button small icon={FlaskConical} busy={trial.isPending} onClick={() => trial.mutate(props)}>
            Try the filter
          </Button>
        </div>
      )}
      {isCurrent && (trial.data ?? <ErrorNotice error={trial.error} />)}
    </div>
  );
}
