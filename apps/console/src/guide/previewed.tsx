import { counted, type Preview } from '@millrace/api-client';
import { type ReactNode, useState } from 'react';
import { SampleRows } from '../filter/sample-rows';
import { Fold } from '../forms/fold';
import { Choices } from '../ui/choices';
import { CodeBlock } from '../ui/code';
import { Notice } from '../ui/notice';

const MAX_TABLES = 5;
const MAX_STATEMENTS = 200;

function Statements({ title, sql }: { title: string; sql: readonly string[] }): ReactNode {
  if (sql.length === 0) return null;
  const rest = sql.length > MAX_STATEMENTS ? [`-- and ${sql.length - MAX_STATEMENTS} more`] : [];
  return (
    <div className="stack tight">
      <h3>{title}</h3>
      <CodeBlock label={`the SQL ${title.toLowerCase()}`}>
        {[...sql.slice(0, MAX_STATEMENTS), ...rest].join('\n')}
      </CodeBlock>
    </div>
  );
}

/** The first rows as the destination would get them, and all that starting would make. */
export function Previewed({ preview }: { preview: Preview }): ReactNode {
  const { slots, sourceSql, destinationSql, problem } = preview;
  const tables = preview.tables.slice(0, MAX_TABLES);
  const [chosen, setChosen] = useState<string>();
  const shown = tables.find(({ table }) => table === chosen) ?? tables.at(0);
  const statements = sourceSql.length + destinationSql.length;
  const made = [
    slots.length > 0 && counted(slots.length, 'replication slot'),
    statements > 0 && counted(statements, 'SQL statement'),
  ].filter(Boolean);
  return (
    <>
      {problem && <Notice tone="warn">{problem}</Notice>}
      {shown && (
        <div className="stack tight">
          <div className="row apart">
            <h3>The first rows, as the destination would get them</h3>
            {tables.length > 1 && (
              <Choices
                label="Table"
                look="strip"
                options={tables.map(({ table }) => ({ value: table, label: table }))}
                value={shown.table}
                onChange={setChosen}
              />
            )}
          </div>
          <SampleRows table={shown} />
        </div>
      )}
      {made.length > 0 && (
        <Fold title="What starting makes" note={made.join(' and ')}>
          {slots.length > 0 && (
            <p>A replication slot holds the source's log until Millrace has read it. Its name here is an example.</p>
          )}
          <Statements title="At the source" sql={sourceSql} />
          <Statements title="At the destination" sql={destinationSql} />
        </Fold>
      )}
    </>
  );
}
