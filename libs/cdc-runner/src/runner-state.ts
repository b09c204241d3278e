import { randomBytes } from 'node:crypto';
import {
  FORMAT_VERSIONS,
  MillraceError,
  type Checkpoint,
  type Json,
  type Problem,
  type PumpSpec,
  type PumpStatus,
} from '@millrace/contracts';
import type { Keeper } from './keepers/keeper';

const KEY = 'runner';

export interface KeptLease {
  readonly spec: PumpSpec;
  readonly token: number;
  readonly checkpoint: Checkpoint | null;
  readonly status: PumpStatus | null;
}

/** It holds no secret of a connection. */
export interface RunnerState {
  readonly format: number;
  readonly storeId: string;
  readonly listenerId: string;
  readonly maskKey: string;
  readonly generation: number;
  readonly generationCause: Problem | null;
  /** By pump: one for each generation whose slot may still exist. */
  readonly leases: Readonly<Record<string, KeptLease>>;
}

export function newState(): RunnerState {
  return {
    format: FORMAT_VERSIONS.runner,
    storeId: randomBytes(4).toString('hex'),
    listenerId: randomBytes(6).toString('hex'),
    maskKey: randomBytes(32).toString('base64'),
    generation: 1,
    generationCause: null,
    leases: {},
  };
}

export async function loadState(keeper: Keeper): Promise<RunnerState | null> {
  const state = (await keeper.read(KEY)) as RunnerState | null;
  if (!state || state.format <= FORMAT_VERSIONS.runner) return state;
  throw new MillraceError(
    'RUNNER_STATE_UNUSABLE',
    "The runner's position is in a format that this release does not know.",
    {
      fix: 'Run the release that saved it.',
    },
  );
}

export function saveState(keeper: Keeper, state: RunnerState): Promise<void> {
  return keeper.write(KEY, state as unknown as Json);
}
