import { ARITHMETIC } from '../compile/arithmetic';
import { cast, tryCast } from '../compile/casts';
import { COMPARISONS, nullIf } from '../compile/comparisons';
import { and, choose, coalesce, is, not, or, searchedCase } from '../compile/logic';
import { type Builder, constant, untyped } from '../compile/term';
import { Fault } from '../faults';
import { nearest } from '../nearest';
import type { Node } from '../syntax/tree';
import { DATE_FUNCTIONS } from './date-functions';
import { JSON_FUNCTIONS } from './json-functions';
import { NUMBER_FUNCTIONS } from './number-functions';
import { type FunctionEntry, MANY } from './signature';
import { TEXT_FUNCTIONS } from './text-functions';

/** The parser gives each of these the right number of operands. */
const OPERATORS = new Map<string, Builder>(
  Object.entries({
    ...COMPARISONS,
    ...ARITHMETIC,
    AND: and,
    OR: or,
    NOT: not,
    CASE: searchedCase,
    'IS TRUE': is(true),
    'IS FALSE': is(false),
    TRUE: () => constant('boolean', true),
    FALSE: () => constant('boolean', false),
    NULL: () => untyped(null),
  }),
);

export const FUNCTIONS = new Map<string, FunctionEntry>([
  ...[TEXT_FUNCTIONS, NUMBER_FUNCTIONS, DATE_FUNCTIONS, JSON_FUNCTIONS].flatMap((table) => Object.entries(table)),
  ['ISNULL', [2, 2, coalesce]],
  ['COALESCE', [1, MANY, coalesce]],
  ['NULLIF', [2, 2, nullIf]],
  ['IIF', [3, 3, searchedCase]],
  ['CHOOSE', [2, MANY, choose]],
  ['CAST', [2, 2, cast]],
  ['TRY_CAST', [2, 2, tryCast]],
  ['CONVERT', [2, 3, cast]],
  ['TRY_CONVERT', [2, 3, tryCast]],
]);

export function builderFor({ text: name, args }: Node): Builder {
  const operator = OPERATORS.get(name);
  if (operator) return operator;
  const entry = FUNCTIONS.get(name);
  if (!entry) {
    const guess = nearest(name, [...FUNCTIONS.keys(), 'CHANGED']);
    throw new Fault('there is no such function', guess && `Did you mean ${guess}?`);
  }
  const [least, most, build] = entry;
  if (args.length >= least && args.length <= most) return build;
  const count = least === most ? least : `${least} to ${most}`;
  throw new Fault(`${name} takes ${count} argument${most === 1 ? '' : 's'}, not ${args.length}`);
}
