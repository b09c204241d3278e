import { COLUMN_NAME_SCHEMA, MAX_COLUMNS, MillraceError, type Json, type TableName } from '@millrace/contracts';
import { nameOf, tokensOf, type Token } from '../sql-text';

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

/** Names as any of the databases quotes them. */
const ANY_SYNTAX = {
  strings: "'[^']*'",
  quotedNames: '"(?:[^"]|"")*"|`(?:[^`]|``)*`',
  lineComments: String.raw`--[^\n]*`,
  quoteName: String,
};

const partOf = (token: Token | undefined): string | undefined =>
  token?.kind === 'word' ? token.text.toLowerCase() : token && nameOf(token);

/** The first table that the rows' own clause names, and whether it names nothing else. */
export function firstTableOf({
  cursorConfiguration,
  returnDataConfiguration,
}: PollingTopic): TableName & { isAlone: boolean } {
  const clause = returnDataConfiguration?.joinClause ?? cursorConfiguration.fromClause;
  const tokens = tokensOf(clause, ANY_SYNTAX).filter(({ kind }) => kind !== 'space');
  const isKeyword = (word: string) => (token: Token) => token.text.toLowerCase() === word;
  const inner = tokens.slice(tokens[0]?.text === '(' ? tokens.findIndex(isKeyword('from')) + 1 : 0);
  const named = inner.slice(inner.findIndex((token) => partOf(token) && !isKeyword('only')(token)));
  const isQualified = named[1]?.text === '.';
  const [schema, name] = isQualified ? [partOf(named[0]), partOf(named[2])] : ['public', partOf(named[0])];
  if (schema && name) {
    const isAlone = !returnDataConfiguration && tokens.every((token) => !/^([(,]|(straight_)?join)$/i.test(token.text));
    return { schema, name, isAlone };
  }
  const path = `topic.${returnDataConfiguration ? 'returnDataConfiguration.joinClause' : 'cursorConfiguration.fromClause'}`;
  throw new MillraceError('INVALID_CONFIG', `${path} names no table.`, { path, fix: 'Begin it with the name of one.' });
}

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
