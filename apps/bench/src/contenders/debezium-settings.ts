import { JSON_CONVERTER, type ConnectorProperties } from '@millrace/local-servers';
import { ORDERS } from '../orders';
import type { Shape } from '../shapes/shape';
import type { Column, Table } from '../sql';
import type { Profile } from './contender';

export type Properties = ConnectorProperties;

export const topicOf = ({ name }: Table): string => `bench.public.${name}`;

export const TOPIC = topicOf(ORDERS);

const CONVERTERS = { 'key.converter': JSON_CONVERTER, 'value.converter': JSON_CONVERTER };

const FIELD_TYPES: Record<Column['type'], object> = {
  bigint: { type: 'int64' },
  int: { type: 'int32' },
  text: { type: 'string' },
  uuid: { type: 'string', name: 'io.debezium.data.Uuid', version: 1 },
  jsonb: { type: 'string', name: 'io.debezium.data.Json', version: 1 },
  timestamptz: { type: 'string', name: 'io.debezium.time.ZonedTimestamp', version: 1 },
  'numeric(12,2)': {
    type: 'bytes',
    name: 'org.apache.kafka.connect.data.Decimal',
    version: 1,
    parameters: { scale: '2', 'connect.decimal.precision': '12' },
  },
};

/** Small messages above all: no envelope, schema, headers or tombstones. */
export function sourceSettings(source: URL, profile: Profile): Properties {
  return {
    name: 'bench-source',
    'connector.class': 'io.debezium.connector.postgresql.PostgresConnector',
    'tasks.max': 1,
    'database.hostname': source.hostname,
    'database.port': source.port,
    'database.user': source.username,
    'database.password': '${env:SOURCE_PASSWORD}',
    'database.dbname': source.pathname.slice(1),
    'database.sslmode': 'disable',
    'topic.prefix': 'bench',
    'plugin.name': 'pgoutput',
    'slot.name': 'bench',
    'publication.name': 'bench',
    'publication.autocreate.mode': 'filtered',
    'table.include.list': 'public.orders',
    'snapshot.mode': 'no_data',
    'max.batch.size': 8192,
    'max.queue.size': 32_768,
    'poll.interval.ms': profile === 'latency' ? 1 : 50,
    transforms: 'flat',
    'transforms.flat.type': 'io.debezium.transforms.ExtractNewRecordState',
    'transforms.flat.delete.tombstone.handling.mode': 'delete-to-tombstone',
    'transforms.flat.replace.null.with.default': false,
    'tombstones.on.delete': false,
    'extended.headers.enabled': false,
    'statistics.metrics.enabled': false,
    'provide.transaction.metadata': false,
    ...CONVERTERS,
    'key.converter.schemas.enable': false,
    'value.converter.schemas.enable': false,
    'value.converter.replace.null.with.default': false,
    'producer.override.acks': 'all',
    'producer.override.enable.idempotence': true,
    'producer.override.max.in.flight.requests.per.connection': 5,
    'producer.override.batch.size': 524_288,
    'producer.override.linger.ms': profile === 'latency' ? 0 : 20,
    'producer.override.compression.type': 'lz4',
    'producer.override.buffer.memory': 67_108_864,
  };
}

/** A connector of a new name has no offset, so it starts with a snapshot. */
export function snapshotSettings(source: URL, name: string): Properties {
  return {
    ...sourceSettings(source, 'throughput'),
    name,
    'slot.name': name,
    'slot.drop.on.stop': true,
    'snapshot.mode': 'initial',
    'snapshot.max.threads': 2,
  };
}

/** The schemas are given once, and each batch is reduced by key and applied with UNNEST. */
export function sinkSettings(target: URL, profile: Profile, table = ORDERS): Properties {
  const isKey = ({ name }: Column): boolean => table.key.includes(name);
  const schema = (name: string, columns: readonly Column[], optional: boolean): string => {
    const fields = columns.map((each) => ({ field: each.name, optional: !isKey(each), ...FIELD_TYPES[each.type] }));
    return JSON.stringify({ type: 'struct', name: `${topicOf(table)}.${name}`, optional, fields });
  };
  return {
    name: 'bench-sink',
    'connector.class': 'io.debezium.connector.jdbc.JdbcSinkConnector',
    'tasks.max': 1,
    topics: topicOf(table),
    'connection.url': `jdbc:postgresql://${target.host}${target.pathname}?reWriteBatchedInserts=true&sslmode=disable`,
    'connection.username': target.username,
    'connection.password': '${env:TARGET_PASSWORD}',
    'connection.pool.min_size': 1,
    'connection.pool.max_size': 4,
    'collection.name.format': table.name,
    'insert.mode': 'upsert',
    'primary.key.mode': 'record_key',
    'delete.enabled': true,
    'schema.evolution': 'none',
    'use.reduction.buffer': true,
    'dialect.postgres.unnest.insert.enabled': true,
    'batch.size': 2000,
    'consumer.override.max.poll.records': 2000,
    'consumer.override.max.partition.fetch.bytes': 16_777_216,
    'consumer.override.fetch.min.bytes': profile === 'latency' ? 1 : 262_144,
    'consumer.override.fetch.max.wait.ms': 100,
    ...CONVERTERS,
    'key.converter.schemas.enable': true,
    'key.converter.schema.content': schema('Key', table.columns.filter(isKey), false),
    'value.converter.schemas.enable': true,
    'value.converter.schema.content': schema('Value', table.columns, true),
    'value.converter.replace.null.with.default': false,
  };
}

/** A source for the shape's tables, and a sink for each, since a sink is given one schema. */
export function shapeSettings(source: URL, target: URL, { tables, isLarge }: Shape): Properties[] {
  const { name } = tables[0];
  const sourceOfAll = {
    ...sourceSettings(source, 'throughput'),
    name,
    'slot.name': name,
    'slot.drop.on.stop': true,
    'publication.name': name,
    'table.include.list': tables.map((table) => `public.${table.name}`).join(),
    ...(isLarge && { 'max.batch.size': 128, 'max.queue.size': 512 }),
  };
  const sinks = tables.map((table) => ({
    ...sinkSettings(target, 'throughput', table),
    name: `${table.name}-sink`,
    ...(isLarge && { 'batch.size': 128, 'consumer.override.max.poll.records': 128 }),
  }));
  return [sourceOfAll, ...sinks];
}
