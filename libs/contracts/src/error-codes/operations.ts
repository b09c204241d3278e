import type { ErrorTable } from './entry';

export const OPERATIONS_CODES = {
  STALLED: {
    cause: 'A source or a destination is connected, and has stopped answering.',
    action: 'retry',
    fix: 'Check that server, and the network to it. Millrace keeps waiting, reconnects at its deadline, and loses nothing.',
  },
  UNATTENDED: {
    cause: 'No process has run a part of the listener for 30 s.',
    action: 'retry',
    fix: 'Start that app, or see why it is not ready at its /readyz. The listener goes on from its position.',
  },
  FORMAT_TOO_NEW: {
    cause: 'A newer release of Millrace wrote the frames, the registry, the marks or the data folder.',
    action: 'retry',
    fix: 'Run the newer release on every app. This one has changed nothing there.',
  },
} satisfies ErrorTable;
