import { problemOf, type Discovery, type FoundTable, type TableName } from '@millrace/contracts';
import { Client, type MongoAttributes } from '../connection/client';
import { isWatchable } from './topic';
import { WatchedCollection } from './watched-collection';

async function namesAt(client: Client): Promise<TableName[]> {
  const { databases } = await client.ask(undefined, (mongo) =>
    mongo.db().admin().listDatabases({ nameOnly: true, authorizedDatabases: true }),
  );
  const names: TableName[][] = [];
  for (const { name: database } of databases) {
    if (!isWatchable({ database, collection: '' })) continue;
    const collections = await client.ask(database, (mongo) =>
      mongo.db(database).listCollections({}, { nameOnly: true, authorizedCollections: true }).toArray(),
    );
    names.push(collections.map(({ name }) => ({ schema: database, name })));
  }
  return names.flat().filter(({ schema, name }) => isWatchable({ database: schema, collection: name }));
}

async function describe(client: Client, { schema, name }: TableName): Promise<FoundTable> {
  const topic = { database: schema, collection: name };
  const collection = new WatchedCollection(client, topic);
  const found = { schema, name, quotedName: collection.name, columns: [], key: ['_id'], topic };
  try {
    await collection.facts();
    return { ...found, estimatedRows: await collection.ask(() => collection.documents.estimatedDocumentCount()) };
  } catch (error) {
    const obstacle = problemOf(error);
    if (obstacle.code !== 'TABLE_UNSUITABLE' && obstacle.code !== 'PRIVILEGE_MISSING') throw error;
    return { ...found, estimatedRows: null, obstacle };
  }
}

export const mongodbDiscovery: Discovery = {
  sourceType: 'mongodb',
  async open(connection, signal) {
    const client = new Client(connection as unknown as MongoAttributes, signal);
    await client.connect();
    return {
      names: () => namesAt(client),
      describe: (names) => Promise.all(names.map((name) => describe(client, name))),
      close: () => void client.close(),
    };
  },
};
