import { MAX_COLUMNS, type Selection } from '@millrace/contracts';
import { columnsNamedIn, parseExpression, unbracketed } from '@millrace/filter-language';
import { MAX_PATH_LENGTH } from './json-path';

export type ColumnConfig = {
  /** One that starts with `$` is a path, as Cinchy writes it, and names its column too. */
  readonly name: string;
  /** Left out: the top-level member of that name. */
  readonly path?: string;
  /** Left out: `text`. */
  readonly type?: string;
  /**
   * Set by `impliedColumns`: it is found in any letter case. `chosen` is one of the `fields`. `read` is for expressions
   * alone, and not passed on.
   */
  readonly implied?: 'chosen' | 'passed' | 'read';
};

export const DOCUMENT_COLUMN: ColumnConfig = { name: 'document', path: '$', type: 'jsonb' };

export const COLUMNS_SCHEMA = {
  type: 'array',
  'x-common': true,
  description: 'The columns to take from each JSON document.',
  minItems: 1,
  maxItems: MAX_COLUMNS,
  items: {
    type: 'object',
    properties: {
      name: { type: 'string', description: "The column's name.", minLength: 1, maxLength: MAX_PATH_LENGTH },
      path: {
        type: 'string',
        description: 'A JSONPath, such as $.customer.name. Default: the top-level member of the same name.',
        minLength: 1,
        maxLength: MAX_PATH_LENGTH,
      },
      type: { type: 'string', description: 'A PostgreSQL type, such as bigint. Default: text.', maxLength: 63 },
    },
    required: ['name'],
    additionalProperties: false,
  },
};

/**
 * For a source without `columns`: one for each top-level name that its listener mentions, and that is not `taken` by a
 * column that it has anyway. `alsoPassed` are more names, such as those of a sync's key.
 */
export function impliedColumns(
  { fields = [], filter, messageKeyExpression }: Selection,
  taken: readonly string[],
  alsoPassed: readonly string[] = [],
): ColumnConfig[] {
  const known = new Set(taken.map((name) => name.toLowerCase()));
  const imply = (names: readonly string[], implied: ColumnConfig['implied']): ColumnConfig[] =>
    names
      .map(unbracketed)
      .filter((name) => known.size < known.add(name.toLowerCase()).size)
      .map((name) => ({ name, implied }));

  const chosen = imply(
    fields.map(({ column }) => column),
    'chosen',
  );
  for (const { alias } of fields) if (alias) known.add(alias.toLowerCase());
  const read = Object.entries({ filter, messageKeyExpression }).flatMap(([field, text]) =>
    text?.trim() ? columnsNamedIn(parseExpression(text, `topic.${field}`)) : [],
  );
  return [...chosen, ...imply(alsoPassed, 'passed'), ...imply(read, 'read')];
}
