import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { AdminApiModule, mountAdminApi } from '@millrace/admin-api';
import { builtInConnectors } from '@millrace/built-in-connectors';
import { startRunner } from '@millrace/cdc-runner';
import { ConfigStore } from '@millrace/config-store';
import { FORMAT_VERSIONS } from '@millrace/contracts';
import { KafkaClient } from '@millrace/kafka';
import { KafkaRoute } from '@millrace/kafka-route';
import { Supervisor, withApps } from '@millrace/runtime';
import { keptSecret, openDataFolder } from '@millrace/service';
import { ApiClient, waitFor } from '@millrace/testing';
import { NestFactory } from '@nestjs/core';
import { Webhook } from 'standardwebhooks';
import salesforce from '../../../salesforce-connector/src/app';
import { eventually } from '../support/eventually';
import { lasting, readAnswers, spellFrame, type Sample } from './samples';
import { fitCursors, restoreDatabases, restoreTopics } from './transplant';
import { API_KEY, openWorld, SIGNING_SECRET, type World } from './world';

const quiet = () => undefined;
export const logger = { debug: quiet, info: quiet, warn: quiet, error: quiet };

/** Today's code takes a sample's install over, in this one process. The cases follow from one another. */
export function reopeningCases(sample: Sample) {
  const { namespace } = sample;
  const closers = [];
  let world: World, folder, store, connectors, api, runnerFiles, kafka;

  beforeAll(async () => {
    world = await openWorld(namespace);
    folder = mkdtempSync(join(tmpdir(), 'millrace-sample-'));
    closers.push(world.close, () => rmSync(folder, { recursive: true }));
    await restoreDatabases(sample, world);
    runnerFiles = await fitCursors(sample, world);

    cpSync(sample.path('data-folder'), folder, { recursive: true });
    openDataFolder(folder);
    const [secretKey, adminToken] = ['secret-key', 'admin-token'].map((name) => keptSecret(join(folder, name)));
    store = await ConfigStore.open({ databaseUrl: world.store.url, secretKey, logger });
    connectors = await withApps(builtInConnectors, [salesforce]);
    const settings = { store, connectors, adminToken, namespace, workerThreads: 3, defaultTopicPartitions: 1 };
    const module = AdminApiModule.register({ ...settings, topology: 'cluster' });
    const app = await NestFactory.create<any>(module, { bodyParser: false, logger: ['error'] });
    closers.push(() => app.close().then(() => store.close()));
    mountAdminApi(app);
    await app.listen(0, '127.0.0.1');
    api = new ApiClient(await app.getUrl(), adminToken);
  }, 20 * 60_000);

  afterAll(async () => {
    for (const close of closers.reverse()) await close();
  });

  async function whilePumping(assertion: () => Promise<unknown>) {
    const route = new KafkaRoute({ kafka, namespace, storeId: store.runtime.storeId, defaultTopicPartitions: 1 });
    const supervisor = new Supervisor({
      ...{ store: store.runtime, connectors, route, namespace, logger, retryCapMs: 1000, topology: 'cluster' },
      ...{ accepts: ['capture', 'listen', 'deliver', 'direct'], appTypes: ['source:salesforce-platform-event'] },
    });
    supervisor.start();
    await eventually('the pumps to do their work', assertion).finally(() => supervisor.stop());
  }

  test('the API shows its configs, counts, jobs, dead letters and history as they were', async () => {
    expect(await readAnswers(api)).toMatchObject(lasting(sample.json('answers.json')));
  });

  test('its frames decode to the same changes', () => {
    const records = sample.json('kafka.json').filter(({ frame }) => frame);
    expect(records.flatMap(({ frame }) => frame.slice(1)).length).toBeGreaterThan(20);
    expect(records.map(({ base64 }) => spellFrame(base64))).toEqual(records.map(({ frame }) => frame));
  });

  test('every listener goes on from its position, and repeats and copies nothing', async () => {
    const { shop, warehouse, hooks, brokers, addresses } = world;
    kafka = new KafkaClient({ brokers, clientId: 'test', retentionHours: 1 }, logger);
    closers.push(() => kafka.close());
    await restoreTopics(sample, world, kafka);
    await store.admin.change(
      (catalog) => ({
        ...catalog,
        connections: catalog.connections.map((each) => ({
          ...each,
          attributes: { ...each.attributes, ...addresses[each.name] },
        })),
        syncs: catalog.syncs.map((sync) => ({ ...sync, paused: false })),
      }),
      'test',
    );
    // As after a crash: only the mark at the destination says how far this lane has come.
    await world.store.query(
      `update millrace_store.leases set checkpoint = null where id like 'deliver:%' and spec -> 'listener' ->> 'name' = 'orders'`,
    );
    await warehouse.query('create table trail_before as table trail');
    await shop.query(`insert into orders (id) values (9); insert into polled values (9); insert into spread values (9);
      insert into direct values (9); insert into hooked values (9, 'nine')`);
    await world.feed(9);

    const expected = ['direct', 'documents', 'events', 'messages', 'orders', 'polled', 'spread'].map((name) => [
      name,
      1,
    ]);
    const added = `select listener, count(*)::int from (table trail except table trail_before) added group by 1 order by 1`;
    // One new change for each, and the two that waited in Kafka.
    await whilePumping(async () => {
      expect((await warehouse.query(added)).map(Object.values)).toEqual([...expected.slice(0, -1), ['spread', 3]]);
      expect(hooks).not.toEqual([]);
    });

    expect(await warehouse.query('table spread order by id')).toEqual(await shop.query('table spread order by id'));
    for (const listener of (await api.get('/v1/listeners')).items)
      expect(listener).toMatchObject({ generation: 1, lastGap: null, active: true, status: 'Enabled' });
    // The mask's key and the connection's and the sync's secrets are those that were sealed.
    expect(await warehouse.query('select distinct email, total from orders')).toEqual([
      { email: expect.not.stringContaining('@'), total: '9007199254740993.10' },
    ]);
    const [{ headers, body }] = hooks;
    expect(headers['x-api-key']).toBe(API_KEY);
    expect(new Webhook(SIGNING_SECRET).verify(body, headers)).toMatchObject({ events: [{ key: { id: 9 } }] });
  });

  test('a frame of a newer format then fails its listener, which stays active and keeps its position', async () => {
    const { id } = await api.get('/v1/listeners/orders');
    const { topic, key, base64 } = sample.json('kafka.json').find(({ key }) => key?.startsWith(id));
    const record = Buffer.from(base64, 'base64').fill(FORMAT_VERSIONS.frames + 1, 0, 1);
    await kafka.produce({ topic, partition: 0 }, key, [record]);
    await world.shop.query('insert into orders (id) values (10)');
    const kept = () =>
      Promise.all([
        world.store.query('table millrace_store.listeners order by id'),
        world.warehouse.query('select writer, pump, position, cursor from millrace.marks order by 1, 2'),
        world.warehouse.query('table orders order by id'),
      ]);
    const before = await kept();
    await whilePumping(async () =>
      expect(await api.get('/v1/listeners/orders')).toMatchObject({
        ...{ state: 'Failed', code: 'FORMAT_TOO_NEW', active: true, pendingChanges: 1 },
        message: expect.stringContaining('newer release'),
      }),
    );
    expect(await kept()).toEqual(before);
  });

  test('its runner goes on from its position', async () => {
    mkdirSync(join(folder, 'runner'));
    for (const [name, json] of runnerFiles) writeFileSync(join(folder, 'runner', name), json);
    await world.shop.query('insert into tailed values (9)');
    const seen = [];
    const runner = await startRunner({
      ...{ name: 'runner', state: folder, connection: { url: world.shop.url }, topic: { table: 'tailed' } },
      handler: ({ changes }) => seen.push(...changes.map(({ op, key }) => `${op} ${key.id}`)),
    });
    await waitFor('the change', () => seen.length, { timeoutMs: 60_000 }).finally(runner.stop);
    expect(seen).toEqual(['insert 9']);
  });
}
