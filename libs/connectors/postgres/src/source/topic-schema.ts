import { COLUMN_NAME_SCHEMA, MASKS, MAX_COLUMNS, SELECTION_PROPERTIES } from '@millrace/contracts';

export const MAX_TABLES = 5000;

const name = (description: string): object => ({ type: 'string', description, maxLength: 300 });
const columns = (description: string, maxItems: number): object => ({
  type: 'array',
  description,
  items: COLUMN_NAME_SCHEMA,
  minItems: 1,
  maxItems,
});

const NAME_OR_PATTERN = name(
  'A table as in SQL, or schema.* for all the tables of a schema but those of extensions. A pattern takes only filter and keyless.',
);

const properties = {
  name: NAME_OR_PATTERN,
  filter: {
    ...SELECTION_PROPERTIES.filter,
    description: "In place of the filter of its schema's pattern, or else the topic's. Empty text is no filter.",
  },
  excludeColumns: columns('Columns to leave out.', MAX_COLUMNS),
  mask: {
    type: 'object',
    description: 'From a column to null, redact or hash.',
    maxProperties: MAX_COLUMNS,
    additionalProperties: { description: 'Give "null", "redact" or "hash".', enum: [...MASKS, null] },
  },
  key: columns('Columns that identify a row, in place of the primary key.', 32),
  keyless: {
    title: 'Without a key',
    enum: ['refuse', 'append'],
    description: 'What to do with a table that has no key. Default: refuse.',
  },
};

export const TOPIC_SCHEMA = {
  type: 'object',
  properties: {
    table: { ...name('As in SQL: public.orders, or "My Schema"."Order.Line".'), 'x-common': true },
    tables: {
      type: 'array',
      description: 'In place of table: names, schema.*, or {name, filter, excludeColumns, mask, key, keyless}.',
      minItems: 1,
      maxItems: MAX_TABLES,
      items: {
        properties,
        if: { type: 'object' },
        then: { title: 'With options', properties, required: ['name'] },
        else: { ...NAME_OR_PATTERN, title: 'By name' },
      },
    },
    excludeTables: {
      type: 'array',
      description: 'Tables that schema.* is to leave out.',
      maxItems: MAX_TABLES,
      items: name('A table as in SQL.'),
    },
    ...SELECTION_PROPERTIES,
  },
  'x-refused': { tableGuid: 'Name the PostgreSQL table in topic.table, such as public.orders.' },
  additionalProperties: false,
};
