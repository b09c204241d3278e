import { setTimeout as delay } from 'node:timers/promises';
import { MillraceError, actionOf, problemOf, type PumpStatus } from '@millrace/contracts';
import { forProgram } from './for-program';
import type { Runner, RunnerOptions } from './options';
import { loadState, newState } from './runner-state';
import { readSetup, type Setup } from './setup';
import { Turn, type Ending } from './turn';

const TURN_POLL_MS = 1_000;

/** Takes a turn whenever no other instance has one, until it is stopped or fails. */
class RunnerLife {
  private turn: Turn | undefined;
  private hasRun = false;
  private lastSaid = '';

  constructor(
    private readonly options: RunnerOptions,
    private readonly setup: Setup,
    private readonly stopping: AbortSignal,
    private readonly onRunning: () => void,
  ) {}

  async live(): Promise<void> {
    const { stopping } = this;
    stopping.addEventListener('abort', () => this.turn?.end({}));
    while (!stopping.aborted) {
      const { lost, failure } = await this.takeTurn().catch((error: unknown): Ending => ({ lost: error }));
      // At the start, whoever started it is there to hear of a mistake. Later, an outage is waited out.
      const error = failure ?? (lost && (!this.hasRun || actionOf(lost) !== 'retry') ? lost : undefined);
      if (error) throw forProgram(error);
      if (lost) this.say(`It cannot reach its position, and tries again. ${problemOf(lost).message}`);
      await delay(TURN_POLL_MS, undefined, { signal: stopping }).catch(() => undefined);
    }
  }

  private async takeTurn(): Promise<Ending> {
    const keeper = await this.setup.takeKeeper();
    if (!keeper) {
      this.hasRun = true;
      this.say('Another instance is running. This one takes over when that ends.');
      return {};
    }
    try {
      const state = (await loadState(keeper)) ?? newState();
      if (this.stopping.aborted) return {};
      this.turn = new Turn(this.options, this.setup, keeper, state, this.onStatus);
      return await this.turn.run();
    } finally {
      await keeper.close();
    }
  }

  private readonly onStatus = ({ state, problem, waitingFor }: PumpStatus): void => {
    if (state === 'Running') {
      [this.hasRun, this.lastSaid] = [true, ''];
      this.onRunning();
    } else if (problem && !this.hasRun && problem.code !== 'SLOT_IN_USE') {
      this.turn?.end({ failure: MillraceError.from(problem) });
    } else if (waitingFor) {
      this.say(waitingFor);
    }
  };

  private say(message: string): void {
    if (message !== this.lastSaid) this.setup.logger.warn({}, (this.lastSaid = message));
  }
}

export async function startRunner(options: RunnerOptions): Promise<Runner> {
  const setup = await readSetup(options, true);
  const stopping = new AbortController();
  const stop = (): void => stopping.abort();
  options.signal?.throwIfAborted();
  options.signal?.addEventListener('abort', stop);

  let onRunning!: () => void;
  const running = new Promise<void>((resolve) => (onRunning = resolve));
  const life = new RunnerLife(options, setup, stopping.signal, onRunning)
    .live()
    .finally(() => options.signal?.removeEventListener('abort', stop));
  await Promise.race([running, life]);
  // A promise of its own, so that a failure which nobody awaits is reported as unhandled, and ends the program.
  const done = life.then(() => undefined);
  return { done, stop: () => (stop(), done) };
}
