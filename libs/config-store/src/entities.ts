import type { ListenerConfig, SyncConfig, TopicConfig } from '@millrace/contracts';
import { EntitySchema, type EntitySchemaColumnOptions } from 'typeorm';
import type { ConnectionSummary, StoredToken } from './catalog';

export interface StoreRow {
  readonly id: string;
  readonly revision: number;
  /** The mask key, sealed with the key in force. It tells a wrong key even while there is no other secret. */
  readonly keyProof: Buffer;
}

export interface ConnectionRow extends ConnectionSummary {
  readonly sealed: Buffer;
  readonly deleted: boolean;
}

export interface SyncRow extends SyncConfig {
  /** Read only when it is asked for, so that it cannot find its way into a pump's spec. */
  readonly sealed?: Buffer | null;
}

const revision: EntitySchemaColumnOptions = {
  type: 'bigint',
  transformer: { from: Number, to: (value: number) => value },
};

export const StoreEntity = new EntitySchema<StoreRow>({
  name: 'store',
  columns: { id: { type: 'text', primary: true }, revision, keyProof: { type: 'bytea', name: 'key_proof' } },
});

export const ConnectionEntity = new EntitySchema<ConnectionRow>({
  name: 'connections',
  columns: {
    id: { type: 'text', primary: true },
    name: { type: 'text', nullable: true },
    type: { type: 'text' },
    visible: { type: 'json' },
    sealed: { type: 'bytea' },
    deleted: { type: 'boolean' },
    revision,
  },
});

export const TopicEntity = new EntitySchema<TopicConfig>({
  name: 'topics',
  columns: { id: { type: 'text', primary: true }, name: { type: 'text' }, size: { type: 'text' }, revision },
});

export const TokenEntity = new EntitySchema<StoredToken>({
  name: 'tokens',
  columns: { name: { type: 'text', primary: true }, role: { type: 'text' }, hash: { type: 'text' } },
});

export const SyncEntity = new EntitySchema<SyncRow>({
  name: 'syncs',
  columns: {
    name: { type: 'text', primary: true },
    destinationType: { type: 'text', name: 'destination_type' },
    connectionId: { type: 'text', name: 'connection_id' },
    destination: { type: 'json' },
    sweep: { type: 'boolean' },
    triggers: { type: 'text' },
    rules: { type: 'json' },
    paused: { type: 'boolean' },
    lookup: { type: 'json', nullable: true },
    hasSecrets: { type: 'boolean', name: 'has_secrets' },
    sealed: { type: 'bytea', nullable: true, select: false },
    revision,
  },
});

/** The table's other columns are not config, and are left out so that no change of config overwrites them. */
export const ListenerEntity = new EntitySchema<ListenerConfig>({
  name: 'listeners',
  columns: {
    id: { type: 'text', primary: true },
    name: { type: 'text' },
    generation: { type: 'integer' },
    generationCause: { type: 'json', name: 'generation_cause', nullable: true },
    replay: { type: 'json', nullable: true },
    sourceType: { type: 'text', name: 'source_type' },
    connectionId: { type: 'text', name: 'connection_id' },
    topic: { type: 'json' },
    constants: { type: 'json' },
    syncName: { type: 'text', name: 'sync_name' },
    status: { type: 'text' },
    active: { type: 'boolean' },
    started: { type: 'boolean' },
    problem: { type: 'json', nullable: true },
    autoOffsetReset: { type: 'text', name: 'auto_offset_reset', nullable: true },
    route: { type: 'text' },
    heartbeatIntervalMs: { type: 'integer', name: 'heartbeat_interval_ms' },
    heartbeatTopic: { type: 'json', name: 'heartbeat_topic', nullable: true },
    captureId: { type: 'text', name: 'capture_id', nullable: true },
    topicId: { type: 'text', name: 'topic_id', nullable: true },
    ordering: { type: 'text', nullable: true },
    layout: { type: 'json', nullable: true },
    revision,
  },
});

/** Selects rows as `ListenerEntity` would give them, in a fraction of the time. */
export const LISTENER_COLUMNS = Object.entries(ListenerEntity.options.columns)
  .map(([field, { name = field, type }]) => `"${name}"${type === 'bigint' ? '::float8' : ''} AS "${field}"`)
  .join(', ');

export const ENTITIES = [StoreEntity, ConnectionEntity, TopicEntity, SyncEntity, ListenerEntity, TokenEntity];
