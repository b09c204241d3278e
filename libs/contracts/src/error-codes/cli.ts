import type { ErrorTable } from './entry';

export const CLI_CODES = {
  BAD_USAGE: { action: 'refuse', cause: 'The command line is not valid.', fix: 'See "millrace --help".' },
  WAIT_TIMED_OUT: {
    action: 'refuse',
    cause: 'A command stopped waiting for work that goes on.',
    fix: 'Follow it with "millrace status --watch", or give a longer --timeout.',
  },
  INTERRUPTED: {
    action: 'refuse',
    cause: 'Ctrl-C ended the wait for work that goes on.',
    fix: 'Follow it with "millrace status --watch".',
  },
} satisfies ErrorTable;
