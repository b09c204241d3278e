import { setTimeout as delay } from 'node:timers/promises';
import { valuesOf, type ChangeBatch } from '@millrace/connector-kit';
import {
  MillraceError,
  actionOf,
  messageOf,
  overlap,
  type DeadLetter,
  type ListenerPumpSpec,
  type PumpStatus,
} from '@millrace/contracts';
import { decodeChanges } from '@millrace/frames';
import { backOffMs } from '@millrace/pipeline';
import { checkListener, Supervisor, type RuntimeOptions } from '@millrace/runtime';
import type { Keeper } from './keepers/keeper';
import type { RunnerOptions } from './options';
import { HANDLER_SYNC, listenerOf, RETRY_CAP_MS, runtimeOf } from './runner-flow';
import type { RunnerState } from './runner-state';
import { RunnerStore } from './runner-store';
import type { Setup } from './setup';

const DEFAULT_RETRIES = 5;

/** `lost`: it may have another turn. `failure`: the runner is at its end. Neither: it was told to stop. */
export interface Ending {
  readonly lost?: unknown;
  readonly failure?: unknown;
}

/** A runner's work for as long as it holds its keeper. */
export class Turn {
  private readonly store: RunnerStore;
  private readonly runtime: RuntimeOptions;
  private readonly ending = new AbortController();
  private readonly warned = new Set<string>();

  constructor(
    private readonly options: RunnerOptions,
    private readonly setup: Setup,
    keeper: Keeper,
    private readonly state: RunnerState,
    private readonly onStatus: (status: PumpStatus) => void,
  ) {
    this.store = new RunnerStore(setup, keeper, state, {
      status: (status) => this.notice(status),
      deadLetter: (letter) => this.setAside(letter),
      stop: (problem) => this.end({ failure: MillraceError.from(problem) }),
      lost: (lost) => this.end({ lost }),
    });
    this.runtime = runtimeOf(setup, this.store, (read, signal) => this.handle(read, signal));
  }

  /** The first ending counts. */
  readonly end = (ending: Ending): void => this.ending.abort(ending);

  async run(): Promise<Ending> {
    const ended = new Promise((resolve) => this.ending.signal.addEventListener('abort', resolve));
    await this.check();
    if (!this.ending.signal.aborted) {
      const supervisor = new Supervisor(this.runtime);
      supervisor.start();
      await ended;
      await supervisor.stop();
    }
    return this.ending.signal.reason as Ending;
  }

  /** Before anything is saved, so that a mistake leaves nothing behind. */
  private async check(): Promise<void> {
    const { setup, state } = this;
    const { name, source, topic, connection } = setup;
    const leases = Object.values(state.leases);
    const isOther = ({ listener }: ListenerPumpSpec): boolean =>
      listener.sourceType !== source.type || !overlap(source.identify(listener.topic), source.identify(topic));
    if (leases.some(({ spec }) => isOther(spec as ListenerPumpSpec))) {
      throw new MillraceError('INVALID_CONFIG', `The runner ${name} has a position in another source or table.`, {
        path: 'name',
        fix: 'Give this one another name, or first remove that one with removeRunner.',
      });
    }
    if (leases.length > 0) return;
    await checkListener(this.runtime, {
      listener: listenerOf(setup, state),
      sync: HANDLER_SYNC,
      sourceConnection: connection,
      destinationConnection: {},
      isStrict: true,
    });
  }

  private async handle(read: () => ChangeBatch, signal: AbortSignal): Promise<void> {
    const { handler, retries = DEFAULT_RETRIES } = this.options;
    for (let failures = 0; ; failures++) {
      const batch = read();
      if (batch.changes.length === 0) return;
      // An instance that was frozen, and has been replaced, must not hand over what it had read.
      await this.store.confirm();
      await this.store.untilStartIsSaved();
      // So that the program has its runner by the time that its handler is called.
      this.onStatus({ state: 'Running' });
      try {
        return void (await handler(batch, { signal }));
      } catch (cause) {
        if (actionOf(cause) === 'dead-letter') throw cause;
        if (failures >= retries)
          this.fail('HANDLER_FAILED', `The handler failed, with ${failures} retries: ${messageOf(cause)}`, cause);
      }
      this.ending.signal.throwIfAborted();
      const waitMs = backOffMs(failures, RETRY_CAP_MS);
      // Its error may quote a row.
      this.setup.logger.warn({}, `The handler failed, and gets the same changes again in ${waitMs / 1000} s.`);
      await delay(waitMs, undefined, { signal: this.ending.signal });
    }
  }

  private async setAside({ op, table: { schema, name }, problem, change }: DeadLetter): Promise<void> {
    const { onDeadLetter } = this.options;
    const table = `${schema}.${name}`;
    if (!onDeadLetter) return this.fail('CHANGE_UNDELIVERABLE', `A change of ${table} is at fault: ${problem.message}`);
    const [{ table: shape, before, after }] = decodeChanges(change).changes;
    try {
      await onDeadLetter({ op, table, before: valuesOf(shape, before), after: valuesOf(shape, after), problem });
    } catch (cause) {
      this.fail('HANDLER_FAILED', `onDeadLetter failed: ${messageOf(cause)}`, cause);
    }
  }

  /** The supervisor would try again and log the cause, so what it gets says only that its turn is over. */
  private fail(code: MillraceError['code'], message: string, cause?: unknown): never {
    this.end({ failure: new MillraceError(code, message, { cause }) });
    throw new MillraceError('LEASE_LOST', 'The runner is stopping.');
  }

  private notice(status: PumpStatus): void {
    for (const warning of Object.values(status.warnings ?? {}))
      if (warning && this.warned.size < this.warned.add(warning).size) this.setup.logger.warn({}, warning);
    this.onStatus(status);
  }
}
