import { type Me, MillraceClient } from '@millrace/api-client';
import { hasRole, type Role } from '@millrace/contracts';
import { createContext, use } from 'react';
import { api, sessionToken } from './client';

export const MeContext = createContext<Me | null>(null);

export function useMe(): Me {
  const me = use(MeContext);
  if (!me) throw new Error('Nobody is signed in.');
  return me;
}

/** Whether the user has this role, or a higher one. */
export function useMay(role: Role): boolean {
  return hasRole(useMe(), role);
}

export async function signInWithCode(code: string): Promise<void> {
  sessionToken.set((await new MillraceClient({ url: '' }).signIn(code)).token);
}

/** The token is traded for a session, so that the browser never keeps one that lasts. */
export async function signInWithToken(token: string): Promise<void> {
  await signInWithCode((await new MillraceClient({ url: '', token }).createSignInCode()).code);
}

/** The browser forgets the session even if the API cannot be told. */
export async function signOut(): Promise<void> {
  await api.signOut({ timeoutMs: 3000 }).catch(() => undefined);
  sessionToken.set(null);
}
