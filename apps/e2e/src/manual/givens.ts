import { mirrorTables, TestTopic, type ApiClient } from '@millrace/testing';
import type { World } from './world';

type Given = (world: World, api: ApiClient) => Promise<unknown>;

const connections: Given = ({ shop, warehouse }, api) =>
  mirrorTables(api, { source: shop, target: warehouse, tables: {} });

/** What a page can start with, by `<!-- given: NAME, NAME -->`. */
export const GIVENS: Record<string, Given> = {
  connections,

  orders: ({ shop, warehouse }, api) =>
    mirrorTables(api, { source: shop, target: warehouse, tables: { orders: 'public.orders' } }),

  async 'whole shop'(world, api) {
    await connections(world, api);
    await api.put('/v1/syncs/shop', { destination: { type: 'postgres', connection: 'warehouse' } });
    await api.put('/v1/listeners/shop', {
      eventConnectorType: 'postgres-cdc',
      connectionAttributes: { connection: 'shop' },
      topic: { tables: ['public.*'] },
      dataSyncConfig: 'shop',
      status: 'Enabled',
    });
  },

  async 'kafka topic'({ brokers }) {
    const topic = await TestTopic.create(brokers, { name: 'orders' });
    await topic.send({ key: '1', value: '{"id": 1, "total": 12.50, "address": {"city": "Oslo"}}' });
    await topic.close();
  },

  async 'debezium slot'({ shop }) {
    await shop.query('create publication dbz_publication for all tables');
    await shop.query(`select pg_create_logical_replication_slot('debezium', 'pgoutput')`);
  },
};

export const givensOf = (page: string) => /<!-- given: (.+?) -->/.exec(page)?.[1].split(', ') ?? [];
