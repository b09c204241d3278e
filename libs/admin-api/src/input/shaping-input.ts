import {
  COLUMN_NAME_SCHEMA,
  DEFAULT_RULES,
  isObject,
  MAX_COLUMNS,
  MAX_NAME_BYTES,
  TABLE_ONLY_FIELDS,
  type Constants,
  type JsonObject,
  type Selection,
  type SyncRules,
} from '@millrace/contracts';
import { parseExpression } from '@millrace/filter-language';
import { respell, validate } from './connector-schema';
import type { Faults } from './faults';
import { sameIgnoringCase } from './spelling';

const MAX_CONSTANTS = 32;
const expression = { type: 'string' };

function wordOrObject(description: string, words: string[], key: string, value: object): object {
  const properties = { [key]: value };
  return {
    description,
    properties,
    if: { type: 'object' },
    then: { properties, required: [key] },
    else: { enum: words },
  };
}

/** The fields of a sync that are lists, or may be objects. */
export const RULE_SCHEMAS = {
  key: {
    type: 'array',
    description:
      "The destination's columns that identify a row. Default: the source's key, and the listener's constants.",
    items: COLUMN_NAME_SCHEMA,
    minItems: 1,
    maxItems: 32,
  },
  mappings: {
    type: 'array',
    description: 'A list of {source, target} or {expression, target}. Default: every column, by name.',
    minItems: 1,
    maxItems: MAX_COLUMNS,
    items: {
      type: 'object',
      properties: { source: { ...COLUMN_NAME_SCHEMA, maxLength: 65 }, expression, target: COLUMN_NAME_SCHEMA },
      required: ['target'],
    },
  },
  onChanged: wordOrObject(
    '"update" (the default), "ignore", or {"when": CONDITION}.',
    ['update', 'ignore'],
    'when',
    expression,
  ),
  onDropped: wordOrObject(
    '"delete" (the default), "ignore", or {"expire": COLUMN}.',
    ['delete', 'ignore'],
    'expire',
    COLUMN_NAME_SCHEMA,
  ),
};
const RULES_SCHEMA = { type: 'object', properties: RULE_SCHEMAS };

export const CONSTANTS_SCHEMA = {
  type: 'object',
  description: 'Columns to add to each row, for telling apart the sources of one table.',
  maxProperties: MAX_CONSTANTS,
  additionalProperties: {
    description: 'Give text, true, false or a whole number; write any other number in quotes.',
    type: ['string', 'boolean', 'integer'],
    maxLength: 1000,
    minimum: Number.MIN_SAFE_INTEGER,
    maximum: Number.MAX_SAFE_INTEGER,
  },
};

/** Syntax needs no server. Columns and types are checked against the table later. */
function checkSyntax(text: unknown, path: string, faults: Faults): void {
  if (typeof text === 'string') faults.attempt(path, () => parseExpression(text, path));
}

/** The server would cut a longer name short without a word. */
function checkName(name: unknown, path: string, faults: Faults): void {
  if (typeof name === 'string' && (name === '' || Buffer.byteLength(name) > MAX_NAME_BYTES)) {
    faults.add(path, `must be a name of 1 to ${MAX_NAME_BYTES} bytes`);
  }
}

const itemsOf = <Item>(list: readonly Item[] | undefined): Partial<Item>[] =>
  Array.isArray(list) ? (list as Item[]).map((item) => item ?? {}) : [];

/** A blank expression is none, as an empty cell in a table of listeners would be. */
export function readSelection(topic: JsonObject, faults: Faults): JsonObject {
  const isBlank = ([key, value]: [string, unknown]): boolean =>
    ['filter', 'messageKeyExpression'].includes(key) && typeof value === 'string' && value.trim() === '';
  const kept = Object.fromEntries(Object.entries(topic).filter((entry) => !isBlank(entry)));
  const { filter, messageKeyExpression, fields } = kept as Selection;
  checkSyntax(filter, 'topic.filter', faults);
  checkSyntax(messageKeyExpression, 'topic.messageKeyExpression', faults);
  itemsOf(kept.tables as Selection[]).forEach((table, at) =>
    checkSyntax(table.filter?.trim?.() || undefined, `topic.tables.${at}.filter`, faults),
  );
  itemsOf(fields).forEach(({ alias }, at) => checkName(alias, `topic.fields.${at}.alias`, faults));
  return kept;
}

export function readConstants(given: JsonObject, faults: Faults): Constants {
  // As everywhere, a null is left out, which is how a PATCH removes one.
  const constants = isObject(given)
    ? Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null))
    : given;
  validate(CONSTANTS_SCHEMA, constants, 'constants', faults);
  for (const name of Object.keys(constants)) checkName(name, 'constants', faults);
  return constants as Constants;
}

export function readRules(body: Partial<Record<keyof SyncRules, unknown>>, faults: Faults): SyncRules {
  const { mode = DEFAULT_RULES.mode, onNew = DEFAULT_RULES.onNew, key, mappings, onChanged, onDropped } = body;
  const given = respell(RULES_SCHEMA, { key, mappings, onChanged, onDropped } as JsonObject, '', faults);
  if (sameIgnoringCase(onDropped, 'expire'))
    faults.add(
      'onDropped',
      'needs a column to expire a row by',
      'Write {"expire": "deleted_at"}, with the name of a timestamp column.',
    );
  validate(RULES_SCHEMA, given, '', faults);
  const { onSchemaChange = 'evolve' } = body;
  const rules = { ...DEFAULT_RULES, mode, onNew, ...given, onSchemaChange } as SyncRules;

  itemsOf(rules.mappings).forEach((mapping, at) => {
    if (typeof mapping !== 'object') return;
    if ('source' in mapping === 'expression' in mapping)
      faults.add(`mappings.${at}`, 'needs either a source or an expression');
    if ('expression' in mapping) checkSyntax(mapping.expression, `mappings.${at}.expression`, faults);
    checkName(mapping.target, `mappings.${at}.target`, faults);
  });
  if (typeof rules.onChanged === 'object') checkSyntax(rules.onChanged.when, 'onChanged.when', faults);
  if (typeof rules.onDropped === 'object') {
    checkName(rules.onDropped.expire, 'onDropped.expire', faults);
    if (rules.mode === 'append')
      faults.add(
        'onDropped',
        'cannot expire a row in an appended table, which is never updated',
        'Use "delete", which appends the deleted row, or "ignore".',
      );
  }
  if (rules.mode === 'enrich' && rules.onChanged !== 'update')
    faults.add('onChanged', 'must be update under enrich', "Choose the changes by the listener's filter instead.");
  if (rules.mode === 'enrich' && typeof rules.onDropped === 'object')
    faults.add('onDropped', 'cannot expire a row under enrich, which ignores deletes', 'Leave it out.');
  return rules;
}

/** For a destination that is not a table. */
export function asEventRules(rules: SyncRules, body: JsonObject, type: string, faults: Faults): SyncRules {
  for (const field of TABLE_ONLY_FIELDS.filter((name) => (body[name] ?? null) !== null)) {
    const fix = "Leave it out. To send only some changes, give the listener a filter, such as @Op != 'delete'.";
    faults.add(field, `is for tables, and a ${type} destination gets every change`, fix);
  }
  return { ...rules, mode: 'events' };
}
