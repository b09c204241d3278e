import { startKafka, startPostgres, startRedis } from '@millrace/local-servers';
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

export const CLUSTER: Route<Cluster> = {
  name: 'cluster',
  title: 'Millrace, cluster route',
  usesJvm: true,
  async start(arena, onOutput) {
    const { brokers } = arena.host(await startKafka());
    const redisUrl = arena.host(await startRedis()).url;
    const databaseUrl = arena.host(await startPostgres()).url;
    return startCluster({ databaseUrl, brokers, redisUrl, onOutput });
  },
};

export const DIRECT: Route = {
  name: 'direct',
  title: 'Millrace, direct route',
  usesJvm: false,
  start: (_arena, onOutput) => startStandalone({}, { onOutput }),
};

/** Starts it with a connection to each of the arena's databases. */
export async function hostProduct(arena: Arena, route: Route, onOutput: OnOutput): Promise<Product> {
  const product = arena.host(await route.start(arena, onOutput));
  for (const { app, exited } of product.processes) arena.dependOn(app, exited);
  for (const { name, url } of [arena.source, arena.target])
    await product.api.put(`/v1/connections/${name}`, { type: 'postgres', url });
  return product;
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
