import { startKafka } from '@millrace/local-servers';
import type { Cluster, Product } from '@millrace/testing';
import type { Arena } from '../arena';
import type { OnOutput } from '../contenders/contender';
import { CLUSTER, hostProduct, type Route } from '../routes';

/** Millrace, with a connection `kafka`. As for Debezium there is one broker, so a cluster shares its own. */
export async function hostBesideKafka(
  arena: Arena,
  route: Route,
  onOutput: OnOutput,
): Promise<{ product: Product; brokers: readonly string[] }> {
  const product = await hostProduct(arena, route, onOutput);
  const brokers =
    route === CLUSTER
      ? [(product as Cluster).env.MILLRACE_KAFKA_BROKERS as string]
      : arena.host(await startKafka()).brokers;
  await product.api.put('/v1/connections/kafka', { type: 'kafka', bootstrapServers: brokers.join() });
  return { product, brokers };
}
