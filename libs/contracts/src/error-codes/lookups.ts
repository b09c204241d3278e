import type { ErrorTable } from './entry';

export const LOOKUP_CODES = {
  INVALID_TEMPLATE: {
    cause: 'A request or query template is malformed, or names an unknown parameter.',
    action: 'disable',
    fix: 'Correct the template. Parameters are described in docs/lookups.md.',
  },
  PARAMETER_UNFIT: {
    cause: "A row's value cannot stand in its place in a request, such as a line break in a header.",
    action: 'dead-letter',
    fix: 'Correct the row at the source, or send the value in the body.',
  },
  LOOKUP_REJECTED: {
    cause: 'The lookup failed for this row, or its answer does not fit the columns.',
    action: 'dead-letter',
    fix: 'Correct the row or the lookup, and replay the dead letter.',
  },
  ROW_LOCKED: {
    cause: 'Another transaction holds the row to be enriched.',
    action: 'retry',
    fix: 'Millrace tries again, and loses nothing. End the transaction that holds it.',
  },
  LOOKUP_UNAVAILABLE: {
    cause: "The lookup's server does not answer.",
    action: 'retry',
    fix: "Millrace tries again, and loses nothing. Check the lookup's connection.",
  },
} satisfies ErrorTable;
