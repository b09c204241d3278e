import type { ConnectionAttributes } from './config';
import type { DestinationConnector } from './destination-connector';
import type { Discovery } from './discovery';
import type { LookupConnector } from './lookup';
import type { PumpStatus } from './pump';
import type { SourceConnector } from './source-connector';

/**
 * JSON Schema, draft 7. A property with `"x-secret": "value"` is a secret, and one with `"x-secret": "url"` is a URL
 * whose password is. Either may be given as `{"secretRef": "NAME"}`, which a connector never sees. One with
 * `"x-address": true` says where secrets are sent, so they must be given again when it changes.
 * A property's `"x-aliases"` are other keys that mean it. An object's `"x-refused"` maps each key that another product
 * has, and this one lacks, to the alternative.
 *
 * The console draws a form of it, with `title`, `description`, `default` and the first of `examples`. It folds away what
 * is neither required nor `"x-common": true`, and hides what is `deprecated`. Text with a `contentMediaType` gets several
 * lines, and an `"x-expression"` (`condition` or `value`) the filter editor. `"x-labels"` names the members of an `enum`
 * that it offers.
 */
export type ConfigSchema = object;

export const PASSWORD_SCHEMA = {
  type: 'string',
  description: 'In place of a password in the URL.',
  maxLength: 4096,
  'x-secret': 'value',
};

export interface Check {
  readonly name: string;
  readonly status: 'passed' | 'warning' | 'failed';
  readonly message: string;
  readonly fix?: string;
}

export type Kinship = 'unrelated' | 'same-database' | 'same-login';

/** Sends records that have a key and no value. A topic that is missing is made. */
export interface KeyPublisher {
  publishKey(topic: string, key: string, signal: AbortSignal): Promise<void>;
  close(): void;
}

export interface ConnectionType {
  readonly type: string;
  readonly schema: ConfigSchema;
  /** Throws for what the schema cannot see, such as a malformed URL. Connects to nothing. */
  validate(attributes: ConnectionAttributes): void | Promise<void>;
  /** `sourceTypes` are those of the listeners that read it, or just `AS_DESTINATION`. */
  check(attributes: ConnectionAttributes, sourceTypes?: readonly string[]): Promise<Check[]>;
  /** Proves it on the live servers: a clone is `unrelated`. */
  compare(first: ConnectionAttributes, second: ConnectionAttributes): Promise<Kinship>;
  /** Left out, its tables cannot be listed. */
  readonly discovery?: Discovery;
  /** For heartbeats, if it leads to Kafka. */
  openPublisher?(attributes: ConnectionAttributes): Promise<KeyPublisher>;
}

export interface PumpContext {
  readonly connection: ConnectionAttributes;
  /** Aborted when the pump stops reading. Whatever waits must then end. */
  readonly signal: AbortSignal;
  readonly report: (status: Partial<PumpStatus>) => void;
}

export interface Connectors {
  readonly connections: readonly ConnectionType[];
  readonly sources: readonly SourceConnector[];
  readonly destinations: readonly DestinationConnector[];
  readonly lookups?: readonly LookupConnector[];
}
