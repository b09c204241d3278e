import type { ErrorTable } from './entry';

export const HTTP_CODES = {
  HTTP_UNREACHABLE: {
    cause: 'The HTTP server cannot be reached, or did not answer in time.',
    action: 'retry',
    fix: "Check the connection's URL, and that its server is up. Nothing is lost.",
  },
  HTTP_UNAVAILABLE: {
    cause: 'The HTTP server answered that it is busy or has failed.',
    action: 'retry',
    fix: "Millrace tries again, and loses nothing. See the server's log.",
  },
  HTTP_LOGIN_REFUSED: {
    cause: 'The HTTP server turned down the credentials.',
    action: 'retry',
    fix: "Correct the connection's credentials, or what they may do. Nothing is lost meanwhile.",
  },
  HTTP_WRONG_ADDRESS: {
    cause: 'The HTTP server has no such path, or points elsewhere.',
    action: 'retry',
    fix: "Correct the connection's URL, or the path. Nothing is lost meanwhile.",
  },
  HTTP_REPLY_UNREADABLE: {
    cause: 'The answer is not of the form that was expected.',
    action: 'retry',
    fix: "Check that the connection's URL is that of the API.",
  },

  HTTP_REJECTED: {
    cause: 'The HTTP server turned down the request for this row.',
    action: 'dead-letter',
    fix: 'Correct the row or the request, and replay the dead letter.',
  },
  HTTP_REPLY_TOO_LARGE: {
    cause: "The answer is larger than the connection's maxReplyBytes.",
    action: 'dead-letter',
    fix: "Ask for less, or raise the connection's maxReplyBytes.",
  },
} satisfies ErrorTable;
