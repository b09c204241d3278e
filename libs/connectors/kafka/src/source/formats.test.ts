import { describe, expect, test } from '@jest/globals';
import { headerOf } from '@millrace/schema-registry';
import { encodeAvro } from './fixtures/connect-avro';
import { follow, newRegistry, newTopic } from './fixtures/topics';

const undecodable = (reason) => ({ op: 'undecodable', reason: expect.stringMatching(reason) });
const upsert = (after) => ({ op: 'upsert', after });
const removal = (before) => ({ op: 'delete', before });

describe('JSON', () => {
  test('without columns gives the key and the whole document, and a row of its own to a message without a key', async () => {
    const topic = await newTopic();
    await topic.send(
      { key: 'ü', value: '{"n": 9007199254740993.10}' },
      { key: Buffer.of(0, 255), value: '[1]' },
      { value: '"a"' },
      { key: 'framed', value: Buffer.concat([headerOf(7), Buffer.from('{}')]) },
      { key: 'ü', value: null },
    );
    expect(await (await follow(topic)).drain()).toEqual([
      upsert({ key: 'ü', document: '{"n": 9007199254740993.10}' }),
      upsert({ key: '\\x00ff', document: '[1]' }),
      upsert({ key: expect.stringMatching(/^0:2@[\w-]{8}$/), document: '"a"' }),
      upsert({ key: 'framed', document: '{}' }),
      removal({ key: 'ü' }),
    ]);
    expect(await (await follow(topic, { tombstones: 'ignore' })).drain()).toHaveLength(4);
  });

  test('takes columns from the key, the headers and the record too', async () => {
    const topic = await newTopic();
    await topic.send({ key: '{"shop":"a"}', value: '{"id":1}', headers: { trace: 'x' }, timestamp: '1700000000123' });
    const columns = [
      { name: 'id', type: 'int' },
      { name: 'shop', from: 'key' },
      { name: 'trace', from: 'headers' },
      { name: 'offset', from: 'record', type: 'bigint' },
      { name: 'at', path: '$.timestamp', from: 'record', type: 'timestamptz' },
    ] as const;
    expect(await (await follow(topic, { columns, key: ['shop', 'id'] })).drain()).toEqual([
      upsert({ id: '1', shop: 'a', trace: 'x', offset: '0', at: '2023-11-14 22:13:20.123+00' }),
    ]);
  });

  test("finds a tombstone's row by the sync's key, however the message's key is written", async () => {
    const topic = await newTopic();
    const keys = ['1', '"2"', '{"orderId":3}', '{"schema":{},"payload":{"orderId":4}}', 'five', '{"other":6}'];
    await topic.send(...keys.map((key) => ({ key, value: null })), { value: '{"v":1}' });
    const columns = [{ name: 'id', path: '$.order.orderId', type: 'bigint' }, { name: 'v' }];
    const sync = { key: ['number'], mappings: [{ source: 'id', target: 'number' }] };
    expect(await (await follow(topic, { columns }, { sync })).drain()).toEqual([
      ...['1', '2', '3', '4'].map((id) => removal({ id })),
      undecodable(/^Offset 4 of partition 0: The value of id does not fit bigint/),
      undecodable(/no value for the key id/),
      undecodable(/no value for the key id/),
    ]);
  });
});

describe('Avro', () => {
  const record = (fields, name = 'Item') => ({ type: 'record', name, namespace: 'shop', fields });
  const logical = (type, logicalType, more = {}) => ({ type, logicalType, ...more });
  const fixed = (name, size, logicalType, more = {}) => logical('fixed', logicalType, { name, size, ...more });

  async function setUp() {
    const [topic, registry] = [await newTopic(), await newRegistry()];
    const encode = (schema, value) => encodeAvro(registry.register('items', schema), schema, value);
    const open = (config = {}, options = {}) =>
      follow(topic, { messageFormat: 'avro', ...config }, { registry, ...options });
    return { topic, registry, encode, open };
  }

  test('gives each field its type, and loses nothing', async () => {
    const node = record(
      [
        { name: 'n', type: 'long' },
        { name: 'next', type: ['null', 'Node'] },
      ],
      'Node',
    );
    const kinds: [type: unknown, value: unknown, column: string, text: string | null][] = [
      ['long', -(2n ** 63n), 'bigint', '-9223372036854775808'],
      ['long', 2n ** 53n + 1n, 'bigint', '9007199254740993'],
      ['int', -1, 'integer', '-1'],
      ['float', 0.1, 'real', '0.1'],
      ['double', NaN, 'double precision', 'NaN'],
      ['boolean', true, 'boolean', 't'],
      ['string', '"ü"\n', 'text', '"ü"\n'],
      ['bytes', Buffer.of(0, 255), 'bytea', '\\x00ff'],
      [{ type: 'enum', name: 'Mood', symbols: ['sad', 'glad'] }, 'glad', 'text', 'glad'],
      [['null', 'Mood'], null, 'text', null],
      [['null', 'int', 'string'], 'a', 'jsonb', '"a"'],
      [
        logical('bytes', 'decimal', { precision: 30, scale: 2 }),
        Buffer.from('800000000000000001', 'hex'),
        'numeric(30,2)',
        '-23611832414348226068.47',
      ],
      [fixed('Price', 2, 'decimal', { precision: 4, scale: 3 }), Buffer.of(0, 5), 'numeric(4,3)', '0.005'],
      [
        logical('string', 'uuid'),
        'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11',
        'uuid',
        'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11',
      ],
      [fixed('Id', 16, 'uuid'), Buffer.alloc(16, 1), 'uuid', '01010101-0101-0101-0101-010101010101'],
      [logical('int', 'date'), -1, 'date', '1969-12-31'],
      [logical('int', 'time-millis'), 1500, 'time without time zone', '00:00:01.5'],
      [logical('long', 'timestamp-millis'), 1700000000123n, 'timestamp with time zone', '2023-11-14 22:13:20.123+00'],
      [logical('long', 'local-timestamp-micros'), -1n, 'timestamp without time zone', '1969-12-31 23:59:59.999999'],
      [logical('long', 'timestamp-nanos'), -1n, 'text', '1969-12-31 23:59:59.999999999+00'],
      [fixed('Span', 12, 'duration'), Buffer.from('010000000200000005000000', 'hex'), 'interval', 'P1M2DT0.005S'],
      [logical('int', 'unheard-of'), 1, 'integer', '1'],
      [{ type: 'array', items: ['null', logical('int', 'date')] }, [0, null], 'date[]', '{1970-01-01,NULL}'],
      [{ type: 'map', values: logical('int', 'date') }, { a: 0 }, 'jsonb', '{"a":"1970-01-01"}'],
      [
        node,
        { n: 1n, next: { n: 2n ** 62n, next: null } },
        'jsonb',
        '{"n":1,"next":{"n":4611686018427387904,"next":null}}',
      ],
    ];
    const each = (part) => Object.fromEntries(kinds.map((kind, at) => [`f${at}`, kind[part]]));
    const { topic, encode, open } = await setUp();
    await topic.send({
      key: encode({ type: 'string' }, 'k'),
      value: encode(record(kinds.map(([type], at) => ({ name: `f${at}`, type }))), each(1)),
    });
    const follower = await open();
    expect(await follower.drain()).toEqual([upsert({ key: 'k', ...each(3) })]);
    expect(follower.types).toEqual({ key: 'text', ...each(2) });

    const columns = [{ name: 'deep', path: '$.f24.next.n', type: 'numeric' }];
    expect(await (await open({ columns })).drain()).toEqual([upsert({ key: 'k', deep: '4611686018427387904' })]);
  });

  test('gives old and new messages one set of columns, after a restart too', async () => {
    const { topic, encode, open } = await setUp();
    const id = { name: 'id', type: 'int' };
    const first = record([id, { name: 'n', type: 'int' }, { name: 'gone', type: 'string' }]);
    const second = record([id, { name: 'n', type: 'long' }, { name: 'day', type: logical('int', 'date'), default: 1 }]);
    const follower = await open({ key: ['id'] });
    expect(follower.table.shape).toBeNull();
    await topic.send(
      { value: encode(first, { id: 1, n: 1, gone: 'a' }) },
      { value: encode(second, { id: 1, n: 2n ** 40n, day: 2 }) },
    );
    expect(await follower.drain()).toEqual([
      upsert({ id: '1', n: '1', gone: 'a' }),
      upsert({ id: '1', n: '1099511627776', gone: null, day: '1970-01-03' }),
    ]);

    await topic.expire();
    await topic.send(
      { value: encode(first, { id: 1, n: 3, gone: 'b' }) },
      { key: encode(record([id], 'Key'), { id: 1 }), value: null },
    );
    const restarted = await open({ key: ['id'] }, { from: follower.cursor });
    expect(await restarted.drain()).toEqual([
      upsert({ id: '1', n: '3', gone: 'b', day: '1970-01-02' }),
      removal({ id: '1' }),
    ]);
    expect(restarted.types.n).toBe('bigint');
  });

  test('sets aside a message whose key has a schema that the registry lacks, unless keys are not Avro', async () => {
    const { topic, encode, open } = await setUp();
    const value = encode(record([{ name: 'n', type: 'int' }]), { n: 1 });
    const key = encodeAvro(999, { type: 'string' }, 'k');
    await topic.send({ key, value }, { key, value: null }, { key: Buffer.of(0, 0, 0, 0, 0, 0, 0, 7), value });
    const [lacking, small] = [undecodable(/no schema 999.*keyFormat/), upsert({ key: '\\x0000000000000007', n: '1' })];
    expect(await (await open()).drain()).toEqual([lacking, lacking, small]);
    expect(await (await open({ keyFormat: 'text' })).drain()).toMatchObject([
      upsert({ key: '\\x00000003e7026b' }),
      { op: 'delete' },
      small,
    ]);
  });

  test('follows references, sets aside what is not its schema, and waits for a registry that is down', async () => {
    const { topic, registry, encode, open } = await setUp();
    const part = record([{ name: 'n', type: 'int' }], 'Part');
    registry.register('parts', part);
    const references = [{ name: 'shop.Part', subject: 'parts', version: 1 }];
    const id = registry.register('items', record([{ name: 'part', type: 'shop.Part' }]), { references });
    const good = encodeAvro(id, record([{ name: 'part', type: part }]), { part: { n: 1 } });
    const follower = await open();
    const endless = encode(record([{ name: 'again', type: ['null', 'Item'] }]), { again: null }).subarray(0, 5);
    const proto = registry.register('other', 'syntax = "proto3";', { schemaType: 'PROTOBUF' });
    const bad = [
      '{}',
      headerOf(999),
      headerOf(proto),
      good.subarray(0, 5),
      Buffer.concat([good, good]),
      Buffer.concat([endless, Buffer.alloc(5000, 2)]),
    ];
    await topic.send(...[...bad, good].map((value) => ({ key: 'k', value })));

    registry.failWith = 503;
    await expect(follower.drain()).rejects.toMatchObject({ code: 'SCHEMA_REGISTRY_UNAVAILABLE' });
    registry.failWith = undefined;
    follower.readFrom(follower.cursor);
    expect(await follower.drain()).toEqual([
      ...[/schema's id/, /no schema 999/, /PROTOBUF/, /ends too soon/, /left over/, /nested more than/].map(
        undecodable,
      ),
      upsert({ key: 'k', part: '{"n":1}' }),
    ]);
  });
});
