import type { JsonObject } from '@millrace/contracts';
import { readEnvelope, TextField } from './envelope';
import { Faults } from './faults';

export class SignInBody {
  @TextField('From a sign-in link.', { required: true })
  code!: string;
}

export const CONSOLE_BODIES = [SignInBody];

/** Throws all that is wrong with it. */
export function readAll<Body extends object>(type: new () => Body, given: JsonObject): Body {
  const faults = new Faults();
  const body = readEnvelope(type, given, faults);
  faults.throwIfAny();
  return body as Body;
}
