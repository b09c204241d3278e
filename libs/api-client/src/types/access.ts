import type { Role, Topology } from '@millrace/contracts';

export type Me = {
  /** The token's name, or `admin` for MILLRACE_ADMIN_TOKEN. */
  readonly name: string;
  readonly role: Role;
  readonly topology: Topology;
  readonly version: string;
};

export type SignInCode = {
  readonly code: string;
  /** Put after the console's address, it makes the link: `/#code=...`. */
  readonly path: string;
  readonly expiresAt: string;
};

/** Its token acts as the one that asked for the code, until it expires or that one is revoked. */
export type Session = { readonly token: string; readonly expiresAt: string };

export type TokenBody = { readonly role: Role };

export type Token = TokenBody & {
  readonly name: string;
  /** Only in the answer to a PUT. */
  readonly token?: string;
};
