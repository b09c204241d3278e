import type * as Api from '@millrace/api-client';
import { ROLES } from '@millrace/contracts';
import { DRY_RUN } from './listener-schemas';
import {
  columns,
  EXPLAINED_TABLE,
  flag,
  integer,
  list,
  object,
  orNull,
  problem,
  row,
  rowOp,
  shaped,
  text,
  time,
} from './schema-words';

const note = (schema: object, description: string): object => ({ ...schema, description });

const SOURCE_TABLE = { schema: text, name: text, columns, key: list(text) };

const TAIL_CHANGE = {
  position: text,
  op: rowOp,
  table: text,
  committedAt: time,
  columns: list(text),
  key: list(text),
  before: row('What the source sent of the old row.'),
  after: row('A large value that an update did not change is left out.'),
  shortened: note(list(text), 'The columns of which only the start of a long value is given.'),
  passed: note(flag, 'Whether the listener passed it on.'),
};

const FILTER_CHECK = {
  kind: { enum: ['set', 'event', null] },
  error: orNull(
    note(object({ message: text, fix: text, start: integer, end: integer }), 'Offsets are in UTF-16 code units.'),
  ),
};

export const CONSOLE_SCHEMAS = {
  Me: shaped<Api.Me>({
    name: text,
    role: { enum: [...ROLES] },
    topology: { enum: ['standalone', 'cluster'] },
    version: text,
  }),
  SignInCode: shaped<Api.SignInCode>({ code: text, path: text, expiresAt: time }),
  Session: shaped<Api.Session>({ token: text, expiresAt: time }),
  TablePage: shaped<Api.TablePage>({
    items: list(
      shaped<Api.DiscoveredTable>({
        ...SOURCE_TABLE,
        quotedName: text,
        estimatedRows: { type: ['number', 'null'] },
        replicaIdentity: { enum: ['default', 'full', 'index', 'nothing', null] },
        obstacle: note(orNull(problem), 'Why it cannot be synced as it is.'),
        topic: note({ type: 'object' }, "A listener's topic that reads it."),
      }),
    ),
    next: orNull(text),
    total: note(integer, 'How many match the search.'),
    eventConnectorType: text,
  }),
  SourceTablePage: object({ items: list(shaped<Api.SourceTable>(SOURCE_TABLE)), next: orNull(text) }),
  Preview: shaped<Api.Preview>({
    ...DRY_RUN.properties,
    tables: list(
      object({
        ...EXPLAINED_TABLE,
        rows: orNull(list(row('As the destination would get it.'))),
        scanned: note(integer, "How many of the source's rows were read."),
        note: orNull(text),
      }),
    ),
  }),
  FilterVocabulary: shaped<Api.FilterVocabulary>({
    keywords: list(text),
    functions: list(object({ name: text, least: integer, most: integer })),
    parameters: list(text),
  }),
  FilterCheck: shaped<Api.FilterCheck>(FILTER_CHECK),
  FilterTrial: shaped<Api.FilterTrial>({
    ...FILTER_CHECK,
    items: list(shaped<Api.TriedChange>({ ...TAIL_CHANGE, matches: orNull(flag), why: orNull(text) })),
    message: note(orNull(text), 'Why there are no items.'),
  }),
  TailPage: shaped<Api.TailPage>({
    items: list(shaped<Api.TailChange>(TAIL_CHANGE)),
    next: text,
    skipped: note(integer, 'How many changes since the cursor are not shown, because they came too fast.'),
    message: note(orNull(text), 'Why none can come for now.'),
  }),
};
