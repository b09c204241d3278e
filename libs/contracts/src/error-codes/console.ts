import type { ErrorTable } from './entry';

export const CONSOLE_CODES = {
  SIGN_IN_EXPIRED: {
    cause: 'The sign-in link has been used, or is too old.',
    action: 'refuse',
    fix: 'Run "millrace console" for a new link, or sign in with a token.',
  },
  TOO_MANY_TAILS: {
    cause: 'As many listeners are being tailed as may be at once.',
    action: 'refuse',
    fix: 'Close the tail of another listener, and try again in a few seconds.',
  },
} satisfies ErrorTable;
