import { randomBytes } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type {
  ConnectionConfig,
  JsonObject,
  ListenerConfig,
  Problem,
  Role,
  SyncConfig,
  TopicConfig,
} from '@millrace/contracts';

export interface ConnectionSummary extends ConnectionConfig {
  /** Null for one that a listener gave inline, and owns. */
  readonly name: string | null;
  readonly type: string;
  /** The attributes without their secrets: all that may be returned. */
  readonly visible: JsonObject;
}

export interface StoredConnection extends ConnectionSummary {
  /** With secrets in the clear, and each `secretRef` still unread. Stored encrypted. */
  readonly attributes: JsonObject;
}

/** A sync's `destination` and its lookup's `request`, with secrets in the clear, and each `secretRef` still unread. */
export type SyncSecrets = { readonly destination: JsonObject; readonly lookup?: JsonObject };

export interface StoredSync extends SyncConfig {
  /** Set if it has any. Stored encrypted. */
  readonly secrets?: SyncSecrets;
}

export interface StoredToken {
  readonly name: string;
  readonly role: Role;
  /** The token's SHA-256, in hex. */
  readonly hash: string;
}

/** All of the config, at one instant. */
export interface Catalog {
  readonly connections: readonly StoredConnection[];
  readonly topics: readonly TopicConfig[];
  readonly syncs: readonly StoredSync[];
  readonly listeners: readonly ListenerConfig[];
  readonly tokens: readonly StoredToken[];
}

/** Whether the store would keep the two rows alike. */
export function haveSameContent(first: object, second: object | undefined): boolean {
  const contentOf = (row: object | undefined): unknown => JSON.parse(JSON.stringify({ ...row, revision: undefined }));
  return first === second || isDeepStrictEqual(contentOf(first), contentOf(second));
}

export function newId(): string {
  return randomBytes(6).toString('hex');
}

export function nextGeneration(listener: ListenerConfig, cause: Problem): ListenerConfig {
  return { ...listener, generation: listener.generation + 1, generationCause: cause, replay: null, layout: null };
}
