import type { ErrorTable } from './entry';

export const EXPRESSION_CODES = {
  INVALID_EXPRESSION: {
    cause: 'A filter or expression has a syntax error, an unknown name or mismatched types.',
    action: 'disable',
    fix: 'Correct the expression. The language is in docs/filters.md.',
  },
  EXPRESSION_FAILED: {
    cause: 'An expression failed on one row, as by a division by zero.',
    action: 'dead-letter',
    fix: 'Correct the row at the source, or guard the expression with CASE, NULLIF or TRY_CAST.',
  },
} satisfies ErrorTable;
