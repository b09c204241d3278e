import { startKafka, startPostgres, startRedis, type LocalServer } from '@millrace/local-servers';
import { startCluster, startStandalone, type ApiClient, type Cluster, type Product } from '@millrace/testing';
import type { Arena } from './arena';
import type { OnOutput } from './contenders/contender';

/** A way to run Millrace, with default settings and servers of its own. */
export interface Route<Running extends Product = Product> {
  readonly name: string;
  readonly title: string;
  readonly usesJvm: boolean;
  start(arena: Arena, onOutput: OnOutput): Promise<Running>;
}

export async function hostClusterServers(
  arena: Arena,
): Promise<{ brokers: string[]; redisUrl: string; databaseUrl: string }> {
  const host = async <Server extends LocalServer>(starting: Promise<Server>): Promise<Server> =>
    arena.host(await starting);
  const [kafka, redis, store] = await Promise.all([host(startKafka()), host(startRedis()), host(startPostgres())]);
  return { brokers: kafka.brokers, redisUrl: redis.url, databaseUrl: store.url };
}

export const CLUSTER: Route<Cluster> = {
  name: 'cluster',
  title: 'Millrace, cluster route',
  usesJvm: true,
  async start(arena, onOutput) {
    return startCluster({ ...(await hostClusterServers(arena)), onOutput });
  },
};

export const DIRECT: Route = {
  name: 'direct',
  title: 'Millrace, direct route',
  usesJvm: false,
  start: (_arena, onOutput) => startStandalone({}, { onOutput }),
};

export const ROUTES: readonly Route[] = [CLUSTER, DIRECT];

export const pidsOf = ({ processes }: Product): number[] => processes.map(({ pid }) => pid);

/** Starts it with a connection to each of the arena's databases. */
export async function hostProduct<Running extends Product>(
  arena: Arena,
  route: Route<Running>,
  onOutput: OnOutput,
): Promise<Running> {
  const product = arena.host(await route.start(arena, onOutput));
  for (const { app, exited } of product.processes) arena.dependOn(app, exited);
  for (const { name, url } of [arena.source, arena.target])
    await product.api.put(`/v1/connections/${name}`, { type: 'postgres', url });
  return product;
}

/** For a listener that makes no copy. */
export async function untilRunning(arena: Arena, api: ApiClient, listener: string): Promise<void> {
  const isRunning = async (): Promise<boolean> =>
    (await api.get<{ state: string }>(`/v1/listeners/${listener}`)).state === 'Running';
  await arena.until(`the listener "${listener}" to run`, isRunning);
}

/** Saves a sync and its listener, and gives the function that deletes the listener. */
export async function saveListener(
  api: ApiClient,
  name: string,
  topic: object,
  destination: object = {},
  { listener, sync }: { readonly listener?: object; readonly sync?: object } = {},
): Promise<() => Promise<unknown>> {
  await api.put(`/v1/syncs/${name}`, {
    destination: { type: 'postgres', connection: 'target', ...destination },
    ...sync,
  });
  await api.put(`/v1/listeners/${name}`, {
    eventConnectorType: 'postgres-cdc',
    connectionAttributes: { connection: 'source' },
    topic,
    dataSyncConfig: name,
    status: 'Enabled',
    ...listener,
  });
  return () => api.delete(`/v1/listeners/${name}`);
}
