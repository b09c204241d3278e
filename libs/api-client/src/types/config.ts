import type { ConfigMap, Json } from '@millrace/contracts';

/** Each map goes from a name to the body that a PUT of that name takes. */
export type Config = { readonly [Map in ConfigMap]?: Readonly<Record<string, object | null>> };

export interface ConfigRequest {
  readonly config: Config;
  /** Deletes whatever `config` lacks. Without it, only what `config` names is touched. */
  readonly prune?: boolean;
  /** Restarts no listener that was disabled, and no sync that was paused. */
  readonly keepStopped?: boolean;
}

export interface FieldChange {
  /** Within the body, such as `topic.filter`. */
  readonly path: string;
  /** Left out where the field was not set, or is not any more, and for a secret. */
  readonly before?: Json;
  readonly after?: Json;
  /** What became of the secret that the field is, or holds. */
  readonly secret?: 'added' | 'changed' | 'removed';
}

/** What deserves a second look. */
export interface Effect {
  /** `recopy`: rows are copied again. `position`: it is given up. `resume`: what was stopped runs again. */
  readonly kind: 'recopy' | 'position' | 'delete' | 'resume';
  readonly message: string;
}

export interface PlannedChange {
  readonly resource: 'connection' | 'topic' | 'sync' | 'listener';
  readonly name: string;
  readonly action: 'create' | 'update' | 'delete';
  /** Empty for a listener that has effects only through its sync or a connection. */
  readonly fields: readonly FieldChange[];
  readonly effects: readonly Effect[];
}

export interface Plan {
  /** Empty if nothing differs. */
  readonly changes: readonly PlannedChange[];
  /** How many of those that the config names stay as they are. */
  readonly unchanged: number;
  readonly warnings: readonly string[];
  readonly fingerprint: string;
}

export interface LeftOutSecret {
  /** From the top of the config, such as `["connections", "shop", "url"]`. */
  readonly path: readonly string[];
  /** The field is there, as a URL that lacks its password. */
  readonly inUrl: boolean;
}

export interface ExportedConfig {
  readonly config: Config;
  /** What another install must be given too. */
  readonly secrets: readonly LeftOutSecret[];
}
