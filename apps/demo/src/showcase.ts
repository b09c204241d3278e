import { setTimeout as delay } from 'node:timers/promises';
import type { JsonObject } from '@millrace/api-client';
import {
  createDatabase,
  startHttpServer,
  waitFor,
  waitForListener,
  type Cluster,
  type Database,
} from '@millrace/testing';
import { openSample, trade, type Sample } from './shop';
import type { Deployment, Keep } from './topologies';

const START_MS = 120_000;

const warehouse = (table: string): JsonObject => ({ type: 'postgres', connection: 'warehouse', table });

/** By name: what it reads, its destination, and its topic. */
const LISTENERS: Record<string, [JsonObject, JsonObject, string?]> = {
  orders: [{ table: 'public.orders' }, warehouse('public.orders'), 'checkout'],
  customers: [{ table: 'public.customers' }, warehouse('public.customers')],
  products: [{ table: 'public.products' }, warehouse('public.products')],
  'paid-orders': [
    { table: 'public.orders', filter: "[status] = 'paid'" },
    { type: 'http', connection: 'fulfilment', path: '/hooks/orders' },
    'checkout',
  ],
  'shop-events': [{ tables: ['public.*'] }, { type: 'kafka', connection: 'event-bus', topicPrefix: 'shop' }],
  'price-list': [{ table: 'public.products' }, { type: 'postgres', connection: 'reporting', table: 'public.prices' }],
};

/** The sample shop with several kinds of destination, on a cluster. One listener fails, so that a fix shows. */
export async function stageShowcase({ product, sampleServerUrl }: Deployment, keep: Keep): Promise<Sample> {
  const api = product.api.typed;
  const sample = await openSample(sampleServerUrl);
  const reporting: Database = await createDatabase(sampleServerUrl, { name: 'reporting' });
  const receiver = await startHttpServer(undefined, { record: false });
  keep({ stop: () => receiver.close() });
  await sample.shop.query('alter table orders replica identity full');

  for (const [name, { url }] of Object.entries({ ...sample, reporting }))
    await api.connections.put(name, { type: 'postgres', url });
  await api.connections.put('fulfilment', { type: 'http', url: receiver.url });
  const bootstrapServers = (product as Cluster).env.MILLRACE_KAFKA_BROKERS;
  await api.connections.put('event-bus', { type: 'kafka', bootstrapServers });
  await api.topics.put('checkout', { size: 'Medium' });
  for (const [name, [topic, destination, assignedTopic]] of Object.entries(LISTENERS)) {
    await api.syncs.put(name, { destination });
    const source = { eventConnectorType: 'postgres-cdc', connectionAttributes: { connection: 'shop' }, topic };
    await api.listeners.put(name, { ...source, dataSyncConfig: name, assignedTopic, status: 'Enabled' });
  }
  await waitFor(
    'the listeners to run and end their copies',
    async () =>
      (await api.listeners.all()).every(({ state, copy }) => state === 'Running' && copy?.state !== 'Running'),
    { timeoutMs: START_MS, intervalMs: 500 },
  );
  await waitForListener(product.api, 'price-list');
  await reporting.query('alter table prices rename to prices_2026');
  return sample;
}

/** Trade that ebbs and flows. */
export async function tradeFor(sample: Sample, ms: number, signal: AbortSignal): Promise<void> {
  for (const end = Date.now() + ms; Date.now() < end;) {
    await trade(sample);
    await delay(260 + 170 * Math.sin(Date.now() / 4500), undefined, { signal });
  }
}
