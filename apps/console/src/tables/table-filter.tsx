import { type ReactNode, useMemo } from 'react';
import { ExpressionScope } from '../filter/expression-field';
import { FilterField } from '../filter/filter-field';
import { objectOf, textOf } from '../forms/schema';
import type { TableProps } from './table-options';

/** The filter of one of a listener's several tables. */
export function TableFilter({ source, selection, table, onChange }: TableProps): ReactNode {
  const entry = selection.entryOf(table);
  const { constants } = source.listener;
  const scope = useMemo(() => {
    const added = Object.keys(objectOf(constants)).map((name) => ({ name, type: 'text' }));
    return { columns: [...table.columns, ...added], isWhole: true };
  }, [table, constants]);
  return (
    <ExpressionScope value={scope}>
      <FilterField
        {...{ source, table }}
        label={`Filter of ${table.quotedName}`}
        topic={{ tables: [entry] }}
        path={`listener.${selection.pathOf(table)}.filter`}
        value={textOf(entry.filter)}
        onChange={(filter) => onChange(selection.adding([table], { filter }))}
      />
    </ExpressionScope>
  );
}
