import type { DiscoveredTable, JsonObject } from '@millrace/api-client';
import { Keyboard, List } from 'lucide-react';
import { type ReactNode, use, useMemo, useState } from 'react';
import { ExpressionScope } from '../filter/expression-field';
import { FilterField } from '../filter/filter-field';
import { changed, type Schema, textOf } from '../forms/schema';
import { SchemaFields } from '../forms/schema-field';
import { Button } from '../ui/button';
import { reading } from './columns';
import { ManyTables } from './many-tables';
import { OneTable } from './one-table';
import { SELECTION_KEYS } from './selection';
import type { Source } from './source';

interface Props {
  readonly source: Source;
  readonly topic: JsonObject;
  readonly onChange: (topic: JsonObject) => void;
}

export const takesManyTables = ({ connector }: Source): boolean =>
  connector.discovers === true && 'tables' in ((connector.schema as Schema).properties ?? {});

/** A listener's `topic`: picked from a list where the source has one, and otherwise typed into its schema's form. */
export function TopicEditor({ source, topic, onChange }: Props): ReactNode {
  const { connector, connection } = source;
  // `fields` and their new names are for a single table, which the list of many cannot show.
  const [byList, setByList] = useState(!(takesManyTables(source) && topic.fields));
  const [picked, setPicked] = useState<DiscoveredTable>();
  const outer = use(ExpressionScope);
  const scope = useMemo(() => (picked ? { columns: picked.columns, isWhole: false } : outer), [picked, outer]);
  const canList = connector.discovers && connection !== undefined;
  const listsMany = canList && byList && takesManyTables(source);
  const form = { schema: connector.schema, path: 'listener.topic', value: topic, onChange };

  const pick = (table: DiscoveredTable): void => {
    setPicked(table);
    onChange(reading(table, topic));
  };
  const switcher = canList && takesManyTables(source) && !topic.fields && (
    <div className="topic-switch">
      <Button variant="quiet" small icon={byList ? Keyboard : List} onClick={() => setByList(!byList)}>
        {byList ? 'Type the names instead' : 'Pick from the list instead'}
      </Button>
    </div>
  );
  if (listsMany) {
    const omit = [...SELECTION_KEYS, 'fields', ...(topic.tables ? [] : ['filter'])];
    return (
      <>
        <ManyTables {...{ source, connection, topic, onChange }} />
        <SchemaFields {...form} omit={omit} foldTitle="For all tables" />
        {switcher}
      </>
    );
  }
  return (
    <ExpressionScope value={scope}>
      {canList && !takesManyTables(source) && <OneTable {...{ source, connection, topic, onChange }} onPick={pick} />}
      <SchemaFields key={picked?.quotedName} {...form} omit={['filter']} />
      <FilterField
        {...{ source, topic }}
        path="listener.topic.filter"
        value={textOf(topic.filter)}
        onChange={(filter) => onChange(changed(topic, { filter }))}
      />
      {switcher}
    </ExpressionScope>
  );
}
