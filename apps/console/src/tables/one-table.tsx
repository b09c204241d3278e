import type { DiscoveredTable } from '@millrace/api-client';
import { isObject } from '@millrace/contracts';
import type { ReactNode } from 'react';
import { objectOf, type Value } from '../forms/schema';
import { passedColumns, passing } from './columns';
import type { PickerProps } from './many-tables';
import { TableBrowser } from './table-browser';
import { ColumnList, NoTable, Obstacle } from './table-detail';

/** Whether the topic has all that `part` has. A cursor's column is only a suggestion. */
const holds = (topic: Value, part: Value): boolean =>
  isObject(part)
    ? Object.entries(part).every(([key, inner]) => key === 'cursorColumn' || holds(objectOf(topic)[key], inner))
    : JSON.stringify(topic) === JSON.stringify(part);

/** For a source that reads one table, collection or topic. Picking one fills in the form below. */
export function OneTable(props: PickerProps & { onPick: (table: DiscoveredTable) => void }): ReactNode {
  const { connection, topic, onChange, onPick } = props;
  const isChosen = (table: DiscoveredTable): boolean => holds(topic, table.topic);

  const columnsOf = (table: DiscoveredTable): ReactNode => {
    const passed = passedColumns(table, topic);
    const toggle = (name: string, isTaken: boolean): void => onChange(passing(table, topic, name, isTaken));
    const isTaken = (name: string): boolean => isChosen(table) && passed.has(name);
    return <ColumnList {...{ table, isTaken }} onToggle={isChosen(table) ? toggle : undefined} />;
  };
  return (
    <TableBrowser
      {...{ connection, isChosen }}
      sourceType={props.source.connector.type}
      takesMany={false}
      toggle={(table) => !isChosen(table) && onPick(table)}
      detail={(table) =>
        table ? (
          <>
            <h3 className="clipped table-name">{table.quotedName}</h3>
            <Obstacle table={table} />
            {table.columns.length > 0 ? columnsOf(table) : <NoTable>Only its data can tell its columns.</NoTable>}
          </>
        ) : (
          <NoTable>Pick one, and the settings below are filled in.</NoTable>
        )
      }
    />
  );
}
