import { describe, expect, test } from '@jest/globals';
import { showPlace } from '@millrace/config-file';
import { parse } from 'yaml';
import { importFiles } from './index';

const SOURCE = {
  'connector.class': 'io.debezium.connector.postgresql.PostgresConnector',
  'database.hostname': 'db',
  'database.user': 'cdc user',
  'database.password': 'hunter2',
  'database.dbname': 'shop',
  'plugin.name': 'pgoutput',
  'topic.prefix': 'shop',
  'table.include.list': 'public.orders',
};
const SINK = {
  'connector.class': 'io.debezium.connector.jdbc.JdbcSinkConnector',
  'connection.url': 'jdbc:postgresql://dw:5433/warehouse?sslmode=verify-full&password=hunter2',
  'connection.username': 'loader',
  topics: 'shop.public.orders',
  'insert.mode': 'upsert',
  'delete.enabled': true,
  'schema.evolution': 'basic',
};

const json = (name, config) => ({ file: `${name}.json`, text: JSON.stringify({ name, config }, null, 2) });

function run(files, options?) {
  const imported = importFiles(files, options);
  expect(JSON.stringify(imported)).not.toContain('hunter2');
  const settings = (kind) =>
    imported.omissions.filter((omission) => omission.kind === kind).map(({ setting }) => setting);
  return { ...parse(imported.yaml), ...imported, config: parse(imported.yaml), settings };
}
const source = (more = {}, options?) => run([json('shop', { ...SOURCE, ...more })], options);

function faultsOf(...files) {
  try {
    importFiles(files);
  } catch (error) {
    expect(JSON.stringify(error.faults)).not.toContain('hunter2');
    return error.faults.map(({ place, message }) => `${showPlace(place)}: ${message}`);
  }
  throw new Error('It was imported.');
}

describe('a PostgreSQL source', () => {
  test('becomes a disabled listener that writes the same topics', () => {
    const { config, settings } = source({
      'decimal.handling.mode': 'STRING',
      'snapshot.mode': 'no_data',
      'max.batch.size': 8192,
      'message.key.columns': 'public.orders:customer_id,id',
      'some.new.setting': 'x',
    });
    expect(config).toEqual({
      connections: {
        shop: { type: 'postgres', url: 'postgres://cdc%20user@db:5432/shop', password: '${SHOP_PASSWORD}' },
        kafka: { type: 'kafka', bootstrapServers: '${KAFKA_BROKERS}' },
      },
      syncs: {
        shop: {
          destination: {
            type: 'kafka',
            connection: 'kafka',
            topicPrefix: 'shop',
            format: 'debezium',
            debezium: { decimalHandling: 'string' },
          },
          key: ['customer_id', 'id'],
        },
      },
      listeners: {
        shop: {
          eventConnectorType: 'postgres-cdc',
          connectionAttributes: { connection: 'shop' },
          topic: { tables: ['public.orders'] },
          autoOffsetReset: 'Latest',
          dataSyncConfig: 'shop',
        },
      },
    });
    expect(settings('unneeded')).toEqual(['max.batch.size']);
    expect(settings('differs')).toContain('some.new.setting');
    expect(settings('blocking')).toEqual([]);
  });

  test("reads the same from properties, a bare config and Connect's list", () => {
    const lines = Object.entries({ name: 'shop', ...SOURCE }).map(([key, value]) => `${key.toUpperCase()} = ${value} `);
    const files = [
      { file: 'a.properties', text: `# the shop\r\n${lines.join('\r\n')}\r\n` },
      { file: 'a.json', text: JSON.stringify({ name: 'shop', ...SOURCE }, null, '\t') },
      { file: 'a.json', text: JSON.stringify({ shop: { info: { name: 'shop', config: SOURCE, tasks: [] } } }) },
    ];
    for (const file of files) expect(run([file]).yaml).toBe(source().yaml);
  });

  test('keeps excluded and masked columns out, under a pattern too', () => {
    const { config, settings } = source({
      'table.include.list': 'public\\..*, sales.(Leads|deals)',
      'table.exclude.list': 'public.sessions,other.x',
      'column.exclude.list': 'public.customers.(notes|ssn),public.sessions.token',
      'column.mask.hash.SHA-256.with.salt.hunter2': 'public.customers.email',
    });
    expect(config.listeners.shop.topic).toEqual({
      tables: [
        'public.*',
        'sales."Leads"',
        'sales.deals',
        { name: 'public.customers', excludeColumns: ['notes', 'ssn'], mask: { email: 'hash' } },
      ],
      excludeTables: ['public.sessions'],
    });
    expect(settings('blocking')).toEqual([]);
  });

  test.each([
    [{ 'column.exclude.list': '.*\\.password' }, 'column.exclude.list'],
    [{ 'column.exclude.list': 'public.orders.card.*' }, 'column.exclude.list'],
    [{ 'column.exclude.list': 'public.ord.*' }, 'column.exclude.list'],
    [{ 'table.include.list': 'public.orders,public.ord.*' }, 'table.include.list'],
    [{ 'table.include.list': 'public.*', 'table.exclude.list': 'public.tmp_.*' }, 'table.exclude.list'],
    [{ 'table.include.list': 'public.a,public.b', 'column.include.list': 'public.a.id' }, 'column.include.list'],
    [{ 'column.truncate.to.4.chars': 'public.orders.card' }, 'column.truncate.to.4.chars'],
    [{ transforms: 'only', 'transforms.only.type': 'io.debezium.transforms.Filter' }, 'transforms.only.type'],
    [{ 'skipped.operations': 'd' }, 'skipped.operations'],
    [{ 'snapshot.mode': 'initial_only' }, 'snapshot.mode'],
    [{ 'binary.handling.mode': 'hex' }, 'binary.handling.mode'],
    [{ 'key.converter.schemas.enable': false }, 'key.converter'],
    [{ 'snapshot.select.statement.overrides': 'public.orders' }, 'snapshot.select.statement.overrides'],
    [{ 'column.include.list': 'public.order.id' }, 'column.include.list'],
    [{ 'value.converter.decimal.format': 'NUMERIC' }, 'value.converter.decimal.format'],
    [{ 'producer.override.interceptor.classes': 'x.Encrypt' }, 'producer.override.interceptor.classes'],
  ])('%j must be settled first', (more, setting) => {
    const { config, settings } = source(more);
    expect(settings('blocking')).toEqual([setting]);
    expect(config.listeners.shop.settleFirst).toEqual([expect.stringContaining(setting)]);
  });

  test("takes over the slot only when asked, and always keeps a publication of the user's own", () => {
    const own = { 'publication.autocreate.mode': 'disabled', 'publication.name': 'eu_rows' };
    expect(source(own).connections.shop).toMatchObject({ publication: { name: 'eu_rows', manage: false } });
    expect(source(own).connections.shop.slot).toBeUndefined();
    expect(source({}, { adopt: true }).connections.shop).toMatchObject({
      slot: { name: 'debezium', adopt: true },
      publication: { name: 'dbz_publication', manage: false },
    });
    expect(source({ 'plugin.name': null }, { adopt: true }).settings('blocking')).toEqual(['plugin.name']);
  });

  test("gets its brokers and converters from the worker, its routes, and Connect's variables", () => {
    const worker = [
      'bootstrap.servers=k1:9092',
      'sasl.jaas.config=Login required password="hunter2";',
      ...['key', 'value'].flatMap((of) => [
        `${of}.converter=org.apache.kafka.connect.json.JsonConverter`,
        `${of}.converter.schemas.enable=false`,
      ]),
    ].join('\n');
    const { config } = run([
      { file: 'worker.properties', text: worker },
      json('shop', {
        ...SOURCE,
        'database.hostname': '${env:pg_host}',
        'database.password': '${file:/secrets/db.properties:password}',
        transforms: 'flat, route',
        'transforms.flat.type': 'io.debezium.transforms.ExtractNewRecordState',
        'transforms.route.type': 'org.apache.kafka.connect.transforms.RegexRouter',
        'transforms.route.regex': '([^.]+)\\.([^.]+)\\.([^.]+)',
        'transforms.route.replacement': 'cdc-$3',
      }),
    ]);
    expect(config.connections.shop.url).toBe('postgres://cdc%20user@${pg_host}:5432/shop');
    expect(config.connections.kafka).toMatchObject({ bootstrapServers: 'k1:9092', saslPassword: '${KAFKA_PASSWORD}' });
    expect(config.syncs.shop.destination).toMatchObject({
      debezium: { schemas: false, unwrap: true },
      properties: { 'MAP_TABLE_shop.public.orders': 'cdc-orders' },
    });
  });

  test('keeps the TLS and the login of its own producer', () => {
    const { connections } = source({
      'producer.override.security.protocol': 'SASL_SSL',
      'producer.override.sasl.jaas.config': 'Login required password="hunter2";',
    });
    expect(connections.kafka).toMatchObject({ securityProtocol: 'SASL_SSL', saslPassword: '${KAFKA_PASSWORD}' });
  });

  test('an outbox keeps its topics and columns', () => {
    const text = 'org.apache.kafka.connect.storage.StringConverter';
    const { config, settings } = source({
      transforms: 'outbox',
      'transforms.outbox.type': 'io.debezium.transforms.outbox.EventRouter',
      'transforms.outbox.table.field.event.key': 'order_id',
      'key.converter': text,
      'value.converter': text,
    });
    expect(config.syncs.shop.destination).toMatchObject({
      topicPrefix: 'outbox.event',
      outbox: { topic: 'aggregatetype', key: 'order_id', value: 'payload', headers: ['id'] },
    });
    expect(settings('blocking')).toEqual([]);
  });
});

describe('a JDBC sink', () => {
  const both = (ofSource, ofSink) =>
    run([json('shop', { ...SOURCE, ...ofSource }), json('dw', { ...SINK, ...ofSink })]);

  test('and its source become a mirror, into the table that the sink wrote', () => {
    const { config, settings } = both({ 'decimal.handling.mode': 'double' }, {});
    expect(config.connections).toEqual({
      shop: expect.anything(),
      dw: {
        type: 'postgres',
        url: 'postgres://loader@dw:5433/warehouse?sslmode=verify-full',
        password: '${DW_PASSWORD}',
      },
    });
    expect(config.syncs).toEqual({
      dw: { destination: { type: 'postgres', connection: 'dw', table: 'public.shop_public_orders' } },
    });
    expect(settings('blocking')).toEqual([]);
  });

  test('gets only the tables that it read, and deletes only if it did', () => {
    const { config } = both(
      { 'table.include.list': 'public.*', 'column.exclude.list': 'public.users.pin' },
      {
        topics: 'shop.public.orders,shop.public.users',
        'collection.name.format': 'copy.${source.table}',
        'delete.enabled': null,
      },
    );
    expect(config.listeners.dw.topic.tables).toEqual([
      'public.orders',
      { name: 'public.users', excludeColumns: ['pin'] },
    ]);
    expect(config.syncs.dw).toEqual({
      destination: { type: 'postgres', connection: 'dw', schema: 'copy' },
      onDropped: 'ignore',
    });
  });

  const unwrap = (key, value) => ({
    transforms: 'flat',
    'transforms.flat.type': 'io.debezium.transforms.ExtractNewRecordState',
    [`transforms.flat.${key}`]: value,
  });
  const schema = { 'table.include.list': 'public.*' };
  const ownNames = { 'collection.name.format': '${source.table}' };

  test.each([
    ['field.exclude.list', {}, { 'field.exclude.list': 'card' }],
    ['fields.whitelist', {}, { 'fields.whitelist': 'id' }],
    ['column.exclude.list', { 'column.exclude.list': '.*card' }, {}],
    ['message.key.columns', { 'message.key.columns': 'public.orders:number' }, {}],
    ['converters', { converters: 'hide' }, {}],
    ['transforms.flat.delete.tombstone.handling.mode', unwrap('delete.tombstone.handling.mode', 'rewrite'), {}],
    ['transforms.flat.drop.tombstones', {}, unwrap('drop.tombstones', true)],
    ['insert.mode', {}, { 'insert.mode': 'insert' }],
    ['primary.key.mode', {}, { 'primary.key.mode': 'record_value' }],
    ['collection.name.format', {}, { 'collection.name.format': '${source.db}_orders' }],
    ['topics.regex', schema, { ...ownNames, topics: null, 'topics.regex': 'shop.public.(?!cards).*' }],
    ['topics', {}, { topics: 'shop.public.orders,erp.dbo.invoices' }],
    ['topics', { ...schema, 'column.exclude.list': 'public.users.pin' }, { topics: 'shop.public.a,shop.public.Users' }],
  ])('must have %s settled first', (setting, ofSource, ofSink) => {
    const { listeners } = both(ofSource, ofSink).config;
    expect(listeners.dw.settleFirst).toEqual([expect.stringContaining(`${setting}: `)]);
  });

  test.each([
    [{}, { table: 'public.shop_public_leads' }],
    [{ 'quote.identifiers': true }, { table: 'public."shop_public_Leads"' }],
    [ownNames, { table: 'public.leads' }],
    [{ 'connection.url': 'jdbc:postgresql://dw/w?currentSchema=raw' }, { table: 'raw.shop_public_leads' }],
    [{ 'connector.class': 'io.confluent.connect.jdbc.JdbcSinkConnector' }, {}],
  ])('with %j goes on writing to %j', (ofSink, place) => {
    const { syncs } = both({ 'table.include.list': 'public.Leads' }, { topics: 'shop.public.Leads', ...ofSink });
    expect(syncs.dw.destination).toEqual({ type: 'postgres', connection: 'dw', ...place });
  });

  test('keeps the TLS that its URL asks for', () => {
    const { connections } = both({}, { 'connection.url': 'jdbc:postgresql://dw/w?ssl=true' });
    expect(connections.dw.url).toBe('postgres://loader@dw:5432/w?sslmode=verify-full');
  });

  test('of a MongoDB source gets a listener for each collection', () => {
    const mongo = {
      'connector.class': 'io.debezium.connector.mongodb.MongoDbConnector',
      'mongodb.connection.string': 'mongodb://cdc:hunter2@mongo/',
      'topic.prefix': 'm',
      'collection.include.list': 'shop.carts,shop.users',
    };
    const { config } = run([json('docs', mongo), json('dw', { ...SINK, topics: null, 'topics.regex': 'm\\..*' })]);
    expect(config.listeners['dw-carts'].topic).toEqual({ database: 'shop', collection: 'carts' });
    expect(config.syncs['dw-users'].destination.table).toBe('public.m_shop_users');
  });

  test('alone goes on reading its topics', () => {
    const { config } = run([json('dw', SINK)]);
    expect(config.listeners.dw).toMatchObject({
      eventConnectorType: 'kafka',
      topic: { topicName: 'shop.public.orders', messageFormat: 'debezium' },
    });
  });
});

test('all faults come at once, each with its file and line', () => {
  expect(
    faultsOf(
      { file: 'a.json', text: '{\n"database.password": "hunter2",\n}' },
      { file: 'b.properties', text: 'hunter2' },
      { file: 'c.properties', text: 'connector.class=x.PostgresConnector\ndatabase.user=a\ndatabase.user=hunter2' },
      json('shop', SOURCE),
      json('shop', SOURCE),
    ),
  ).toEqual([
    'a.json:3: The file is not valid JSON at column 1.',
    expect.stringMatching(/^b.properties:1: The file has neither/),
    'c.properties:3: The setting of line 2 has another value here.',
    ...['topic.prefix', 'database.hostname', 'database.dbname'].map((key) => `c.properties:1: c has no ${key}.`),
    'shop.json:4: Two connectors are named shop.',
  ]);
  expect(faultsOf(json('m', { 'connector.class': 'io.debezium.connector.mysql.MySqlConnector' }))).toEqual([
    'm.json:4: m cannot be imported, because of connector.class.',
  ]);
});

test('a config with an empty class is no connector, and no worker either', () => {
  const refusal = ['blank.json:4: connector.class is empty.'];
  expect(faultsOf(json('blank', { 'connector.class': '' }))).toEqual(refusal);
  expect(faultsOf(json('shop', SOURCE), json('blank', { ...SINK, 'connector.class': ' ' }))).toEqual(refusal);
});
