import { Turnstile } from './turnstile';

/** Up to so many of a kind, such as the writers to one server, none is held back. A server has only so many connections. */
export const UNCROWDED = 24;
/** Each reader of a lane joins batches of up to so many for itself. A larger one is shared among them as it is. */
export const FEW_CHANGES = 128;
const TURN_MS = 2_000;

export const isCrowd = (members: number): boolean => members > UNCROWDED;

/** How long each member waits between two goes at something, so that a crowd together has one go every `msEach`. */
export const crowdPauseMs = (members: number, msEach: number): number => (isCrowd(members) ? members * msEach : 0);

/** It holds up nobody but the members of a crowd. */
export const crowdTurnstile = (): Turnstile => new Turnstile(UNCROWDED, TURN_MS);
