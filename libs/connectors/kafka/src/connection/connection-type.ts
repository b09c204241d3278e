import { checkThat, type Check, type ConnectionAttributes, type ConnectionType } from '@millrace/contracts';
import { requireSoundTls } from '@millrace/tls';
import { kafkaDiscovery } from '../source/discovery';
import { openKafka, openRegistry } from './clients';
import { CONNECTION_SCHEMA } from './schema';
import { kafkaSettingsOf, registrySettingsOf } from './settings';

async function checkBrokers(connection: ConnectionAttributes): Promise<Check[]> {
  const kafka = await openKafka(connection);
  const addresses: { nodeId: number; host: string; port: number }[] = [];
  const reachable = await checkThat('reachable', async () => {
    const { brokers } = await kafka.withLink((link) => link.administer((admin) => admin.describeCluster()));
    addresses.push(...brokers);
    return `Connected to a cluster of ${brokers.length === 1 ? '1 broker' : `${brokers.length} brokers`}.`;
  });
  const reach = (nodeId: number): Promise<unknown> =>
    kafka.withLink((link) =>
      link.request(async (cluster) => {
        await cluster.refreshMetadata();
        return cluster.findBroker({ nodeId: String(nodeId) });
      }),
    );
  const advertised = await Promise.all(
    addresses.map(({ nodeId, host, port }) =>
      checkThat(`broker ${nodeId}`, () => reach(nodeId).then(() => `It answers at ${host}:${port}, as it advertises.`)),
    ),
  );
  kafka.close();
  return [reachable, ...advertised];
}

async function pingRegistry(connection: ConnectionAttributes): Promise<string> {
  const registry = openRegistry(connection, 'schemaRegistrySettings');
  await registry.ping().finally(() => registry.close());
  return 'The schema registry answers.';
}

export const kafkaConnection: ConnectionType = {
  type: 'kafka',
  schema: CONNECTION_SCHEMA,
  validate(connection) {
    requireSoundTls(kafkaSettingsOf(connection).tls);
    requireSoundTls(registrySettingsOf(connection)?.tls);
  },
  async check(connection) {
    const registry = registrySettingsOf(connection)
      ? [checkThat('schema registry', () => pingRegistry(connection))]
      : [];
    return (await Promise.all([checkBrokers(connection), ...registry])).flat();
  },
  // No two listeners of Kafka share a capture, and a topic is no table that a sync could be writing.
  compare: () => Promise.resolve('unrelated'),
  discovery: kafkaDiscovery,
  openPublisher: openKafka,
};
