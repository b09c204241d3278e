import { COLUMN_NAME_SCHEMA, MAX_COLUMNS, type Json } from '@millrace/contracts';

export type CursorConfiguration = {
  readonly fromClause: string;
  readonly cursorColumn: string;
  readonly columns?: readonly string[];
  readonly filterCondition?: string;
  readonly batchSize?: number;
  readonly overlap?: number;
  readonly timeZone?: string;
};

export type ReturnDataConfiguration = {
  readonly cursorAlias: string;
  readonly joinClause: string;
  readonly columns: readonly string[];
  readonly filterCondition?: string;
};

export type PollingTopic = {
  readonly cursorConfiguration: CursorConfiguration;
  readonly returnDataConfiguration?: ReturnDataConfiguration;
  readonly key?: readonly string[];
  /** In seconds. */
  readonly delay?: number;
};

export const DEFAULT_DELAY_SECONDS = 1;
export const DEFAULT_OVERLAP_SECONDS = 5;
const DAY_SECONDS = 86_400;

const sql = (description: string, minLength = 1): object => ({
  type: 'string',
  description,
  minLength,
  maxLength: 16_384,
});
const selectList = (description: string): object => ({
  type: 'array',
  description,
  minItems: 1,
  maxItems: MAX_COLUMNS,
  items: sql('A column or an expression, as in a select list.'),
});
const unused = (description: string): object => ({ ...sql(description, 0), deprecated: true });
const object = (properties: object, required: string[]): object => ({
  type: 'object',
  properties,
  required,
  additionalProperties: false,
});

const part = (description: string, properties: object, required: string[], title: string): object => ({
  ...object(properties, required),
  title,
  description,
});

export const TOPIC_SCHEMA = object(
  {
    cursorConfiguration: part(
      'The rows to poll, and their cursor.',
      {
        fromClause: {
          ...sql(
            'A table, a view or a join: what follows FROM. Its first table gives the default name at the destination.',
          ),
          title: 'From',
          examples: ['orders'],
        },
        cursorColumn: sql(
          'A column or an expression that rises with each write, such as updated_at. It need not be unique, nor among the columns.',
        ),
        columns: selectList('What to read. Default: *.'),
        filterCondition: sql(
          'SQL that a row must meet. A row that stops meeting it stays at the destination, unlike with filter.',
          0,
        ),
        batchSize: {
          type: 'integer',
          description: 'The most rows to a query. Default: about 3 MB of them.',
          minimum: 1,
        },
        overlap: {
          title: 'Overlap (seconds)',
          type: 'integer',
          description: `By how many seconds a time may be older than the write that sets it. Default: ${DEFAULT_OVERLAP_SECONDS}.`,
          minimum: 1,
          maximum: DAY_SECONDS,
        },
        timeZone: {
          type: 'string',
          description: "In which a cursor without a zone is written, such as Europe/Berlin. Default: the server's.",
          pattern: '^[\\w/+:-]{1,64}$',
        },
        cursorColumnDataType: unused('Not needed: the database says what it is.'),
        distinct: {
          type: 'boolean',
          description: 'Not needed: rows that are equal always come once.',
          deprecated: true,
        },
      },
      ['fromClause', 'cursorColumn'],
      'Rows to poll',
    ),
    returnDataConfiguration: part(
      'Reads SELECT columns FROM (the polled rows) cursorAlias INNER JOIN joinClause.',
      {
        cursorAlias: sql('The name by which the join knows the rows of cursorConfiguration.'),
        joinClause: sql('What follows INNER JOIN: a table, and its ON condition.'),
        columns: selectList('What to read of the join.'),
        filterCondition: sql('SQL that a joined row must meet.', 0),
        orderByClause: unused('Not used: rows come in the order of the cursor and the key.'),
      },
      ['cursorAlias', 'joinClause', 'columns'],
      'Join to other rows',
    ),
    key: {
      type: 'array',
      description: "The columns that tell rows apart. Default: the table's primary key.",
      minItems: 1,
      maxItems: 32,
      uniqueItems: true,
      items: COLUMN_NAME_SCHEMA,
    },
    delay: {
      title: 'Delay (seconds)',
      type: 'number',
      description: `Seconds to wait after a poll that found nothing. Default: ${DEFAULT_DELAY_SECONDS}.`,
      minimum: 0,
      maximum: DAY_SECONDS,
    },
  },
  ['cursorConfiguration'],
);

/** Other columns keep the position. Other rows, or another order of them, do not. */
export function identityOf({ cursorConfiguration: inner, returnDataConfiguration: outer }: PollingTopic): Json {
  const parts = [
    inner.fromClause,
    inner.cursorColumn,
    inner.filterCondition,
    outer?.joinClause,
    outer?.filterCondition,
  ];
  return parts.map((part) => part?.trim() ?? '');
}
