import { parseType, type SqlType } from './sql-type';

const INTEGER_DIGITS = new Map([
  ['smallint', 5],
  ['integer', 10],
  ['bigint', 19],
]);

/** By type without its modifier: the others that hold each of its values, if their own modifier leaves room. */
const WIDER = new Map([
  ['smallint', ['integer', 'bigint', 'numeric', 'real', 'double precision']],
  ['integer', ['bigint', 'numeric', 'double precision']],
  ['bigint', ['numeric']],
  ['real', ['double precision']],
  ['character', ['character varying']],
  ['text', ['character varying']],
  ['bit', ['bit varying']],
  ['date', ['timestamp without time zone']],
  ['cidr', ['inet']],
]);
/** Types whose modifier is a limit, so that a larger one, or none, holds more. */
const LIMITED = /^(character|bit varying|time|interval$)/;

/** Digits before the point, and after it. */
function digitsOf({ name, modifiers: [precision, scale = 0] }: SqlType): [number, number] {
  const digits = INTEGER_DIGITS.get(name) ?? precision;
  return digits === undefined ? [Infinity, Infinity] : [digits - scale, scale];
}

export const isText = (type: string): boolean => /^(text|character)\b/.test(type);

/** Whether the second type holds every value of the first. */
export function widens(fromType: string, toType: string): boolean {
  if (fromType === toType || toType === 'text') return true;
  const [from, to] = [parseType(fromType), parseType(toType)];
  if (from.isArray !== to.isArray) return false;
  if (to.name === 'text' || (to.name === 'character varying' && to.modifiers.length === 0)) return true;
  if (from.name !== to.name && !WIDER.get(from.name)?.includes(to.name)) return false;
  if (to.name === 'numeric') return digitsOf(from).every((digits, at) => digits <= digitsOf(to)[at]);
  if (from.name === 'date' || to.modifiers.length === 0) return true;
  return LIMITED.test(to.name) && (from.modifiers[0] ?? Infinity) <= to.modifiers[0];
}
