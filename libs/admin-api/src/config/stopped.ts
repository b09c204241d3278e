import { haveSameContent } from '@millrace/config-store';
import type { JsonObject, ListenerConfig } from '@millrace/contracts';

/** One that waits for an operator keeps its status, so its problem says nothing of who disabled it. */
export function hasDisabledItself({ status, active, problem }: ListenerConfig): boolean {
  return status === 'Disabled' && active && problem !== null;
}

/**
 * The fields that keep a stopped listener stopped, though the config would have it run. That it stopped itself is no
 * difference of config: only an edit, which may be the cure, gives it another try.
 */
export function heldFields(
  stored: ListenerConfig,
  asked: ListenerConfig,
  keepStopped: boolean,
  usesEdited: () => boolean,
): JsonObject | undefined {
  const { status, active, started, problem } = stored;
  const isAsItWas = (): boolean =>
    haveSameContent({ ...asked, status, active, started, problem }, stored) && !usesEdited();
  const holdsStatus =
    status === 'Disabled' &&
    asked.status === 'Enabled' &&
    (hasDisabledItself(stored) ? isAsItWas() : keepStopped && started);
  const holdsActive = !active && asked.active && (problem ? isAsItWas() : keepStopped);
  return holdsStatus || holdsActive ? { ...(holdsStatus && { status }), ...(holdsActive && { active }) } : undefined;
}

export function stillStopped({ name, problem }: ListenerConfig): string {
  const cause = problem ? `stopped itself (${problem.code})` : 'was stopped by an operator';
  return `The listener "${name}" ${cause}, and stays so until it is enabled.`;
}
