import type { ErrorTable } from './entry';

export const API_CODES = {
  INVALID_CONFIG: {
    cause: 'A field is unknown, missing or malformed, or does not fit the others.',
    action: 'disable',
    fix: 'Correct the field, and send the request again.',
  },

  STORE_UNAVAILABLE: {
    cause: 'The store does not answer.',
    action: 'retry',
    fix: 'Check that the PostgreSQL server of MILLRACE_DATABASE_URL is up.',
  },
  STORE_REFUSED: {
    cause: "The store's server turned down the login, or lacks the database or a privilege.",
    action: 'refuse',
    fix: 'Check the user, password and database of MILLRACE_DATABASE_URL, and the TLS that pg_hba.conf asks for. The user must be able to create a schema.',
  },
  STORE_TOO_NEW: {
    cause: 'A newer release has migrated the store.',
    action: 'refuse',
    fix: 'Run the newer release, or restore the store from before the upgrade.',
  },
  SECRET_KEY_WRONG: {
    cause: "The store's secrets were encrypted with another key.",
    action: 'refuse',
    fix: 'Set MILLRACE_SECRET_KEY to the key of this store. To rotate it, give the old key as MILLRACE_SECRET_KEY_PREVIOUS.',
  },
  SECRET_KEY_ROTATED: {
    cause: "Another app has changed the store's key, and this one still has the old key.",
    action: 'retry',
    fix: 'Restart this app with the new MILLRACE_SECRET_KEY.',
  },
  SECRET_UNREADABLE: {
    cause: 'The file of a secretRef is missing, unreadable or too large.',
    action: 'retry',
    fix: 'Put the secret in a file of that name in MILLRACE_SECRETS_DIR, where every app can read it.',
  },

  UNAUTHORIZED: {
    cause: 'The request has no token, or one that is unknown or revoked.',
    action: 'refuse',
    fix: 'Send the header "Authorization: Bearer <token>", with MILLRACE_ADMIN_TOKEN or a token that an admin has issued.',
  },
  FORBIDDEN: {
    cause: "The token's role does not allow this.",
    action: 'refuse',
    fix: 'Ask an admin for a token of that role, or to do this for you.',
  },
  MALFORMED_REQUEST: {
    cause: 'The body, path or query cannot be read.',
    action: 'refuse',
    fix: 'Correct the request, and send it again. The API is described at /docs.',
  },
  BODY_TOO_LARGE: {
    cause: 'The body is larger than the API takes.',
    action: 'refuse',
    fix: 'Send a smaller body.',
  },
  NOT_FOUND: {
    cause: 'There is no such resource or call.',
    action: 'refuse',
    fix: 'Check the name and the path. The API is described at /docs.',
  },
  IN_USE: {
    cause: 'Another resource uses the one to be deleted.',
    action: 'refuse',
    fix: 'Delete its users first, or point them at another.',
  },
  SECRET_REQUIRED: {
    cause: 'The address changed, and a stored secret is never sent to a new one.',
    action: 'refuse',
    fix: 'Send the secret again with the new address.',
  },
  DUPLICATE_LISTENER: {
    cause: 'Another listener mirrors the same table into the same table.',
    action: 'refuse',
    fix: 'Use the listener that exists, give this one another destination, or give the two distinct constants.',
  },
  TOO_FEW_THREADS: {
    cause: 'One more topic in use would leave no worker thread for the default topic.',
    action: 'refuse',
    fix: 'Start another worker-manager, raise MILLRACE_WORKER_THREADS, or assign the listener to a topic that is already in use.',
  },
  EDIT_CONFLICT: {
    cause: 'Other edits kept changing the config while this one was checked.',
    action: 'refuse',
    fix: 'Send the request again.',
  },
} satisfies ErrorTable;
