import type { TableName } from '@millrace/contracts';
import { digestOf } from '@millrace/values';
import type { ListenerShaping } from './shaper';

export type Version = readonly [rows: string, columns: string];

type Shaping = Pick<ListenerShaping, 'selectionOf' | 'constants' | 'rules'> & {
  readonly lookup?: Pick<NonNullable<ListenerShaping['lookup']>, 'columns'>;
};

/** Changes with whatever decides which rows of the table are written, and what they hold. */
export function versionOf({ selectionOf, constants, rules, lookup }: Shaping, table: TableName): Version {
  const { filter, fields, excludeColumns, mask } = selectionOf(table);
  return [
    digestOf([filter?.trim() ?? '']),
    digestOf([
      [fields?.map(({ column, alias }) => [column, alias]), excludeColumns?.toSorted()],
      [Object.entries(mask ?? {}).sort(), Object.entries(constants).sort()],
      rules.mappings?.map((mapping) => Object.entries(mapping).sort()),
      [rules.mode, rules.key, rules.onNew, rules.onChanged, rules.onDropped],
      ...(lookup ? [lookup.columns] : []),
    ]),
  ];
}
