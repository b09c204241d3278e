import {
  ApiSettings,
  BrokerSettings,
  PumpSettings,
  RegistrySettings,
  StandaloneSettings,
  StoreSettings,
  ThreadSettings,
  WorkerSettings,
} from './groups';

const CLUSTER = { store: StoreSettings, kafka: BrokerSettings };
const PUMPING = { ...CLUSTER, pumps: PumpSettings };

/** What each app reads, beside `ServiceSettings`. */
export const APP_SETTINGS = {
  standalone: { standalone: StandaloneSettings, pumps: PumpSettings, worker: ThreadSettings },
  'config-api': { ...CLUSTER, api: ApiSettings, registry: RegistrySettings },
  'cdc-publisher': PUMPING,
  'listener-manager': PUMPING,
  'worker-manager': { ...PUMPING, worker: WorkerSettings },
  'connector apps': PUMPING,
};
