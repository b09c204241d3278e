import { randomBytes } from 'node:crypto';
import { MillraceError } from '@millrace/contracts';
import { isJsonType } from '@millrace/json-columns';
import type { Binder } from '@millrace/templates';
import { parseShell } from '../bson/shell-syntax';
import { StandIn, isWrapperName, timeOf } from '../bson/wrappers';
import { driver } from '../driver';

const COMPARISONS = ['$eq', '$ne', '$gt', '$gte', '$lt', '$lte', '$in', '$nin'];
/** In a query these take a value too, but would take an object for conditions. */
const FOR_SCALARS = ['$all', '$size', '$mod', '$exists', '$search', '$maxDistance', '$minDistance', '$geometry'];
/** The nearest of these says whether a place is in a query or in an expression. */
const CONTEXTS = ['$match', '$elemMatch', '$expr'];
const USER_BINARY = 0x80;

function converterOf(type: string): (text: string) => unknown {
  const { Binary, Decimal128, Double, UUID } = driver();
  if (/^(smallint|integer|bigint)$/.test(type)) return BigInt;
  if (type.startsWith('numeric')) return (text) => Decimal128.fromString(text);
  if (type === 'real' || type === 'double precision') return (text) => new Double(Number(text));
  if (type === 'boolean') return (text) => text.startsWith('t');
  if (type === 'date' || type.startsWith('timestamp')) return timeOf;
  if (type === 'uuid') return (text) => new UUID(text);
  if (type === 'bytea') return (text) => Binary.createFromHexString(text.slice(2));
  // As a map, an object is never taken for Extended JSON.
  return isJsonType(type) ? (text) => parseShell(text, (members) => new Map(members)) : String;
}

/** Binds parameters in a query, or else in a pipeline or a projection, where all but a `$match` is an expression. */
export function binderFor(path: string, isQuery: boolean): Binder {
  const bind: Binder = (type, keys) => {
    const operator = keys.findLast((key) => key.startsWith('$')) ?? '';
    const last = keys.findLast((key) => !/^\d+$/.test(key)) ?? '';
    const refuse = (place: string): never => {
      throw new MillraceError('INVALID_TEMPLATE', `${path} has a parameter ${place}, where it would be no value.`, {
        path,
        fix: 'Compare a field with it, as in {name: @Name}. To match a part of a string, use $expr with $indexOfCP.',
      });
    };
    if (/^\$(regex|regularExpression)$/.test(operator) || (operator.startsWith('$regex') && keys.includes('regex')))
      refuse('in a regular expression');
    if (last === '$getField' || (/^\$(get|set|unset)Field$/.test(operator) && last === 'field'))
      refuse("as a field's name");
    if (keys.includes('$jsonSchema')) refuse('in a schema');
    if (keys.length === 0 || (last === '' && !isQuery)) refuse('in the place of a whole query or stage');
    if (operator === '$stringBase64') refuse('in $stringBase64');
    if (isWrapperName(operator)) {
      // `ObjectId(@Id)` and its like read the text themselves, and a NULL stays one.
      const forNull = new StandIn(bind('text', keys.slice(0, keys.findIndex(isWrapperName)))(null));
      return (text) => text ?? forNull;
    }

    const convert = converterOf(type.endsWith('[]') ? 'text' : type);
    const valueOf = (text: string | null): unknown => {
      try {
        return text === null ? null : convert(text);
      } catch {
        throw new MillraceError(
          'PARAMETER_UNFIT',
          `A parameter in ${path} has a value that BSON's ${type} cannot hold.`,
        );
      }
    };
    if (keys.includes('$literal') || last === '$limit' || last === '$skip') return valueOf;
    const context = keys.findLast((key) => CONTEXTS.includes(key));
    const inQuery = context ? context !== '$expr' : isQuery;
    if (!inQuery) return (text) => ({ $literal: valueOf(text) });

    const isField = !last.startsWith('$');
    if (!isField && !COMPARISONS.includes(last) && (isJsonType(type) || !FOR_SCALARS.includes(last)))
      refuse(`under ${last}`);
    // As in SQL, NULL equals nothing. MongoDB's null would match every document that lacks the field.
    const nothing = new (driver().Binary)(randomBytes(16), USER_BINARY);
    const isList = /^\$n?in$/.test(keys.at(-1) ?? '');
    return (text) => {
      const value = valueOf(text);
      if (value === null && isList) return [];
      if (value === null)
        return isField || last === '$eq' || last === '$in' || /^\$[gl]te$/.test(last) ? nothing : null;
      return isField && value instanceof Map ? { $eq: value } : value;
    };
  };
  return bind;
}
