import type { ErrorTable } from './entry';

export const SERVICE_CODES = {
  INVALID_SETTING: {
    cause: 'An environment variable is missing or malformed.',
    action: 'refuse',
    fix: 'Correct the environment variables, and start again.',
  },
  PORT_IN_USE: {
    cause: "Another program has the app's port.",
    action: 'refuse',
    fix: 'Stop the program that has it, or set MILLRACE_PORT to a free port.',
  },
  CANNOT_LISTEN: {
    cause: 'The app cannot listen on that address and port.',
    action: 'refuse',
    fix: 'Set MILLRACE_HOST to an address of this machine, and MILLRACE_PORT to a port that this user may open.',
  },
  NOT_READY: {
    cause: 'The app is still starting.',
    action: 'refuse',
    fix: 'Try again once /readyz answers 200.',
  },
  NO_API_HERE: {
    cause: 'An API request went to an app that serves none.',
    action: 'refuse',
    fix: 'This app serves /healthz, /readyz and /metrics. Send other requests to config-api.',
  },
  EVENT_LOOP_FAILED: {
    cause: "A topic's event loop ended, threw or stopped answering.",
    action: 'retry',
    fix: "Its pumps resume in a new one. If it recurs, check the process's memory and CPU, and report its log.",
  },
  REDIS_UNAVAILABLE: {
    cause: 'Redis does not answer, or turned down the login.',
    action: 'retry',
    fix: 'Check that the server of MILLRACE_REDIS_URL is up and lets us in.',
  },
} satisfies ErrorTable;
