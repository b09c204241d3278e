import type { Position } from './change';
import type { HeartbeatTopic, ListenerConfig, SyncConfig } from './config';
import type { Problem } from './errors';
import type { Json } from './json';
import type { WorkerTopic } from './topic';

/** Reads one database's log into its change topic. */
export interface CaptureSpec {
  readonly kind: 'capture';
  readonly id: string;
  readonly held: boolean;
  /** The store's revision when it was planned. */
  readonly revision: number;
  readonly connectionIds: readonly [source: string];
  readonly connectionRevision: number;
  readonly captureId: string;
  readonly sourceType: string;
  readonly heartbeatIntervalMs: number;
  /** Those of its enabled listeners. */
  readonly heartbeatTopics?: readonly HeartbeatTopic[];
  /** That of its first enabled listener with a user-defined topic, or else `DEFAULT_TOPIC`. */
  readonly topicId: string;
}

/** `listen`: source to worker topic. `deliver`: worker topic to destination. `direct`: source to destination. */
export interface ListenerPumpSpec {
  readonly kind: 'listen' | 'deliver' | 'direct';
  readonly id: string;
  /** A held pump keeps its position and what it made, and moves nothing. */
  readonly held: boolean;
  /** The latest revision of anything that the pump uses. */
  readonly revision: number;
  readonly connectionIds: readonly [source: string, destination: string, ...lookup: string[]];
  readonly listener: ListenerConfig;
  readonly sync: SyncConfig;
  /** The listener's assigned topic or `DEFAULT_TOPIC`, whose threads serve it, even while lanes on another topic drain. */
  readonly topicId: string;
  /** Where its lanes are to be. */
  readonly assigned: WorkerTopic;
  /** Of a `deliver` pump: the partition of its lane in the listener's layout. */
  readonly partition: number | null;
  /** Of a `listen` or `direct` pump: the id of the latest `CopyRequest` of this generation, if there has been one. */
  readonly latestRequest?: number;
}

export function connectionIdsOf(listener: ListenerConfig, sync: SyncConfig): ListenerPumpSpec['connectionIds'] {
  return [listener.connectionId, sync.connectionId, ...(sync.lookup ? [sync.lookup.connectionId] : [])];
}

/** Holds no secret. It is stored with the pump's lease, so that what the pump made can be removed after its config. */
export type PumpSpec = CaptureSpec | ListenerPumpSpec;
export type PumpKind = PumpSpec['kind'];

export interface CopyProgress {
  readonly state: 'Running' | 'Done';
  readonly rows: number;
  readonly estimatedRows: number | null;
  readonly tables: number;
  readonly tablesDone: number;
}

/** What a pump has yet to pass on. */
export interface Backlog {
  /** The commit of the oldest change that waits or, for a pump that is not reading, when it stopped. */
  readonly sinceMs: number;
  /** Of the changes that it holds, by `sizeOf`. */
  readonly bytes: number;
}

export interface Stall {
  readonly message: string;
  readonly sinceMs: number;
}

/** Any release may add a field, and must do without one that an earlier release did not write. */
export interface PumpStatus {
  readonly state: 'Starting' | 'Running' | 'Failed' | 'Held';
  readonly problem?: Problem | null;
  /** What a start or a copy is waiting for, in words. */
  readonly waitingFor?: string | null;
  /** By subject; null withdraws one. */
  readonly warnings?: Readonly<Record<string, string | null>>;
  /** `endsAt` is the position of a finished copy's end, which may still be on its way to the destination. The copy takes in each `CopyRequest` up to `request`. */
  readonly copy?: (Omit<CopyProgress, 'state'> & { readonly endsAt: Position | null; readonly request: number }) | null;
  /** The end of the last delivery. */
  readonly written?: Position;
  /** The same for each lane, where there are several. */
  readonly sent?: readonly Position[] | null;
  /** Whether it waits for its lanes to drain, to move to others. */
  readonly cutting?: boolean;
  /** Rows written so far. */
  readonly changes?: number;
  /** From the source's commit to the end of the write, for the latest delivery. */
  readonly lagMs?: number;
  /** The mean, by `sizeOf`. */
  readonly bytesPerChange?: number;
  /** Null while it keeps up. */
  readonly backlog?: Backlog | null;
  /** By the end that is silent; null withdraws one. The pump shows as failed meanwhile. */
  readonly stalls?: Readonly<Record<string, Stall | null>>;
  /** When its last process let go of it. */
  readonly releasedAtMs?: number;
  /** When it last went on after being held. */
  readonly resumedAtMs?: number;
  readonly lastHeartbeatAt?: string;
  readonly subscriptionExpiresOn?: string | null;
  readonly retainedWalBytes?: number | null;
  /** The part of that which has not been passed on. */
  readonly unconfirmedWalBytes?: number | null;
  /** The limit in force. */
  readonly maxRetainedWalBytes?: number | null;
  /** A source's own note of what it has made or taken over, for when it has saved no cursor yet. */
  readonly claim?: Json;
  /** Why the source's log was given up on purpose, until reading begins anew. */
  readonly forfeit?: Problem | null;
  /** Of the topic that it writes to. */
  readonly retentionMs?: number | null;
  readonly lanesBegan?: { readonly layout: number; readonly atMs: number };
}

/** A pump's last status, as the store has it. */
export interface PumpReport {
  readonly status: PumpStatus | null;
  /** The `revision` of the spec that the lease was last taken with. */
  readonly specRevision: number;
  /** Whether a live process holds the lease. */
  readonly live: boolean;
  /** When its holder's leases run out, or ran out. Null once it is released. */
  readonly heldUntilMs?: number | null;
}
