import type { ListenerConfig, PumpStatus } from '@millrace/contracts';

/** When its present lanes were first seen, by the status of its `listen` pump. */
export function lanesBeganAt({ layout }: ListenerConfig, status: PumpStatus | null | undefined): number | undefined {
  const began = status?.lanesBegan;
  return began?.layout === layout?.number ? began?.atMs : undefined;
}
