import { hasRole, MillraceError, type Role } from '@millrace/contracts';

/** Who sent a request: its token's name and role. */
export interface Caller {
  readonly name: string;
  readonly role: Role;
  /** The hash of its token, if that is a session's. */
  readonly session?: string;
}

/** The holder of MILLRACE_ADMIN_TOKEN. */
export const SETTING_ADMIN: Caller = { name: 'admin', role: 'admin' };

/** How a change of config was asked for. */
export interface Write {
  readonly caller: Caller;
  readonly dryRun: boolean;
}

export function seesValues(caller: Caller): boolean {
  return hasRole(caller, 'operator');
}

export function requireRole(caller: Caller, needed: Role, deed: string, path?: string): void {
  if (hasRole(caller, needed)) return;
  const message = `${deed} needs the role ${needed}, and the token "${caller.name}" has the role ${caller.role}.`;
  throw new MillraceError('FORBIDDEN', message, { path });
}
