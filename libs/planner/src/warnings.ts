import type { PumpStatus } from '@millrace/contracts';

/** By subject. A later one's word on a subject replaces an earlier one's, and null withdraws it. */
export function warningsOf(
  statuses: readonly (Pick<PumpStatus, 'warnings'> | null | undefined)[],
): Record<string, string | null> {
  return Object.fromEntries(statuses.flatMap((status) => Object.entries(status?.warnings ?? {})));
}
