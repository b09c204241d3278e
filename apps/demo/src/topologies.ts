import { join, resolve } from 'node:path';
import { startKafka, startPostgres, startRedis } from '@millrace/local-servers';
import {
  createDatabase,
  startCluster,
  startStandalone,
  waitFor,
  type ApiClient,
  type Database,
  type Environment,
  type Product,
} from '@millrace/testing';
import { relay, say } from './screen';

const DEFAULT_PORT = '8420';
const SLOT_REMOVAL_MS = 30_000;

/** Has something stopped when the demo ends, latest first. */
export type Keep = <Running extends { stop(): Promise<unknown> }>(running: Running) => Running;

export interface Deployment {
  readonly product: Product;
  /** The PostgreSQL server for the sample. */
  readonly sampleServerUrl: string;
  /** What happens to the data when the demo stops. */
  readonly afterwards: string;
}

const userSettings = (): Environment => ({
  MILLRACE_LOG_LEVEL: 'warn',
  MILLRACE_PORT: DEFAULT_PORT,
  ...Object.fromEntries(Object.entries(process.env).filter(([name, value]) => name.startsWith('MILLRACE_') && value)),
});

/** Its own message has been relayed, and the launcher's would repeat it. */
function didNotStart(cause: unknown): never {
  throw new Error('Millrace did not start.', { cause });
}

/** Everything is kept, so that a user's own listeners, and the slots that they hold, are found again. */
async function standalone(keep: Keep): Promise<Deployment> {
  const settings = userSettings();
  const dataDir = resolve(settings.MILLRACE_DATA_DIR ?? '.millrace');
  const sampleServer = keep(await startPostgres({ dataDir: join(dataDir, 'sample'), log: say }));
  const product = keep(
    await startStandalone({ ...settings, MILLRACE_DATA_DIR: dataDir }, { onOutput: relay }).catch(didNotStart),
  );
  return {
    product,
    sampleServerUrl: sampleServer.url,
    afterwards:
      `The sample and your listeners are kept in ${dataDir}, and resume at the next start.\n` +
      'A stopped listener holds WAL on its source: delete your own ones before you leave for good.',
  };
}

/** The store is about to go, and with it the only record of the slots on a user's own databases. */
async function deleteListeners(api: ApiClient, store: Database): Promise<void> {
  for (const { name } of await api.typed.listeners.all()) await api.typed.listeners.delete(name);
  // A pump's lease goes once it has removed what it made.
  const noLeases = async (): Promise<boolean> => (await store.query('select from millrace_store.leases')).length === 0;
  await waitFor('the slots to be dropped', noLeases, { timeoutMs: SLOT_REMOVAL_MS });
}

async function cluster(keep: Keep): Promise<Deployment> {
  const server = keep(await startPostgres({ log: say }));
  const { url: redisUrl } = keep(await startRedis({ log: say }));
  const { brokers } = keep(await startKafka({ log: say }));
  const store = await createDatabase(server.url, { name: 'millrace' });
  const { MILLRACE_HOST, MILLRACE_PORT, ...shared } = userSettings();
  const env = {
    MILLRACE_NAMESPACE: 'millrace',
    ...shared,
    // Never the servers that the user's settings name: every listener in this store is deleted at the end.
    MILLRACE_DATABASE_URL: store.url,
    MILLRACE_KAFKA_BROKERS: brokers.join(','),
    MILLRACE_REDIS_URL: redisUrl,
  };
  const appEnv = { 'config-api': { MILLRACE_HOST, MILLRACE_PORT } };
  const product = keep(
    await startCluster({ databaseUrl: store.url, brokers, redisUrl, env, appEnv, onOutput: relay }).catch(didNotStart),
  );
  keep({
    stop: () =>
      deleteListeners(product.api, store).catch(() =>
        say(
          'Some replication slots may be left. On each database of your own that you synced, find them in ' +
            `pg_replication_slots, named ${env.MILLRACE_NAMESPACE}_..., and drop them with pg_drop_replication_slot.`,
        ),
      ),
  });
  return {
    product,
    sampleServerUrl: server.url,
    afterwards: 'This cluster keeps nothing: when it stops it deletes every listener, with its slot, and the sample.',
  };
}

export const TOPOLOGIES = { standalone, cluster };
