import type * as Api from '@millrace/api-client';
import { ROLES } from '@millrace/config-store';
import { shaped, text, time } from './schema-words';

export const CONSOLE_SCHEMAS = {
  Me: shaped<Api.Me>({
    name: text,
    role: { enum: [...ROLES] },
    topology: { enum: ['standalone', 'cluster'] },
    version: text,
  }),
  SignInCode: shaped<Api.SignInCode>({ code: text, path: text, expiresAt: time }),
  Session: shaped<Api.Session>({ token: text, expiresAt: time }),
};
