import { isDeepStrictEqual } from 'node:util';
import {
  MillraceError,
  problemOf,
  type DeadLetter,
  type Json,
  type JsonObject,
  type Lease,
  type Problem,
  type PumpSpec,
  type PumpStatus,
  type RuntimeStore,
  type Snapshot,
  type SyncConfig,
} from '@millrace/contracts';
import { OneAtATime } from '@millrace/pipeline';
import type { Keeper } from './keepers/keeper';
import { HANDLER_SYNC, listenerOf, SOURCE_CONNECTION } from './runner-flow';
import { saveState, type KeptLease, type RunnerState } from './runner-state';
import type { Setup } from './setup';

export interface StoreEvents {
  status(status: PumpStatus): void;
  deadLetter(letter: DeadLetter): Promise<void>;
  /** What would disable a listener. */
  stop(problem: Problem): void;
  /** Nothing more can be saved, and another instance may be at work. */
  lost(error: unknown): void;
}

const LEDGER = 'ledger-';
const notForRunners = (): Promise<never> => Promise.reject(new Error('A runner has neither lanes nor connector apps.'));

/** The store of one listener, for as long as its keeper is held. Holding that is the lease. */
export class RunnerStore implements RuntimeStore {
  readonly storeId: string;
  private readonly saves = new OneAtATime();
  private ledgersWritten = 0;

  constructor(
    private readonly setup: Setup,
    private readonly keeper: Keeper,
    private state: RunnerState,
    private readonly events: StoreEvents,
  ) {
    this.storeId = state.storeId;
  }

  snapshot(): Promise<Snapshot> {
    const { setup, state } = this;
    return Promise.resolve({
      revision: state.generation,
      connections: [],
      topics: [],
      syncs: [HANDLER_SYNC],
      listeners: [listenerOf(setup, state)],
      leased: Object.values(state.leases).map(({ spec }) => spec),
      latestRequests: {},
    });
  }

  async keepAlive(holderId: string): Promise<{ revision: number; peers: string[] }> {
    await this.confirm();
    return { revision: this.state.generation, peers: [holderId] };
  }

  confirm(): Promise<void> {
    return this.use(this.keeper.confirm());
  }

  /** The first position may be on its way to the disk. After a crash without it, a runner would begin at a later head. */
  async untilStartIsSaved(): Promise<void> {
    if (Object.values(this.state.leases).some(({ checkpoint }) => !checkpoint)) await this.saves.settled;
  }

  /** Asked before the source is changed to fit the topic, which an instance that was replaced must not do. */
  async isCurrent(_listenerId: string, revision: number): Promise<boolean> {
    await this.confirm();
    return this.state.generation <= revision;
  }

  async acquire(spec: PumpSpec): Promise<Lease> {
    const { checkpoint = null, status = null, token: earlier = 0 } = this.state.leases[spec.id] ?? {};
    const token = Math.max(earlier + 1, Date.now());
    const keep = (change: Partial<KeptLease>): Promise<void> =>
      this.change(({ leases }) => ({ leases: { ...leases, [spec.id]: { ...leases[spec.id], ...change } } }));
    await keep({ spec, token, checkpoint, status });
    return {
      token,
      checkpoint,
      status,
      save: (next) => keep({ checkpoint: next }),
      report: async (next) => {
        // The rest of a status is for showing, and a runner has nowhere to show it.
        const lasting = { state: 'Starting', claim: next.claim, forfeit: next.forfeit } as const;
        if (!isDeepStrictEqual(lasting, this.state.leases[spec.id]?.status)) await keep({ status: lasting });
        this.events.status(next);
      },
      cut: notForRunners,
      release: () => Promise.resolve(),
      remove: () =>
        this.change(({ leases }) => ({
          leases: Object.fromEntries(Object.entries(leases).filter(([id]) => id !== spec.id)),
        })),
    };
  }

  startGeneration(_listenerId: string, revision: number, cause: Problem): Promise<void> {
    const generationCause = problemOf(MillraceError.from(cause));
    return this.change(({ generation }) =>
      generation === revision ? { generation: generation + 1, generationCause } : {},
    );
  }

  async writeLedger(pumpId: string, body: Json): Promise<string> {
    // Ids sort in the order of writing.
    const id = `${LEDGER}${this.state.leases[pumpId].token}-${String(++this.ledgersWritten).padStart(9, '0')}`;
    await this.use(this.keeper.write(id, body));
    return id;
  }

  async pruneLedgers(_pumpId: string, keptId: string): Promise<void> {
    for (const key of await this.use(this.keeper.keys()))
      if (key.startsWith(LEDGER) && key < keptId) await this.use(this.keeper.delete(key));
  }

  readLedger: RuntimeStore['readLedger'] = (_pumpId, id) => this.use(this.keeper.read(id));
  connectionAttributes = (id: string): Promise<JsonObject> =>
    Promise.resolve(id === SOURCE_CONNECTION ? this.setup.connection : {});
  revealSync = (sync: SyncConfig): Promise<SyncConfig> => Promise.resolve(sync);
  maskKey: RuntimeStore['maskKey'] = () => Promise.resolve(this.state.maskKey);
  progressOf: RuntimeStore['progressOf'] = (ids) =>
    Promise.resolve(ids.map((id) => this.state.leases[id] ?? { checkpoint: null, status: null }));

  disableListener: RuntimeStore['disableListener'] = (_id, _revision, problem) =>
    Promise.resolve(this.events.stop(problem));
  deactivateListener = this.disableListener;
  saveDeadLetter: RuntimeStore['saveDeadLetter'] = (letter) => this.events.deadLetter(letter);
  recordGap: RuntimeStore['recordGap'] = (_listenerId, { code, message }) =>
    Promise.resolve(this.setup.logger.warn({ code }, `Changes may have been missed. ${message}`));

  heldByOthers: RuntimeStore['heldByOthers'] = () => Promise.resolve(new Set());
  dropCopiedLetters: RuntimeStore['dropCopiedLetters'] = () => Promise.resolve();
  copyRequests: RuntimeStore['copyRequests'] = () => Promise.resolve([]);
  lanesPerPartition = notForRunners;
  registeredTypes = notForRunners;
  askApp = notForRunners;

  /** One at a time, and what it reads afterwards is only what was saved. */
  private change(edit: (state: RunnerState) => Partial<RunnerState>): Promise<void> {
    return this.saves.run(async () => {
      const state = { ...this.state, ...edit(this.state) };
      await this.use(saveState(this.keeper, state));
      this.state = state;
    });
  }

  private use<Result>(work: Promise<Result>): Promise<Result> {
    return work.catch((error: unknown) => {
      this.events.lost(error);
      throw new MillraceError('LEASE_LOST', 'The runner no longer holds its position.', { cause: error });
    });
  }
}
