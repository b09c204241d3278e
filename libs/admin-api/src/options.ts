import type { ConfigStore } from '@millrace/config-store';
import type { Connectors, Topology } from '@millrace/contracts';
import type { PumpEnvironment } from '@millrace/runtime';
import type { KafkaRoute } from '@millrace/kafka-route';
import { KnownConnectors } from './known-connectors';

export interface LiveThread {
  readonly id: string;
  /** A user-defined topic's id, or `DEFAULT_TOPIC`. Null while the thread is idle. */
  readonly topicId: string | null;
  readonly partitions: readonly number[];
  readonly expiresAt: string;
}

export interface LiveWorker {
  readonly id: string;
  readonly threads: readonly LiveThread[];
}

export interface AdminApiSettings {
  readonly store: ConfigStore;
  readonly connectors: Connectors;
  readonly topology: Topology;
  readonly adminToken: string;
  readonly namespace: string;
  readonly defaultTopicPartitions: number;
  /** The setting: one worker's threads. */
  readonly workerThreads: number;
  /** Left out in standalone. Rejects while Redis is down. */
  readonly workers?: () => Promise<readonly LiveWorker[]>;
  /** Left out in standalone. */
  readonly route?: Pick<KafkaRoute, 'findTime'>;
  /** The console's files. Default: the package's own. */
  readonly consoleDir?: string;
}

/** Its `connectors` include those that connector apps have registered. */
export interface AdminApiOptions extends AdminApiSettings {
  readonly apps: KnownConnectors;
}

export function optionsOf(settings: AdminApiSettings): AdminApiOptions {
  const apps = new KnownConnectors(settings.connectors, settings.store);
  return {
    ...settings,
    apps,
    get connectors() {
      return apps.connectors;
    },
  };
}

export const ADMIN_API_OPTIONS = Symbol('AdminApiOptions');

export function environmentOf({ store, connectors, namespace }: AdminApiOptions): PumpEnvironment {
  return { store: store.runtime, connectors, namespace };
}
