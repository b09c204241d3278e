import { waitFor, waitForListener, type ApiClient } from '@millrace/testing';
import { API_KEY, SIGNING_SECRET, type World } from './world';

const TABLES = ['orders', 'spread', 'direct', 'hooked', 'polled', 'tailed'];

const table = (name: string, more = {}) => ({
  eventConnectorType: 'postgres-cdc',
  connectionAttributes: { connection: 'shop' },
  topic: { table: name },
  ...more,
});
const feed = (eventConnectorType: string, connection: string, topic: object, route: string) => {
  return { eventConnectorType, connectionAttributes: { connection }, topic, route, heartbeat: { intervalMs: 1000 } };
};

/** One for each source, each route, and each way of keeping a position. */
const listenersOf = ({ mongo, topic }: World) => ({
  orders: table('orders', { topic: { tables: [{ name: 'orders', mask: { email: 'hash' } }] } }),
  spread: table('spread', { assignedTopic: 'wide', ordering: 'key' }),
  direct: table('direct', { route: 'direct' }),
  hooked: table('hooked', { topic: { table: 'hooked', filter: '[id] > 0', messageKeyExpression: '[id]' } }),
  polled: feed(
    'polling',
    'shop',
    { cursorConfiguration: { fromClause: 'polled', cursorColumn: 'id' }, delay: 0.2 },
    'direct',
  ),
  documents: feed('mongodb', 'mongo', { database: mongo.name, collection: 'documents' }, 'direct'),
  messages: feed('kafka', 'broker', { topicName: topic.name }, 'cluster'),
  events: feed('salesforce-platform-event', 'org', { name: 'Order__e' }, 'cluster'),
});

async function configure(api: ApiClient, world: World) {
  const connections = {
    shop: { type: 'postgres' },
    warehouse: { type: 'postgres' },
    mongo: { type: 'mongodb' },
    broker: { type: 'kafka' },
    org: { type: 'salesforce', ...world.org.attributes, grantType: 'client_credentials' },
    receiver: { type: 'http', headers: { 'X-Api-Key': API_KEY } },
  };
  for (const [name, body] of Object.entries(connections))
    await api.put(`/v1/connections/${name}`, { ...body, ...world.addresses[name] });
  await api.put('/v1/topics/wide', { size: 'Medium' });
  await api.put('/v1/tokens/reader', { role: 'viewer' });
  for (const [name, body] of Object.entries(listenersOf(world))) {
    const destination =
      name === 'hooked'
        ? { type: 'http', connection: 'receiver', signingSecret: SIGNING_SECRET }
        : { type: 'postgres', connection: 'warehouse', table: name, auditTable: 'trail' };
    await api.put(`/v1/syncs/${name}`, { destination });
    await api.put(`/v1/listeners/${name}`, { ...body, dataSyncConfig: name, status: 'Enabled' });
  }
}

export async function fillShop({ shop }: World) {
  for (const name of TABLES)
    await shop.query(`create table ${name} (id int primary key, v text); insert into ${name} values (1, 'one')`);
  await shop.query(
    `alter table orders add email text default 'ann@example.com', add total numeric default 9007199254740993.10`,
  );
}

/** Uses an install until it has stored something of each kind. It ends with changes that wait in Kafka. */
export async function playStory(api: ApiClient, world: World) {
  const { shop, warehouse, store, hooks } = world;
  const until = (what: string, check: () => unknown) => waitFor(what, check, { timeoutMs: 90_000, intervalMs: 200 });
  const listener = (name: string) => api.get<any>(`/v1/listeners/${name}`);
  await configure(api, world);
  for (const name of ['orders', 'spread', 'direct', 'polled', 'documents']) await waitForListener(api, name);
  for (const name of ['messages', 'events']) await until(name, async () => (await listener(name)).changes === 1);
  await until('the webhooks', async () => (await listener('hooked')).state === 'Running');
  await until('two lanes', async () => (await listener('spread')).lanes.partitions.length === 2);

  await warehouse.query(`alter table orders add check (v <> 'refused')`);
  await shop.query(`insert into orders values (2, 'refused'), (3, 'Größe\t"3"'), (4, null); delete from orders where id = 4;
    update direct set v = 'changed'; update hooked set v = 'changed'; insert into spread values (2, 'two'), (3, 'three')`);
  const changes = { orders: 4, direct: 2, hooked: 1, spread: 3 };
  for (const [name, count] of Object.entries(changes))
    await until(name, async () => (await listener(name)).changes >= count);
  await until(
    'a webhook and a dead letter',
    async () => hooks.length > 0 && (await listener('orders')).deadLetters === 1,
  );
  for (const [name, action] of [
    ['orders', 'verify'],
    ['direct', 'backfill'],
  ]) {
    const { id } = await api.post<any>(`/v1/listeners/${name}/${action}`);
    await until(action, async () => (await api.get<any>(`/v1/jobs/${id}`)).state === 'Succeeded');
  }

  await api.patch('/v1/syncs/spread', { paused: true });
  const leases = async (condition: string) =>
    (await store.query(`select from millrace_store.leases where ${condition}`)).length;
  await until('the pause', async () => (await leases(`status ->> 'state' = 'Held'`)) === 2);
  await shop.query(`update spread set v = 'waited' where id = 1; delete from spread where id = 2`);
  await until('changes to wait', async () => (await listener('spread')).pendingChanges === 2);
  // An event's own token would mean nothing to another MongoDB server.
  await until('a heartbeat', () => leases(`checkpoint -> 'cursor' -> 'feed' ->> 'isIdle' = 'true'`));
}
