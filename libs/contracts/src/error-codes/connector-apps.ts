import type { ErrorTable } from './entry';

export const CONNECTOR_APP_CODES = {
  CONNECTOR_APP_DOWN: {
    cause: 'No running process has the code of this connector.',
    action: 'retry',
    fix: 'Start that app with the settings of the cluster. For standalone, name it in millrace start --connector.',
  },
  CONNECTOR_APP_INVALID: {
    cause: 'A connector app cannot be loaded, or its names or schemas are not valid.',
    action: 'refuse',
    fix: 'Correct the app, as docs/connectors.md describes.',
  },
  CONNECTOR_FAILED: {
    cause: "A connector's code threw an error that has no code.",
    action: 'retry',
    fix: 'Millrace tries again, and loses nothing meanwhile.',
  },
  CANNOT_GENERATE: {
    cause: "A new connector's name is not valid, or its folder exists.",
    action: 'refuse',
    fix: 'Choose another name.',
  },

  HANDLER_FAILED: {
    cause: "A runner's handler threw an error.",
    action: 'operator',
    fix: 'Mend the handler, and run it again. It gets the same changes again.',
  },
  CHANGE_UNDELIVERABLE: {
    cause: 'A runner met a change that it cannot hand over, and has nowhere to set it aside.',
    action: 'operator',
    fix: 'To go on without such a change, give the runner an onDeadLetter that keeps it somewhere.',
  },
  RUNNER_STATE_UNUSABLE: {
    cause: 'A runner cannot read or save its position.',
    action: 'refuse',
    fix: 'Set state to a folder or a PostgreSQL URL that it can write to.',
  },
  RUNNER_IN_USE: {
    cause: 'A runner of that name is running.',
    action: 'refuse',
    fix: 'Stop it first.',
  },
} satisfies ErrorTable;
