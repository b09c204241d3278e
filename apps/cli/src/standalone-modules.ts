import { AdminApiModule } from '@millrace/admin-api';
import type { ConfigStore } from '@millrace/config-store';
import type { Connectors } from '@millrace/contracts';
import { JobsModule, PumpsModule, type PumpSettings, type Service, type ThreadSettings } from '@millrace/service';
import type { DynamicModule } from '@nestjs/common';

const topology = 'standalone';

interface Parts {
  readonly store: ConfigStore;
  readonly connectors: Connectors;
  readonly appTypes?: readonly string[];
  readonly adminToken: string;
  readonly pumps: PumpSettings;
  readonly worker: ThreadSettings;
}

interface Modules {
  readonly apiOptions: Parameters<typeof AdminApiModule.register>[0];
  readonly api: DynamicModule[];
  /** The pumps and the jobs. */
  readonly work: DynamicModule[];
}

export function standaloneModules(service: Service, parts: Parts): Modules {
  const { store, connectors, appTypes, adminToken, pumps, worker } = parts;
  const { namespace, defaultTopicPartitions } = service.settings;
  const workerThreads = worker.threads;
  const apiOptions = {
    store,
    connectors,
    topology,
    adminToken,
    namespace,
    defaultTopicPartitions,
    workerThreads,
  } as const;
  return {
    apiOptions,
    api: [AdminApiModule.register(apiOptions)],
    work: [
      JobsModule.register({ topology, connectors }),
      PumpsModule.register({
        topology,
        accepts: ['capture', 'listen', 'deliver', 'direct'],
        appTypes,
        connectors,
        settings: pumps,
      }),
    ],
  };
}
