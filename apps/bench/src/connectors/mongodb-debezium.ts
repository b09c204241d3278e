import { DEBEZIUM_JDBC_SINK } from '@millrace/local-servers';
import type { MongoDatabase } from '@millrace/testing';
import type { Arena } from '../arena';
import type { OnOutput } from '../contenders/contender';
import { TOPIC, sinkSettings, sourceSettings, type Properties } from '../contenders/debezium-settings';
import { hostConnect } from '../contenders/kafka-connect';

const VERSION = '3.6.1';
export const DEBEZIUM_MONGODB_TITLE = `Debezium ${VERSION}, tuned`;

const DEBEZIUM_MONGODB = {
  name: 'debezium-mongodb',
  // It needs a class that the worker's Kafka has moved, and takes all others from the worker.
  artifacts: [`io.debezium:debezium-connector-mongodb:${VERSION}.Final`, 'org.apache.kafka:kafka-clients:4.3.0'],
};

/** Its tuning for PostgreSQL that holds for any source. */
const COMMON =
  /^(producer\.|key\.|value\.|max\.|poll\.|tasks\.|topic\.|tombstones\.|extended\.|statistics\.|provide\.|snapshot\.)/;

const FIELDS = Object.entries({ customer_id: 'int32', status: 'string', amount: 'double', note: 'string' });
const VALUE_SCHEMA = {
  type: 'struct',
  name: `${TOPIC}.Value`,
  optional: true,
  fields: [
    ...FIELDS.map(([field, type]) => ({ field, type, optional: true })),
    { field: 'created_at', type: 'int64', optional: true, name: 'org.apache.kafka.connect.data.Timestamp', version: 1 },
  ],
};

function mongoSettings(arena: Arena, { url, name }: MongoDatabase): Properties {
  const tuned = Object.entries(sourceSettings(new URL(arena.source.url), 'throughput'));
  return {
    ...Object.fromEntries(tuned.filter(([setting]) => COMMON.test(setting))),
    name: 'bench-source',
    'connector.class': 'io.debezium.connector.mongodb.MongoDbConnector',
    'mongodb.connection.string': `mongodb://${new URL(url).host}/?replicaSet=local`,
    'mongodb.user': 'debezium',
    'mongodb.password': '${env:SOURCE_PASSWORD}',
    'collection.include.list': `${name}.orders`,
    'capture.scope': 'collection',
    'capture.target': `${name}.orders`,
    'capture.mode': 'change_streams_update_full',
    'query.fetch.size': 8192,
    transforms: 'flat',
    'transforms.flat.type': 'io.debezium.connector.mongodb.transforms.ExtractNewDocumentState',
    'transforms.flat.delete.tombstone.handling.mode': 'delete-to-tombstone',
  };
}

/** Debezium's MongoDB connector and its JDBC sink in one worker. Gives that worker's process id. */
export async function startDebezium(arena: Arena, mongo: MongoDatabase, onOutput: OnOutput): Promise<number[]> {
  const pwd = new URL(arena.source.url).password;
  await mongo.db.client.db('admin').command({ createUser: 'debezium', pwd, roles: ['root'] });
  const connect = await hostConnect(arena, [DEBEZIUM_MONGODB, DEBEZIUM_JDBC_SINK], [TOPIC], onOutput);
  await connect.put(mongoSettings(arena, mongo));
  await connect.put({
    ...sinkSettings(new URL(arena.target.url), 'throughput'),
    'value.converter.schema.content': JSON.stringify(VALUE_SCHEMA),
  });
  return [connect.worker.pid];
}
