import type { Problem } from './errors';
import type { Json, JsonObject } from './json';
import type { LookupConfig } from './lookup';
import type { Constants, SyncRules } from './shaping';
import type { Layout, Ordering, TopicConfig } from './topic';

export type AutoOffsetReset = 'Earliest' | 'Latest' | 'None';
export type Route = 'cluster' | 'direct';

/** Standalone runs every listener on the direct route. */
export type Topology = 'standalone' | 'cluster';

export const DEFAULT_HEARTBEAT_INTERVAL_MS = 10_000;

/** A connection's attributes with its secrets in the clear. Never stored, logged or returned. */
export type ConnectionAttributes = JsonObject;

/** What a `secretRef` may be: a bare file name, which can lead nowhere but into the folder. */
export const SECRET_NAME = /^[A-Za-z0-9_][A-Za-z0-9_.-]{0,254}$/;

interface Revised {
  /** The store's revision when this last changed. */
  readonly revision: number;
}

export interface ConnectionConfig extends Revised {
  readonly id: string;
}

export interface SyncConfig extends Revised {
  readonly name: string;
  readonly destinationType: string;
  readonly connectionId: string;
  /** The `destination` object, without `type` and `connection`. */
  readonly destination: JsonObject;
  /** Lets a truncate or sweep delete rows that the listener cannot show to be its own. */
  readonly sweep: boolean;
  readonly triggers: 'skip' | 'fire';
  readonly rules: SyncRules;
  readonly paused: boolean;
  readonly lookup?: LookupConfig | null;
  /** Set if `destination` or the lookup lacks its secrets. The store's `revealSync` gives them. */
  readonly hasSecrets?: boolean;
}

/** A Kafka topic that gets each heartbeat. */
export interface HeartbeatTopic {
  readonly name: string;
  /** Null: on the cluster's own brokers. */
  readonly connection: { readonly id: string; readonly name: string } | null;
}

export interface ListenerConfig extends Revised {
  /** 12 random lower-case hex digits, never reused. */
  readonly id: string;
  readonly name: string;
  /** From 1. A new generation has no position, and starts as `autoOffsetReset` says. */
  readonly generation: number;
  /** Why the position of the generation before this one was given up. Null in the first. */
  readonly generationCause: Problem | null;
  /** Set if this generation began with a reset to a time: `cursor` is that time's place in the change topic. */
  readonly replay?: { readonly from: string; readonly cursor: Json } | null;
  readonly sourceType: string;
  readonly connectionId: string;
  /** The source's own config, and a `Selection`. */
  readonly topic: JsonObject;
  readonly constants: Constants;
  readonly syncName: string;
  readonly status: 'Enabled' | 'Disabled';
  readonly active: boolean;
  /** Whether it was ever enabled, and so may hold a position. */
  readonly started: boolean;
  /** Why the system disabled or deactivated it. Cleared when a user enables or activates it. */
  readonly problem: Problem | null;
  readonly autoOffsetReset: AutoOffsetReset | null;
  readonly route: Route;
  /** 0 turns heartbeats off. */
  readonly heartbeatIntervalMs: number;
  readonly heartbeatTopic?: HeartbeatTopic | null;
  /**
   * 12 random lower-case hex digits, shared by the listeners that log in to one database as one role. Never reused.
   * Null if its source has no capture, and the listener reads it itself.
   */
  readonly captureId: string | null;
  /** Of its `assignedTopic`. Null: the default topic. */
  readonly topicId: string | null;
  /** Null: chosen from the topic's size and the destination's constraints. */
  readonly ordering: Ordering | null;
  /** Set by its own pump. Null on the direct route, and until a generation has begun. */
  readonly layout: Layout | null;
}

/** Whether it is neither disabled nor waiting for an operator. Its sync may still be paused. */
export function shouldRun({ status, active }: Pick<ListenerConfig, 'status' | 'active'>): boolean {
  return status === 'Enabled' && active;
}

/** The parts of a whole config. Each refers only to those before it. */
export const CONFIG_MAPS = ['connections', 'topics', 'syncs', 'listeners'] as const;
export type ConfigMap = (typeof CONFIG_MAPS)[number];

export interface Configs {
  readonly connections: readonly ConnectionConfig[];
  readonly topics: readonly TopicConfig[];
  readonly syncs: readonly SyncConfig[];
  readonly listeners: readonly ListenerConfig[];
}
