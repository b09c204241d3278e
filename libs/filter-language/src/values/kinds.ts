import { ROW_OPS } from '@millrace/contracts';
import { uuidOfHex } from '@millrace/values';
import { Fault } from '../faults';
import { formatMoment, formatTime, type Moment } from './calendar';
import { parseMoment, parseTime } from './date-text';
import { compareFloats, formatDouble, formatReal, parseDouble, toReal } from './float';
import { compareBigints, compareNumerics, formatNumeric, type Numeric, parseInteger, parseNumeric } from './numeric';
import { compareTexts, trimEndSpaces } from './text';

export type Value = string | boolean | bigint | Numeric;

// Each of these widens to those after it.
export const NUMBER_KINDS = ['integer', 'numeric', 'real', 'double'] as const;
export const DATE_KINDS = ['date', 'timestamp', 'timestamptz'] as const;
/** `other` is text of a type that is not known here. It converts to whatever it meets. `op` is `@Op`. */
export const TEXT_KINDS = ['other', 'op', 'character', 'text'] as const;

export type Kind = (typeof NUMBER_KINDS | typeof DATE_KINDS | typeof TEXT_KINDS)[number] | 'boolean' | 'time' | 'uuid';

interface Rules {
  readonly sqlType: string;
  /** For messages. */
  readonly noun: string;
  parse(this: void, text: string): Value;
  /** As PostgreSQL writes it. */
  format(this: void, value: Value): string;
  compare(this: void, a: Value, b: Value): number;
}

function parseOp(text: string): string {
  const op = ROW_OPS.find((each) => each === text.toLowerCase());
  if (op) return op;
  throw new Fault('@Op never has that value', "Use 'insert', 'update', 'delete' or 'truncate'.");
}

function parseBoolean(text: string): boolean {
  if (/^(t|true|y|yes|on|1)$/i.test(text.trim())) return true;
  if (/^(f|false|n|no|off|0)$/i.test(text.trim())) return false;
  throw new Fault('the text is neither true nor false', 'Write TRUE or FALSE, or 1 or 0.');
}

function parseUuid(text: string): string {
  const digits = text.replace(/^\{(.*)\}$/, '$1').replaceAll('-', '');
  if (!/^[\da-f]{32}$/i.test(digits)) throw new Fault('the text is not a UUID');
  return uuidOfHex(digits.toLowerCase());
}

function textRules(parse: (text: string) => string = String): Rules {
  return { sqlType: 'text', noun: 'text', parse, format: String, compare: compareTexts };
}

function dateRules(sqlType: string, zone?: '' | '+00'): Rules {
  return {
    sqlType,
    noun: 'a date',
    parse: (text) => parseMoment(text, zone === undefined),
    format: (moment: Moment) => formatMoment(moment, zone),
    compare: compareBigints,
  };
}

export const KINDS: Record<Kind, Rules> = {
  text: textRules(),
  other: textRules(),
  op: textRules(parseOp),
  character: textRules(trimEndSpaces),
  uuid: { ...textRules(parseUuid), sqlType: 'uuid', noun: 'a UUID' },
  boolean: {
    sqlType: 'boolean',
    noun: 'a boolean',
    parse: parseBoolean,
    format: (value) => (value ? 't' : 'f'),
    compare: (a, b) => Number(a) - Number(b),
  },
  integer: { sqlType: 'bigint', noun: 'a whole number', parse: parseInteger, format: String, compare: compareBigints },
  numeric: {
    sqlType: 'numeric',
    noun: 'a number',
    parse: parseNumeric,
    format: formatNumeric,
    compare: compareNumerics,
  },
  real: {
    sqlType: 'real',
    noun: 'a number',
    parse: (text) => toReal(parseDouble(text)),
    format: formatReal,
    compare: compareFloats,
  },
  double: {
    sqlType: 'double precision',
    noun: 'a number',
    parse: parseDouble,
    format: formatDouble,
    compare: compareFloats,
  },
  date: dateRules('date'),
  timestamp: dateRules('timestamp without time zone', ''),
  timestamptz: dateRules('timestamp with time zone', '+00'),
  time: {
    sqlType: 'time without time zone',
    noun: 'a time of day',
    parse: parseTime,
    format: (time) => formatTime(Number(time)),
    compare: compareBigints,
  },
};

export const isIn = (family: readonly Kind[], kind: Kind): boolean => family.includes(kind);

const KINDS_OF_TYPES = new Map<string, Kind>([
  ...Object.entries(KINDS).map(([kind, { sqlType }]) => [sqlType, kind as Kind] as const),
  ['text', 'text'],
  ['character varying', 'text'],
  ['character', 'character'],
  ['bpchar', 'character'],
  ['smallint', 'integer'],
  ['integer', 'integer'],
  ['oid', 'integer'],
]);

/** For a type as `format_type` spells it. */
export function kindOfType(type: string): Kind {
  return KINDS_OF_TYPES.get(type.replace(/\([\d,-]+\)/, '')) ?? 'other';
}
