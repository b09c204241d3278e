import type { Column, TableName } from './change';
import type { ConnectionAttributes } from './config';
import type { Problem } from './errors';
import type { JsonObject } from './json';

/** A table, collection or topic that a listener could read. */
export interface FoundTable extends TableName {
  readonly quotedName: string;
  readonly columns: readonly Pick<Column, 'name' | 'type'>[];
  readonly key: readonly string[];
  readonly estimatedRows: number | null;
  readonly replicaIdentity?: 'default' | 'full' | 'index' | 'nothing';
  /** Why it cannot be synced as it is. */
  readonly obstacle?: Problem;
  /** A listener's `topic` that reads it. */
  readonly topic: JsonObject;
}

/** One connection, for looking around. */
export interface TableDirectory {
  /** In any order, without the system's own. */
  names(): Promise<TableName[]>;
  /** In any order, without those that have gone since. */
  describe(names: readonly TableName[]): Promise<FoundTable[]>;
  close(): void;
}

export interface Discovery {
  /** The source that its tables' topics are for. */
  readonly sourceType: string;
  /** Once the signal is aborted, whatever waits must end. */
  open(connection: ConnectionAttributes, signal: AbortSignal): Promise<TableDirectory>;
}

/** In place of the source types that a connection is checked for. */
export const AS_DESTINATION = 'destination';
