import type { TableShape } from './change';

/** What a listener's `topic` may hold, whatever its source. */
export type Selection = {
  readonly filter?: string;
  readonly fields?: readonly { readonly column: string; readonly alias?: string }[];
  readonly messageKeyExpression?: string;
};

export const MASKS = ['null', 'redact', 'hash'] as const;
export type Mask = (typeof MASKS)[number];

/** What a listener takes of one of its tables. */
export type TableSelection = Selection & {
  readonly excludeColumns?: readonly string[];
  readonly mask?: Readonly<Record<string, Mask>>;
  /** Where the config says so, such as `topic.tables.2`. */
  readonly path?: string;
  /** Left out: `topic.filter`. */
  readonly filterPath?: string;
};

export const MAX_COLUMNS = 1600;
/** PostgreSQL's limit for the name of a column or a table. */
export const MAX_NAME_BYTES = 63;
export const COLUMN_NAME_SCHEMA = { type: 'string', minLength: 1, maxLength: MAX_NAME_BYTES };

/** The JSON Schema properties of a `Selection`, for each source's schema to take in. */
export const SELECTION_PROPERTIES = {
  filter: {
    type: 'string',
    description: "Which rows or events to pass on, such as [Status] != 'draft'.",
    'x-expression': 'condition',
  },
  fields: {
    type: 'array',
    title: 'Columns to pass on',
    description: 'The columns to pass on, each with an optional new name. Default: all.',
    minItems: 1,
    maxItems: MAX_COLUMNS,
    items: {
      type: 'object',
      properties: {
        column: { ...COLUMN_NAME_SCHEMA, description: "The column's name at the source." },
        alias: { ...COLUMN_NAME_SCHEMA, title: 'New name', description: 'Its name from here on.' },
      },
      required: ['column'],
      additionalProperties: false,
    },
  },
  messageKeyExpression: {
    type: 'string',
    title: 'Message key',
    description: 'An expression for the key of a message.',
    'x-expression': 'value',
  },
};

/** Columns that a listener adds to each row. */
export type Constants = Readonly<Record<string, string | number | boolean>>;

export type Mapping = { readonly target: string } & ({ readonly source: string } | { readonly expression: string });

/** What a sync does with the changes that it gets. */
export type SyncRules = {
  /** No user gives `events`: it is the mode of each destination that is not a table. */
  readonly mode: 'mirror' | 'append' | 'enrich' | 'events';
  /** Left out: the source's key, and the listener's constants. */
  readonly key?: readonly string[];
  /** Left out: every column, by name. */
  readonly mappings?: readonly Mapping[];
  readonly onNew: 'insert' | 'ignore';
  readonly onChanged: 'update' | 'ignore' | { readonly when: string };
  readonly onDropped: 'delete' | 'ignore' | { readonly expire: string };
  /** Left out: `evolve`. */
  readonly onSchemaChange?: 'evolve' | 'pause';
};

export const DEFAULT_RULES: SyncRules = { mode: 'mirror', onNew: 'insert', onChanged: 'update', onDropped: 'delete' };

/** The fields of a sync that mean nothing to a destination that takes events. */
export const TABLE_ONLY_FIELDS = ['mode', 'onNew', 'onChanged', 'onDropped', 'onSchemaChange', 'sweep', 'triggers'];

/** A keyless table is appended to, whatever the sync does with the others. Enriching adds and drops no row. */
export function rulesFor({ key }: TableShape, rules: SyncRules): SyncRules {
  if (rules.mode === 'enrich') return { ...rules, onNew: 'ignore', onDropped: 'ignore' };
  return key.length > 0 || rules.mode === 'append' || rules.mode === 'events'
    ? rules
    : { ...DEFAULT_RULES, mode: 'append', mappings: rules.mappings, onSchemaChange: rules.onSchemaChange };
}

export const defaultTriggers = (mode: unknown): 'skip' | 'fire' => (mode === 'enrich' ? 'fire' : 'skip');
