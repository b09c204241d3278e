import type { Arena } from '../arena';
import type { Shape } from '../shapes/shape';

/** What a load rewards, for a contender whose best settings depend on it. */
export type Profile = 'throughput' | 'latency';

export type OnOutput = (text: string) => void;

/** A contender that runs, and has no table yet. */
export interface Copier {
  readonly pids: readonly number[];
  /** Whether its time counts only from its first row. */
  readonly startsSlowly?: boolean;
  /** Runs once the source has its rows, before the clock starts. */
  prepare?(): Promise<unknown>;
  /** Sets it to mirror `orders` with the rows that are there, and gives the function that undoes that. */
  begin(name: string): Promise<() => Promise<unknown>>;
}

/** A contender that runs, and mirrors one shape's tables at a time. */
export interface Mirrors {
  readonly pids: readonly number[];
  /** Without them it runs the plain shape in place of one that has a feature. */
  readonly hasFeatures: boolean;
  /** Resolves once it streams, with the function that undoes that. */
  begin(shape: Shape): Promise<() => Promise<unknown>>;
}

export interface Contender {
  readonly name: string;
  readonly title: string;
  /** Whether changes pass through a JVM, its own or the broker's, which is slow to warm up. */
  readonly usesJvm: boolean;
  /** Whether the target records the source's commit time for its transactions, as under a replication origin. */
  readonly keepsSourceCommitTime: boolean;
  /** Whether it may write a batch's deletes just after the batch's last change. That moment is not held against it. */
  readonly deletesLate?: boolean;
  /** The names of the loads that it runs, if not all. */
  readonly loads?: readonly string[];
  /** A table at the target that must get one row for each change. */
  readonly auditTable?: string;
  /** Starts to mirror `orders` until the arena ends, and gives the ids of its own processes. */
  start(arena: Arena, profile: Profile, onOutput: OnOutput): Promise<number[]>;
  startCopier?(arena: Arena, onOutput: OnOutput): Promise<Copier>;
  startMirrors?(arena: Arena, onOutput: OnOutput): Promise<Mirrors>;
}
