import type { ErrorTable } from './entry';

export const LOCAL_SERVER_CODES = {
  PROGRAM_MISSING: {
    cause: 'A program that is needed, such as PostgreSQL, is not installed and cannot be.',
    action: 'refuse',
    fix: 'Install it, and start again.',
  },
  INSTALL_FAILED: {
    cause: 'A program that is needed could not be installed.',
    action: 'refuse',
    fix: 'Check the network and the free disk space, and start again.',
  },
  LOCAL_SERVER_FAILED: {
    cause: 'A server that Millrace runs itself did not start.',
    action: 'refuse',
    fix: 'Correct what its output names, and start again.',
  },
  DATA_DIR_IN_USE: {
    cause: 'Another Millrace process has the data folder.',
    action: 'refuse',
    fix: 'Stop the other process, or set MILLRACE_DATA_DIR to another folder.',
  },
  DATA_DIR_UNUSABLE: {
    cause: 'The data folder, or a file in it, cannot be read or written.',
    action: 'refuse',
    fix: 'Run as the user who owns the folder, or set MILLRACE_DATA_DIR to a folder that you can write to.',
  },
} satisfies ErrorTable;
