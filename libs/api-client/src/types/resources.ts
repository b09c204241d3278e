import type { JsonObject, Mapping, SyncRules, TopicSize } from '@millrace/contracts';

export type Page<Item> = { readonly items: readonly Item[]; readonly next: string | null };
export type PageQuery = { readonly limit?: number; readonly cursor?: string };

/** The rest is as its type's schema says. No answer has a secret. */
export type ConnectionBody = { readonly type: string } & JsonObject;
export type Connection = { readonly name: string } & ConnectionBody;

export type TopicBody = { readonly size: TopicSize };

export type TopicStatus = {
  readonly partitions: number;
  readonly kafkaTopic: string;
  /** Null while Redis is down, as is `starved`. */
  readonly threads: number | null;
  readonly listeners: readonly string[];
  readonly lag: { readonly changes: number; readonly ms: number };
  readonly starved: boolean | null;
};

/** The default topic has no size. */
export type Topic = { readonly name: string; readonly size: TopicSize | null } & TopicStatus;

export type SyncBody = {
  readonly destination: { readonly type: string; readonly connection: string } & JsonObject;
  readonly lookup?: JsonObject;
  readonly mode?: Exclude<SyncRules['mode'], 'events'>;
  readonly key?: readonly string[];
  readonly mappings?: readonly Mapping[];
  readonly paused?: boolean;
  readonly sweep?: boolean;
  readonly triggers?: 'skip' | 'fire';
} & Partial<Pick<SyncRules, 'onNew' | 'onChanged' | 'onDropped' | 'onSchemaChange'>>;

export type Sync = { readonly name: string } & SyncBody;

export type Connector = {
  readonly kind: 'connection' | 'source' | 'destination' | 'lookup';
  readonly type: string;
  /** JSON Schema, draft 7. */
  readonly schema: object;
  /** Of a source. */
  readonly aliases?: readonly string[];
  readonly connectionTypes?: readonly string[];
  /** Of a source: whether a connection's tables can be listed for it. */
  readonly discovers?: boolean;
  /** Of a destination: whether it is no table, so that its syncs have no `mode`. */
  readonly takesEvents?: boolean;
  /** Of a destination or a lookup. */
  readonly connectionType?: string;
  /** Left out if it is built in. */
  readonly app?: { readonly name: string; readonly running: boolean };
};

export type WorkerThread = {
  readonly id: string;
  /** A topic's name, or `default`. Null while the thread is idle. */
  readonly topic: string | null;
  readonly partitions: readonly number[];
  readonly expiresAt: string;
};

export type Worker = { readonly id: string; readonly threads: readonly WorkerThread[] };

/** An entry of the record of changes. */
export type ConfigChange = {
  readonly id: string;
  readonly at: string;
  readonly by: string;
  readonly resource: 'connection' | 'topic' | 'sync' | 'listener' | 'token';
  readonly name: string;
  readonly action:
    'create' | 'update' | 'delete' | 'backfill' | 'verify' | 'replay' | 'discard' | 'sequences' | 'cancel';
  readonly before: JsonObject | null;
  readonly after: JsonObject | null;
};
