import { MillraceClient } from '@millrace/api-client';
import { createKeptStore } from '../ui/store';

export const sessionToken = createKeptStore('millrace.session');

/** Calls the API as whoever is signed in. */
export const api = new MillraceClient({
  url: '',
  get token() {
    return sessionToken.get() ?? undefined;
  },
});
