import { afterAll, beforeAll, expect, test } from '@jest/globals';
import type { Change } from '@millrace/contracts';
import { createMongoDatabase, testMongo, type MongoDatabase } from '@millrace/testing';
import { rowOf } from '@millrace/values';
import { Decimal128, ObjectId, UUID } from 'mongodb';
import { mongodbLookup } from './connector';

const OID = '64b7f0c2a1b2c3d4e5f60718';
const GUID = '6f1c2d3e-4a5b-4c6d-8e7f-90a1b2c3d4e5';

let database: MongoDatabase;

beforeAll(async () => {
  database = await createMongoDatabase((await testMongo()).url);
  await (
    await database.create('c')
  ).insertMany([
    { _id: 1, name: 'Acme', v: 2n ** 53n + 1n, secret: 's' },
    { _id: 2, name: '$secret', v: Decimal128.fromString('1.10') },
    { _id: 3, name: { $ne: null }, v: new Date('2024-01-02T03:04:05.678Z') },
    { _id: 4, v: new ObjectId(OID) },
    { _id: 5, v: new UUID(GUID) },
    { _id: 6, v: true, lines: [{ sku: 'a' }, { sku: '$secret' }] },
  ]);
}, 1_200_000);
afterAll(() => database?.close());

const lookupOf = (config: object) => ({
  database: database.name,
  collection: 'c',
  columns: [{ name: '_id' }],
  ...config,
});

/** What a change finds whose one column, `P`, has this type and value. */
async function found(config: object, type: string, value: string | null) {
  const [lookup, scope] = [lookupOf(config), { columns: [{ name: 'P', type }] }];
  expect(mongodbLookup.check(lookup, scope)).toEqual([0]);
  const { signal } = new AbortController();
  const opened = await mongodbLookup.open({ connection: { url: database.url }, connectionId: 'c', lookup, signal });
  const change = { op: 'insert', before: null, after: rowOf([value]) } as Change;
  return (
    await opened
      .prepare(scope)(change)
      .finally(() => opened.close())
  ).flat();
}

test.each([
  ['{ v: @P }', 'bigint', '9007199254740993', '1'],
  [{ v: '@P' }, 'numeric(12,2)', '1.10', '2'],
  ['{ v: { $gte: @P } }', 'timestamp with time zone', '2024-01-02 03:04:05.678+00', '3'],
  ['{ v: ObjectId(@P) }', 'text', OID, '4'],
  [{ v: { $oid: '@P' } }, 'text', OID, '4'],
  ['{ v: @P }', 'uuid', GUID, '5'],
  ['{ v: @P }', 'boolean', 't', '6'],
  ['{ _id: { $in: @P } }', 'jsonb', '[6, 7]', '6'],
  ["{ name: 'Ac@{P}' }", 'text', 'me', '1'],
])('%j finds by a parameter of %s', async (query, type, value, id) => {
  expect(await found({ query }, type, value)).toEqual([id]);
});

test('a parameter is never an operator, a field path or a match for every missing field', async () => {
  expect(await found({ query: '{ name: @P }' }, 'text', '{"$ne": null}')).toEqual([]);
  expect(await found({ query: '{ name: @P }' }, 'jsonb', '{"$ne": null}')).toEqual(['3']);
  expect(await found({ query: "{ $expr: { $eq: ['$name', @P] } }" }, 'text', '$secret')).toEqual(['2']);
  expect(await found({ query: '{ name: @P }' }, 'text', null)).toEqual([]);
  const pipeline = ['{ $match: { _id: 1 } }', '{ $project: { _id: @P } }'].join();
  expect(await found({ pipeline: `[${pipeline}]` }, 'text', '$secret')).toEqual(['$secret']);
});

test.each([
  ['{ v: ObjectId(@P) }', []],
  ['{ name: { $in: [UUID(@P), "Acme"] } }', ['1']],
  ['{ v: { $gte: ISODate(@P) } }', []],
  [{ v: { $gt: { $date: { $numberLong: '@P' } } } }, []],
  ['{ v: BinData(0, @P) }', []],
])('NULL equals nothing in a wrapper too: %j', async (query, ids) => {
  expect(await found({ query }, 'text', null)).toEqual(ids);
});

test("a parameter can pick an array's element in a projection", async () => {
  const find = {
    query: { _id: 6 },
    projection: '{ lines: { $elemMatch: { sku: @P } } }',
    columns: [{ name: 'lines' }],
  };
  expect(await found(find, 'text', '$secret')).toEqual(['[{"sku":"$secret"}]']);
});

test('a parameter that no query can hold sets its change aside', async () => {
  await expect(found({ query: '{ name: @P }' }, 'text', 'x'.repeat(18e6))).rejects.toMatchObject({
    code: 'PARAMETER_UNFIT',
  });
});

test('a find takes a projection, a sort and a limit, and an aggregate its stages', async () => {
  const columns = [{ name: 'all', path: '$', type: 'jsonb' }];
  const find = { query: '{ _id: { $lt: @P } }', projection: { v: 1, _id: 0 }, sort: '{ _id: -1 }', limit: 1, columns };
  expect(await found(find, 'integer', '3')).toEqual(['{"v":{"$numberDecimal":"1.10"}}']);
  const pipeline = [{ $match: { _id: { $gt: '@P' } } }, { $group: { _id: { $sum: 0 }, sum: { $sum: '$_id' } } }];
  expect(await found({ pipeline, columns: [{ name: 'sum', type: 'integer' }] }, 'integer', '4')).toEqual(['11']);
});

test.each([
  [{ query: '{ v: ObjectId(@P) }' }, 'PARAMETER_UNFIT'],
  [{ pipeline: '[{ $project: { n: { $toInt: @P } } }]' }, 'LOOKUP_REJECTED'],
  [{ query: '{ name: @P }', columns: [{ name: 'name', type: 'integer' }] }, 'DOCUMENT_UNREADABLE'],
])('%j sets the change aside', async (config, code) => {
  await expect(found(config, 'text', 'Acme')).rejects.toMatchObject({ code });
});

test('a collection that does not exist holds the sync, and is not taken for an empty one', async () => {
  await expect(found({ collection: 'typo', query: '{ name: @P }' }, 'text', 'Acme')).rejects.toMatchObject({
    code: 'LOOKUP_UNAVAILABLE',
  });
});

test.each([
  ['find', { query: {} }],
  ['aggregate', { pipeline: [{ $facet: { all: [{ $count: 'n' }] } }] }],
])('a collection that is dropped between one %s and the next holds the sync', async (name, config) => {
  const collection = await database.create(name);
  await collection.insertOne({ _id: 1 });
  const [lookup, { signal }] = [lookupOf({ ...config, collection: name }), new AbortController()];
  const opened = await mongodbLookup.open({ connection: { url: database.url }, connectionId: 'c', lookup, signal });
  const ask = () => opened.prepare({ columns: [] })({ op: 'insert', before: null, after: rowOf([]) } as Change);
  try {
    expect(await ask()).toHaveLength(1);
    await collection.drop();
    await expect(ask()).rejects.toMatchObject({ code: 'LOOKUP_UNAVAILABLE' });
  } finally {
    await opened.close();
  }
});

test.each([
  [{ projection: '{ v: { $getField: @P } }', query: {} }, "field's name"],
  [{ query: '{ name: @Q }' }, 'no such parameter'],
  [{ query: '{ name: { $regex: @P } }' }, 'regular expression'],
  [{ query: '{ $and: [@P] }' }, 'under $and'],
  [{ query: "{ $where: 'this.name == @P' }" }, '$where'],
  [{ query: "{ v: ObjectId('short') }" }, 'no ObjectId'],
  [{ pipeline: [{ $out: 'other' }] }, '$out'],
  [{ pipeline: [{ $match: '@P' }] }, 'under $match'],
  [{ pipeline: [], query: {} }, 'either a query or a pipeline'],
])('%j is refused', (config, words) => {
  expect(() => mongodbLookup.check(lookupOf(config), { columns: [{ name: 'P', type: 'jsonb' }] })).toThrow(words);
});
