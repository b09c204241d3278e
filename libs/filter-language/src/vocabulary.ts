import { EVENT_PARAMETER_NAMES } from './compile/names';
import { FUNCTIONS } from './functions/catalog';
import { RESERVED, WITHOUT_PARENTHESES } from './syntax/operands';

/** The words of the language, for an editor to offer. */
export const VOCABULARY = {
  // The last few are keywords only where they stand, and may name a column elsewhere.
  keywords: [...RESERVED, ...WITHOUT_PARENTHESES, 'NOT', 'CASE', 'DISTINCT', 'FROM'],
  functions: [
    ...[...FUNCTIONS].flatMap(([name, [least, most]]) => (WITHOUT_PARENTHESES.has(name) ? [] : { name, least, most })),
    { name: 'CHANGED', least: 1, most: 1 },
  ],
  parameters: EVENT_PARAMETER_NAMES,
};
