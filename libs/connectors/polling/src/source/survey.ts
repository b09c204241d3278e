import { MillraceError, type Selection, type SyncRules } from '@millrace/contracts';
import { digestOf } from '@millrace/values';
import type { Clock, Dialect, ResultColumn, SqlDatabase } from '../dialect';
import { firstTableOf } from './first-table';
import { CURSOR, polledSelect } from './polled-select';
import { rowKeyOf, type RowKey } from './row-key';
import { DEFAULT_OVERLAP_SECONDS, type PollingTopic } from './topic';

/** What the database says of a topic. */
export interface Survey {
  readonly databaseId: string;
  readonly select: string;
  /** Without the cursor. */
  readonly columns: readonly ResultColumn[];
  readonly cursor: ResultColumn;
  readonly key: RowKey;
  /** For a cursor that is a time: SQL for the value below which no new transaction will write. */
  readonly present: string | undefined;
  /** Whether it reads all the rows of one table, and no other. */
  readonly isWholeTable: boolean;
  readonly warnings: readonly string[];
}

const CURSOR_PATH = 'topic.cursorConfiguration.cursorColumn';

function clockTypeOf({ type }: ResultColumn): Clock['type'] | undefined {
  if (type.startsWith('timestamp')) return type.endsWith('without time zone') ? 'zoneless' : 'zoned';
  return type === 'date' ? 'date' : undefined;
}

function warningsOf(cursor: ResultColumn, { cursorConfiguration: { cursorColumn, timeZone } }: PollingTopic): string[] {
  const subject = `The cursor column ${cursorColumn}`;
  const isZoneless = ['zoneless', 'date'].includes(clockTypeOf(cursor) ?? '');
  return [
    cursor.nullable &&
      `${subject} is nullable, and a row with NULL there has no place in the order of polling, so only the first copy is sure to bring it. Fill it, and make it NOT NULL with a default.`,
    isZoneless &&
      !timeZone &&
      `${subject} has no time zone, and is taken to be in the server's. Rows that are written in another may come late, or be missed. Give the column a zone, or name its writers' as cursorConfiguration.timeZone.`,
    cursor.disorder && `${subject} does not rise in the order of writing, so rows can be missed. ${cursor.disorder}`,
  ].flatMap((warning) => warning || []);
}

function requireDistinctNames(columns: readonly ResultColumn[]): void {
  const twice = columns.find(({ name }, at) => columns.findIndex((other) => other.name === name) < at);
  if (!twice) return;
  throw new MillraceError('INVALID_CONFIG', `The topic selects two columns that are named ${twice.name}.`, {
    path: 'topic',
    fix: 'List the columns, and give one of these another name with AS.',
  });
}

export async function survey(
  { syntax }: Dialect,
  database: SqlDatabase,
  topic: PollingTopic & Selection,
  sync: Pick<SyncRules, 'key' | 'mappings'>,
): Promise<Survey> {
  const select = await polledSelect(topic, syntax, database);
  const columns = (await database.describe(select.rows)).filter(({ name }) => name !== CURSOR);
  requireDistinctNames(columns);
  const [cursor] = await database.describe(select.cursorAlone);
  if (!cursor.sorted) {
    throw new MillraceError(
      'INVALID_CONFIG',
      `The cursor column is of the type ${cursor.type}, by which rows cannot be paged.`,
      {
        path: CURSOR_PATH,
        fix: 'Use a timestamp or a whole number.',
      },
    );
  }
  const key = await rowKeyOf({ database, topic, sync, columns, cursor });
  const { overlap: secondsBack = DEFAULT_OVERLAP_SECONDS, timeZone, filterCondition } = topic.cursorConfiguration;
  const type = clockTypeOf(cursor);
  const present = type && (await database.clock({ type, timeZone, secondsBack }));
  await database.requirePollable();
  return {
    databaseId: digestOf(await database.identity()),
    select: select.rows,
    columns,
    // An outer join gives NULL for any column.
    cursor: { ...cursor, nullable: cursor.nullable !== false || !firstTableOf(topic).isAlone },
    key,
    present,
    isWholeTable: key.isProven && !filterCondition?.trim(),
    warnings: warningsOf(cursor, topic),
  };
}
