import type { Position, RowOp, TableName } from './change';
import type { Configs, ConnectionAttributes, SyncConfig } from './config';
import type { AppDirectory, RegisteredType } from './connector-app';
import type { FiledRequest } from './copy-request';
import type { Problem } from './errors';
import type { Json } from './json';
import type { PumpSpec, PumpStatus } from './pump';
import type { Checkpoint } from './stream';
import type { TailWatches, TailWindow } from './tail';
import type { Layout, WorkerTopic } from './topic';

/** Read at one instant, so a lease whose pump the configs no longer call for is truly an orphan. */
export interface Snapshot extends Configs {
  /** Rises with every change of config. */
  readonly revision: number;
  readonly leased: readonly PumpSpec[];
  /** By listener: the id of its generation's latest `CopyRequest`. */
  readonly latestRequests: Readonly<Record<string, number>>;
  readonly registered?: readonly RegisteredType[];
}

/** The right to run one pump. `save` and `report` fail with `LEASE_LOST` once a later token exists. */
export interface Lease {
  /** Greater than every earlier token of this pump, even after the store is restored from a backup. */
  readonly token: number;
  readonly checkpoint: Checkpoint | null;
  readonly status: PumpStatus | null;
  save(checkpoint: Checkpoint): Promise<void>;
  report(status: PumpStatus): Promise<void>;
  /**
   * A change of config, in one transaction with the check of the token: gives the listener its next layout. It does
   * nothing if the listener's revision is later than the spec's.
   */
  cut(layout: Layout): Promise<void>;
  /** Lets another process take it at once. Does nothing once a later token exists. */
  release(): Promise<void>;
  /** Forgets the pump and its checkpoint. Does nothing once a later token exists. */
  remove(): Promise<void>;
}

export interface DeadLetter {
  readonly listenerId: string;
  readonly generation: number;
  readonly position: Position;
  readonly op: RowOp;
  readonly table: TableName;
  /** Its message may quote the row's values. */
  readonly problem: Problem;
  /** The change, as the body of a frame. */
  readonly change: Buffer;
  /** Set if the change would get another position were it read again. */
  readonly copiedBy?: Copier;
}

/** One attempt of a pump. */
export interface Copier {
  readonly pumpId: string;
  readonly token: number;
}

/** What running pumps need of the store. An unreachable store fails with `STORE_UNAVAILABLE`. */
export interface RuntimeStore extends AppDirectory {
  /** 8 random lower-case hex digits, made once. */
  readonly storeId: string;
  snapshot(): Promise<Snapshot>;
  /** Decrypts, and reads each `secretRef` anew. A deleted connection stays readable while a lease names it. */
  connectionAttributes(connectionId: string): Promise<ConnectionAttributes>;
  /** The sync with its secrets, each `secretRef` read anew. Fails with `LEASE_LOST` if they are for other settings by now. */
  revealSync(sync: SyncConfig): Promise<SyncConfig>;

  /**
   * Keeps all of a process's leases alive for `ttlMs`, by the store's clock. Gives the store's revision, and the live
   * holders of the same role, this one included, in order of id. A holder with no role is nobody's peer.
   */
  keepAlive(
    holderId: string,
    ttlMs: number,
    role: string | null,
  ): Promise<{ revision: number; peers: string[]; watches?: TailWatches }>;
  /** Left out where nobody can watch. */
  saveTail?(listenerId: string, window: TailWindow): Promise<void>;
  /** The ids of the pumps that a live process other than this one holds. */
  heldByOthers(holderId: string): Promise<ReadonlySet<string>>;
  /**
   * Gives a new token each time, to the same holder too. Null if another live process holds the lease, or if it was
   * last taken with a spec of a later `revision`, or if one of the spec's connections is gone.
   */
  acquire(spec: PumpSpec, holderId: string): Promise<Lease | null>;

  /** These three do nothing if the listener, its sync or their connections changed after `revision`. */
  disableListener(listenerId: string, revision: number, problem: Problem): Promise<void>;
  deactivateListener(listenerId: string, revision: number, problem: Problem): Promise<void>;
  /** The new generation follows `after`, or else the present one. */
  startGeneration(listenerId: string, revision: number, cause: Problem, after?: number): Promise<void>;
  /** Keeps it, with the time, as the listener's `lastGap`. Not a change of config. */
  recordGap(listenerId: string, gap: Problem): Promise<void>;
  /** False once the listener is gone, or its own revision is later than this. */
  isCurrent(listenerId: string, revision: number): Promise<boolean>;
  /** The saved checkpoint and status of each of these pumps, in order. */
  progressOf(pumpIds: readonly string[]): Promise<{ checkpoint: Checkpoint | null; status: PumpStatus | null }[]>;
  /** How many lanes of other listeners' layouts each partition of a topic has. Partitions with none are left out. */
  lanesPerPartition(topic: WorkerTopic, exceptListenerId: string): Promise<Record<number, number>>;
  /** Saving the same listener, generation and position again changes nothing. */
  saveDeadLetter(letter: DeadLetter): Promise<void>;
  /** Deletes the letters of rows that the pump's earlier attempts copied past a position, since they are copied again. */
  dropCopiedLetters(listenerId: string, copier: Copier, after: Position): Promise<void>;
  /** In order of id. */
  copyRequests(listenerId: string, generation: number, afterId: number): Promise<FiledRequest[]>;
  /** A secret made once per store, in base64, for masking by a keyed hash. It outlives a rotation of the store's key. */
  maskKey(): Promise<string>;

  /** A ledger is the large and slow part of a cursor, which names it by this random id. It goes with the pump's lease. */
  writeLedger(pumpId: string, body: Json): Promise<string>;
  /** Null if there is none of that id. */
  readLedger(pumpId: string, id: string): Promise<Json>;
  /** Deletes those of the pump that were written before this one. */
  pruneLedgers(pumpId: string, keptId: string): Promise<void>;
}
