import { join } from 'node:path';
import { mountAdminApi } from '@millrace/admin-api';
import { MillraceClient, type Listener } from '@millrace/api-client';
import { builtInConnectors as connectors } from '@millrace/built-in-connectors';
import type { Logger } from '@millrace/contracts';
import { resourceNameOf } from '@millrace/runtime';
import {
  hostApi,
  hostModules,
  keptSecret,
  openHttpServer,
  openStore,
  PumpSettings,
  Service,
  ServiceSettings,
  ThreadSettings,
} from '@millrace/service';
import { standaloneModules } from '../standalone-modules';
import type { SyncFolder } from './folder';

/** A standalone of a sync's own, in this process. It reads no setting, so it never meets a `millrace start`. */
export interface Engine {
  readonly client: MillraceClient;
  /** Until then no listener runs, so that no change is delivered by the last run's filter. */
  startPumps(): Promise<void>;
  /** Whether a slot or a mark may still exist, also of a listener that was deleted. */
  hasFootprint(): Promise<boolean>;
  slotOf(listener: Listener): string;
  /** The last that the engine logged. */
  lastWarning(): string | undefined;
  stop(): Promise<void>;
}

export async function startEngine(folder: SyncFolder, databaseUrl: string, stopping: AbortSignal): Promise<Engine> {
  let lastWarning: string | undefined;
  const [ignore, keep] = [(): void => undefined, (_: object, message: string): void => void (lastWarning = message)];
  const logger: Logger = { debug: ignore, info: ignore, warn: keep, error: keep };
  const settings = Object.assign(new ServiceSettings(), { port: 0 });
  // Only another release's migration abandons a service, and no other process can open this store.
  const service = new Service('millrace', settings, logger, stopping, ignore);
  const http = await openHttpServer(service);
  const stop = (): Promise<void> => http.close().then(() => service.close());
  try {
    const [adminToken, secretKey] = [folder.tokenPath, join(folder.path, 'secret-key')].map(keptSecret);
    const store = await openStore(service, { databaseUrl, secretKey });
    await store.expireHolders();
    const parts = { store, connectors, adminToken, pumps: new PumpSettings(), worker: new ThreadSettings() };
    const { api, work } = standaloneModules(service, parts);
    await hostApi(service, store, api, mountAdminApi);
    service.started = true;
    return {
      client: new MillraceClient({ url: http.url, token: adminToken }),
      startPumps: () => hostModules(service, store, work),
      hasFootprint: async () => (await store.runtime.snapshot()).leased.length > 0,
      slotOf: (listener) => resourceNameOf({ ...settings, store: store.runtime }, listener, true),
      lastWarning: () => lastWarning,
      stop,
    };
  } catch (error) {
    await stop();
    throw error;
  }
}
