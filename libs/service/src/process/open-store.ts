import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { ConfigStore } from '@millrace/config-store';
import { describeProblem, problemOf } from '@millrace/contracts';
import { Availability } from '@millrace/telemetry';
import type { StoreSettings } from '../settings/groups';
import type { Service } from './service';

const RETRY_MS = 1000;

/** Waits for the store for as long as it is down, or until the process is told to stop. */
export async function openStore(service: Service, server: StoreSettings): Promise<ConfigStore> {
  const { logger, stopping, settings } = service;
  const { previousSecretKey, secretsDir } = settings;
  const availability = new Availability('the store', logger);
  service.needs('store', () => availability.waitingFor);

  const keepTrying = async (): Promise<ConfigStore> => {
    for (;;) {
      try {
        return await ConfigStore.open({ ...server, previousSecretKey, secretsDir, logger });
      } catch (error) {
        const problem = problemOf(error);
        if (problem.code !== 'STORE_UNAVAILABLE') throw error;
        availability.down(problem);
        await delay(RETRY_MS, undefined, { signal: stopping });
      }
    }
  };
  stopping.throwIfAborted();
  // A server that accepts the connection and then says nothing must not hold up a stop.
  const stopped = once(stopping, 'abort').then(() => Promise.reject(new Error('Stopped while opening the store.')));
  const store = await Promise.race([keepTrying(), stopped]);

  availability.up();
  store.onTooNew(service.abandon);
  service.onClose(() => store.close());
  service.needs('store', () =>
    store.ping().then(
      () => null,
      (error) => describeProblem(problemOf(error)),
    ),
  );
  return store;
}
