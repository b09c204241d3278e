import { createDatabase, createMongoDatabase, LocalOrg, startHttpServer, TestTopic } from '@millrace/testing';
import { testKafka, testMongo, testPostgres } from '@millrace/testing';

export const API_KEY = 'the-key-in-a-header';
export const SIGNING_SECRET = `whsec_${btoa('the key that signs the webhooks')}`;

export type World = Awaited<ReturnType<typeof openWorld>>;

/** The servers around a sample. PostgreSQL's databases are empty, and each other source has the record 1. */
export async function openWorld(namespace: string) {
  const [{ url }, { brokers }, mongoServer] = await Promise.all([testPostgres(), testKafka(), testMongo()]);
  const [store, shop, warehouse] = await Promise.all([1, 2, 3].map(() => createDatabase(url)));
  const mongo = await createMongoDatabase(mongoServer.url, namespace);
  await mongo.db.dropDatabase();
  const documents = await mongo.create('documents');
  const topic = await TestTopic.create(brokers, { name: `${namespace}-messages` });
  const org = await LocalOrg.start({ Order__e: { Code__c: 'string' } });
  const hooks = [];
  const receiver = await startHttpServer((request) => void hooks.push(request));

  const feed = async (id: number) => {
    await documents.insertOne({ _id: id });
    await topic.send({ key: String(id), value: JSON.stringify({ id }) });
    org.publish('Order__e', { Code__c: String(id) });
  };
  await feed(1);
  return {
    ...{ brokers, store, shop, warehouse, mongo, topic, org, hooks, feed },
    /** By connection. */
    addresses: {
      shop: { url: shop.url },
      warehouse: { url: warehouse.url },
      mongo: { url: mongo.url },
      broker: topic.connection,
      org: { instanceAuthUrl: org.attributes.instanceAuthUrl },
      receiver: { url: receiver.url },
    },
    async close() {
      const topics = (await topic.admin.listTopics()).filter((name) => new RegExp(`^${namespace}[.-]`).test(name));
      await topic.admin.deleteTopics({ topics });
      await Promise.all([mongo, topic, org, receiver].map((each) => each.close()));
      await Promise.all([store, shop, warehouse].map((database) => database.drop()));
    },
  };
}
