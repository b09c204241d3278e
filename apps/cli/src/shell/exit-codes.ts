export const EXIT = {
  ok: 0,
  /** The command worked, and its answer is no: rows differ, a check fails, a listener is unwell, you declined. */
  no: 1,
  /** The command line, a file or a name is wrong, or the API refused the request. */
  badInput: 2,
  unreachable: 3,
  /** The token is missing or wrong, or its role is too low. */
  notAllowed: 4,
  /** The work began, and failed. */
  failed: 5,
  timedOut: 6,
  interrupted: 130,
} as const;

export type ExitCode = (typeof EXIT)[keyof typeof EXIT];
