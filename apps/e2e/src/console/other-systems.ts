import { expect } from '@jest/globals';
import {
  createMongoDatabase,
  createMysqlDatabase,
  readTopics,
  testKafka,
  testMariaDb,
  testMongo,
  TestTopic,
} from '@millrace/testing';
import type { ConsoleRig, Visit } from '../support/console-rig';
import { eventually } from '../support/eventually';
import { button, connect } from './parts';

async function pick({ page }: Visit, table: string) {
  await page.getByLabel('Search tables').fill(table);
  await page.getByText('1 found').waitFor();
  await page.getByRole('option', { name: table }).click();
}

async function goOnToDestination({ page }: Visit) {
  await button(page, 'Continue').click();
  await page.getByText('Where should they go?').waitFor();
}

async function start({ page, scene }: Visit, name: string, offset?: string) {
  scene.repair(() => scene.api.request('DELETE', `/v1/listeners/${name}`));
  await page.getByLabel('Name', { exact: true }).fill(name);
  if (offset) {
    await button(page, 'Delivery and rules').click();
    await page.getByLabel('Where to start').selectOption(offset);
  }
  await button(page, 'Start syncing').click();
  await page.getByRole('heading', { level: 1, name }).waitFor();
}

/** The guide, between real servers other than PostgreSQL. */
export function otherSystemCases(site: ConsoleRig) {
  site.test('the guide syncs a MongoDB collection, picked from a list, to Kafka', async (visit) => {
    const { page, scene, open } = visit;
    const [mongo, { brokers }] = await Promise.all([testMongo(), testKafka()]);
    const database = await createMongoDatabase(mongo.url);
    scene.own(() => database.close());
    await (await database.create('people')).insertOne({ _id: 1, name: 'Ada' });

    await open('/new');
    await page.getByRole('radio', { name: /^MongoDB/ }).check();
    await connect(page, mongo.url);
    await pick(visit, `${database.name}.people`);
    await goOnToDestination(visit);
    await page.getByRole('radio', { name: /^Kafka/ }).check();
    await page.getByLabel('Topic prefix').fill(database.name);
    await connect(page, brokers.join(), 'Bootstrap servers');
    await start(visit, 'from-mongodb');
    await eventually('the record', async () =>
      expect(String((await readTopics(brokers, database.name))[0].value)).toContain('Ada'),
    );
  });

  site.test('the guide polls some columns of a MySQL table', async (visit) => {
    const { page, scene, open } = visit;
    const database = await createMysqlDatabase((await testMariaDb()).url);
    scene.own(() => database.drop());
    await database.query(`
      create table people (id int primary key, note text, changed timestamp(6) not null default now(6) on update now(6));
      insert into people (id, note) values (1, 'private')`);

    await open('/new');
    await page.getByRole('radio', { name: /^Polling/ }).check();
    await page.getByRole('radio', { name: 'MySQL', exact: true }).check();
    await connect(page, database.url);
    await pick(visit, 'people');
    await page.getByRole('checkbox', { name: 'note' }).uncheck();
    await goOnToDestination(visit);
    await button(page, 'More about the destination').click();
    await page.getByLabel('Table', { exact: true }).fill('polled');
    await connect(page, scene.target.url);
    await start(visit, 'from-mysql');
    await eventually('the row', async () =>
      expect(await scene.target.query('select * from polled')).toEqual([{ id: 1, changed: expect.anything() }]),
    );
  });

  site.test("the guide reads a Kafka topic's messages into typed columns", async (visit) => {
    const { page, scene, open } = visit;
    const topic = await TestTopic.create((await testKafka()).brokers);
    scene.own(() => topic.close());
    await topic.send({ key: 'a', value: '{"amount": 12}' });

    await open('/new');
    await page.getByRole('radio', { name: /^Kafka/ }).check();
    await connect(page, topic.connection.bootstrapServers, 'Bootstrap servers');
    await pick(visit, topic.name);
    await button(page, 'Add to Columns').click();
    await page.keyboard.insertText('amount');
    await page.getByLabel('Type', { exact: true }).fill('integer');
    await goOnToDestination(visit);
    await connect(page, scene.target.url);
    await start(visit, 'from-kafka', 'Earliest: copy what exists, then stream');
    const table = topic.name.replaceAll('-', '_');
    await eventually('the row', async () =>
      expect(await scene.target.query(`select amount from ${table}`)).toEqual([{ amount: 12 }]),
    );
  });
}
