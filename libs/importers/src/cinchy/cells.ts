import { isObject } from '@millrace/contracts';
import type { Body, Draft, Omission } from '../draft';
import { SELECTION_KEYS, type SourceType } from './source-types';
import { keyOf } from './table';

/** One row's means to tell what it leaves out. */
export interface RowContext {
  readonly draft: Draft;
  readonly name: string;
  readonly source: SourceType;
  readonly omit: (kind: Omission['kind'], setting: string, advice: string) => void;
}

const UNNEEDED = ['batchSize', 'next_cursor', 'Id', 'retryConfiguration'];
const SYNC_VARIABLE = /^@\w+$/;

const spelledAs = (keys: readonly string[], given: string): string | undefined =>
  keys.find((key) => keyOf(key) === keyOf(given));

const filledIn = (given: Body): [string, unknown][] =>
  Object.entries(given).filter(([, value]) => value !== '' && value !== null);

function leaveOut({ omit }: RowContext, column: string, key: string): void {
  if (spelledAs(UNNEEDED, key)) omit('unneeded', `${column}.${key}`, 'Millrace sees to this itself.');
  // It may be a misspelt filter.
  else omit(column === 'Topic' ? 'blocking' : 'differs', `${column}.${key}`, 'Millrace has no such setting.');
}

/** `"@name"` is filled in from a Cinchy sync's variables, which the table does not hold. */
function withVariables({ draft }: RowContext, value: unknown): unknown {
  if (typeof value !== 'string' || !SYNC_VARIABLE.test(value)) return value;
  return draft.variable(value.slice(1), `The sync's variable ${value}`);
}

function readField(row: RowContext, field: unknown): unknown {
  if (!isObject(field)) return field;
  const parses = Object.keys(field).find((key) => keyOf(key) === 'deserializejsonvalue') ?? '';
  const { [parses]: parsed, ...rest } = field;
  if (/^"?true"?$/i.test(JSON.stringify(parsed)))
    row.omit(
      'differs',
      `Topic.fields.${parses}`,
      'A column keeps its type. Read into JSON with JSON_VALUE in a mapping.',
    );
  return rest;
}

export function readTopic(row: RowContext, given: Body): Body {
  const topic: Body = {};
  for (const [spelled, value] of filledIn(given)) {
    const key = spelledAs([...row.source.topic, ...SELECTION_KEYS], spelled);
    if (key && key in topic) row.omit('blocking', `Topic.${spelled}`, 'It is given twice, and only the first is kept.');
    else if (key === 'fields' && Array.isArray(value)) topic.fields = value.map((field) => readField(row, field));
    else if (key) topic[key] = withVariables(row, value);
    else if (keyOf(spelled) !== 'tableguid') leaveOut(row, 'Topic', spelled);
    else {
      row.omit('differs', `Topic.${spelled}`, 'A table is known by its name in PostgreSQL: set its variable.');
      topic.table = row.draft.variable(`${row.name} table`, `The table of ${row.name}, such as public.orders`);
    }
  }
  if (topic.filter)
    row.omit('differs', 'Topic.filter', 'Letter case counts in text, and a mirror drops a row that stops matching.');
  return topic;
}

/** Only a value that is known to be no secret is written. */
export function readAttributes(row: RowContext, given: Body): Body {
  const attributes: Body = {};
  for (const [spelled, value] of filledIn(given)) {
    const plain = spelledAs(row.source.attributes, spelled);
    const holdsLogin = plain && typeof value === 'string' && /\/\/.*[@?]/.test(value);
    const secret = holdsLogin ? plain : spelledAs(row.source.secrets, spelled);
    if (secret) {
      const words = `${row.name} ${secret.replace(/[A-Z]/g, ' $&')}`;
      attributes[secret] = row.draft.variable(words, `${secret} of ${row.name}, not encrypted`);
    } else if (plain) attributes[plain] = isObject(value) ? readAttributes(row, value) : withVariables(row, value);
    else leaveOut(row, 'Connection Attributes', spelled);
  }
  return attributes;
}
