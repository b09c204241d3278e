import { setTimeout as delay } from 'node:timers/promises';
import { MillraceError, type ListenerPumpSpec } from '@millrace/contracts';
import { removeFootprint } from '@millrace/runtime';
import { forProgram } from './for-program';
import type { Keeper } from './keepers/keeper';
import type { RunnerAddress } from './options';
import { runtimeOf } from './runner-flow';
import { loadState, type RunnerState } from './runner-state';
import { RunnerStore } from './runner-store';
import { readSetup, type Setup } from './setup';

/** A server takes a moment to notice that a runner has just stopped. */
const RELEASE_WAIT_MS = 3_000;
const POLL_MS = 100;

async function takeKeeper(setup: Setup): Promise<Keeper> {
  for (const deadline = performance.now() + RELEASE_WAIT_MS; ; await delay(POLL_MS)) {
    const isLast = performance.now() > deadline;
    const keeper = await setup.takeKeeper();
    if (keeper) return keeper;
    if (isLast) throw new MillraceError('RUNNER_IN_USE', `The runner ${setup.name} is running.`);
  }
}

async function removeFootprints(setup: Setup, keeper: Keeper, state: RunnerState): Promise<void> {
  const ignore = (): void => undefined;
  const events = { status: ignore, stop: ignore, lost: ignore, deadLetter: () => Promise.resolve() };
  const runtime = runtimeOf(setup, new RunnerStore(setup, keeper, state, events), () => Promise.resolve());
  for (const { spec } of Object.values(state.leases)) {
    const { sourceType } = (spec as ListenerPumpSpec).listener;
    if (sourceType !== setup.source.type) {
      const fix = 'Give the source and the connection that it ran with.';
      throw new MillraceError('INVALID_CONFIG', `The runner ${setup.name} reads ${sourceType}.`, { fix });
    }
    await removeFootprint(runtime, spec);
  }
}

export async function removeRunner(options: RunnerAddress): Promise<void> {
  const setup = await readSetup(options, false);
  let keeper: Keeper | undefined;
  try {
    keeper = await takeKeeper(setup);
    const state = await loadState(keeper);
    if (state) await removeFootprints(setup, keeper, state);
    await keeper.erase();
  } catch (error) {
    throw forProgram(error);
  } finally {
    await keeper?.close();
  }
}
