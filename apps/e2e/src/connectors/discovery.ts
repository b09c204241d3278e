import { expect } from '@jest/globals';
import { TestTopic, createMongoDatabase, testKafka, testMongo } from '@millrace/testing';
import { MYSQL } from '../polling/polled';
import { directOrLong } from '../support/coverage';
import type { Rig } from '../support/rig';
import type { Scene } from '../support/scene';
import { Tail } from './tail';

/** Finds one table through a connection that is not saved, and previews a listener of it. */
async function discover(scene: Scene, draft, search: string) {
  const client = scene.api.typed;
  const { items, eventConnectorType } = await client.connectionTables('unsaved', { draft, search });
  expect(items).toHaveLength(1);
  const listener = { eventConnectorType, connectionAttributes: draft, topic: items[0].topic };
  const drafted = await scene.draft('t', { into: 't', listener });
  const { tables } = await client.preview({ listener: { ...listener, dataSyncConfig: drafted.name } });
  return { found: items[0], previewed: tables[0], drafted };
}

export function discoveryCases(rig: Rig) {
  directOrLong(rig)(
    'mongodb: a collection is found and previewed, and a draft filter reads any field',
    async (scene) => {
      const mongo = await createMongoDatabase((await testMongo()).url);
      scene.own(() => mongo.close());
      await (
        await mongo.create('t')
      ).insertMany([
        { _id: 1, qty: 5, at: new Date(0) },
        { _id: 2, qty: 50, at: new Date(0) },
      ]);
      const { found, previewed, drafted } = await discover(scene, { type: 'mongodb', url: mongo.url }, mongo.name);
      expect(found).toMatchObject({ name: 't', estimatedRows: 2, obstacle: null });
      expect(previewed.rows.map(({ _id }) => _id)).toEqual(['1', '2']);

      await drafted.save();
      await new Tail(scene.api.typed, drafted.name).until('the copy', ({ changes }) => changes.length === 2);
      const verdicts = async (filter) =>
        (await scene.api.typed.tryFilter(drafted.name, { filter })).items.map(({ matches }) => matches);
      expect([await verdicts('[Qty] > 10'), await verdicts(`[at] > '2020-01-01'`)]).toEqual([
        [false, true],
        [null, null],
      ]);
    },
  );

  directOrLong(rig)('polling: a MySQL table is found with a topic that reads it', async (scene) => {
    const database = await MYSQL.create();
    scene.own(() => database.drop());
    await database.query(`
      create table \`Order Lines\` (id bigint unsigned primary key, at timestamp(6) not null default now(6) on update now(6));
      insert into \`Order Lines\` (id) values (18446744073709551615)`);
    const { found, previewed } = await discover(scene, { type: 'mysql', url: database.url }, 'order l');
    expect(found).toMatchObject({ key: ['id'], columns: [{ name: 'id', type: 'numeric(20,0)' }, { name: 'at' }] });
    expect(previewed.rows).toMatchObject([{ id: '18446744073709551615' }]);
  });

  directOrLong(rig)('kafka source: a topic is found, and its preview says why it has no rows', async (scene) => {
    const topic = await TestTopic.create((await testKafka()).brokers, { partitions: 1 });
    scene.own(() => topic.close());
    const { found, previewed } = await discover(scene, { type: 'kafka', ...topic.connection }, topic.name);
    expect(found.topic).toEqual({ topicName: topic.name });
    expect(previewed).toMatchObject({ rows: null, note: expect.stringContaining('cannot list its rows') });
  });
}
