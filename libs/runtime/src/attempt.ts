import type {
  Checkpoint,
  Layout,
  PumpContext,
  PumpSpec,
  PumpStatus,
  RuntimeStore,
  TailWindow,
} from '@millrace/contracts';

/** What an attempt needs of the store. */
export type AttemptStore = Pick<
  RuntimeStore,
  | 'storeId'
  | 'registeredTypes'
  | 'askApp'
  | 'connectionAttributes'
  | 'revealSync'
  | 'recordGap'
  | 'startGeneration'
  | 'saveDeadLetter'
  | 'dropCopiedLetters'
  | 'isCurrent'
  | 'progressOf'
  | 'lanesPerPartition'
  | 'copyRequests'
  | 'maskKey'
  | 'writeLedger'
  | 'readLedger'
  | 'pruneLedgers'
>;

/** By then a write that failed before would have come again. */
export const SURELY_QUIET_MS = 10_000;

/** What the deliveries since the last tally came to. */
export interface Tally extends Pick<PumpStatus, 'written' | 'lagMs' | 'bytesPerChange'> {
  readonly rows: number;
  /** For each delivery: from the commit of its oldest change to the end of its write. */
  readonly latenciesMs: number[];
}

/** What either end of a pump is opened with, beside its connection. */
export type EndContext = Omit<PumpContext, 'connection'>;

/** An attempt's way back to its runner. Arguments are plain data, and no call comes per delivery. */
export interface AttemptCalls {
  save(checkpoint: Checkpoint): Promise<void>;
  cut(layout: Layout): Promise<void>;
  report(update: Partial<PumpStatus>): void;
  count(tally: Tally): void;
  /** The pump is seen to work: it has written, or has had nothing to write for so long. */
  healthy(quietMs?: number): void;
  /**
   * Gives the id of the watch on the listener's tail, and waits for one unless it `wasWatched`. Null if there is none
   * now, and undefined once the attempt has ended.
   */
  nextWatch?(wasWatched: boolean): Promise<string | null | undefined>;
  showTail?(window: TailWindow): Promise<void>;
}

/** One run of a pump, under one token. Apart from `calls` and `signal` it is plain data, so it can run in any thread. */
export interface Attempt {
  readonly spec: PumpSpec;
  readonly token: number;
  readonly checkpoint: Checkpoint | null;
  readonly calls: AttemptCalls;
  /** Aborted to stop. */
  readonly signal: AbortSignal;
}
