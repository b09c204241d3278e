import {
  MAX_LOOKUP_BYTES,
  MAX_LOOKUP_RECORDS,
  MillraceError,
  type Lookup,
  type LookupConnector,
  type LookupContext,
  type LookupRecord,
} from '@millrace/contracts';
import { COLUMNS_SCHEMA } from '@millrace/json-columns';
import { Parameters } from '@millrace/templates';
import { ByteWriter, readValues } from '@millrace/values';
import type { AbstractCursor, Collection } from 'mongodb';
import { BsonColumns } from '../bson/bson-columns';
import { Client, type MongoAttributes } from '../connection/client';
import { isBadQuery } from '../connection/errors';
import { NAMESPACE_PROPERTIES } from '../namespace';
import { compileQuery, type LookupQuery, type MongoLookup } from './lookup-query';

const DEFAULT_CONCURRENCY = 16;
const DEFAULT_TIMEOUT_MS = 30_000;

const template = (description: string, type = 'object'): object => ({
  type: ['string', type],
  contentMediaType: 'text/plain',
  description: `${description} In JSON, or as text in shell syntax.`,
  maxLength: 1_000_000,
});

const SCHEMA = {
  type: 'object',
  properties: {
    ...NAMESPACE_PROPERTIES,
    query: { ...template('The filter of a find, such as { name: @Name }.'), 'x-common': true },
    projection: template('The fields that a find gives.'),
    sort: template('The order of a find.'),
    limit: { type: 'integer', description: 'The most that a find gives.', minimum: 1, maximum: MAX_LOOKUP_RECORDS },
    pipeline: template('The stages of an aggregate, in place of a find. It cannot write or run JavaScript.', 'array'),
    columns: COLUMNS_SCHEMA,
    timeoutMs: {
      type: 'integer',
      description: `How long the server may take over each. Default: ${DEFAULT_TIMEOUT_MS}.`,
      minimum: 1,
      maximum: 300_000,
    },
  },
  required: ['database', 'collection', 'columns'],
  additionalProperties: false,
};

const columnsOf = ({ columns }: MongoLookup): BsonColumns => new BsonColumns(columns, 'lookup.columns');

async function recordsOf(cursor: AbstractCursor, columns: BsonColumns): Promise<LookupRecord[]> {
  const records: LookupRecord[] = [];
  let bytes = 0;
  try {
    for await (const document of cursor as AsyncIterable<Buffer>) {
      bytes += document.length;
      if (records.length === MAX_LOOKUP_RECORDS || bytes > MAX_LOOKUP_BYTES) {
        const limits = `${MAX_LOOKUP_RECORDS} documents or ${MAX_LOOKUP_BYTES / 2 ** 20} MB`;
        throw new MillraceError('LOOKUP_REJECTED', `The lookup found more than ${limits}.`);
      }
      const writer = new ByteWriter(256);
      writer.uint16(columns.columns.length);
      columns.writeCells(writer, document);
      records.push(readValues(writer.finish()) as LookupRecord);
    }
    return records;
  } catch (error) {
    throw isBadQuery(error)
      ? new MillraceError('LOOKUP_REJECTED', `MongoDB refused the lookup: ${error.message}`)
      : error;
  }
}

function cursorOf(collection: Collection, asked: LookupQuery, { limit, timeoutMs }: MongoLookup): AbstractCursor {
  const options = { raw: true, maxTimeMS: timeoutMs ?? DEFAULT_TIMEOUT_MS };
  if ('pipeline' in asked) return collection.aggregate(asked.pipeline, options);
  const { query, projection, sort } = asked;
  return collection.find(query, { ...options, projection, sort, limit });
}

async function requireExisting({ db, collectionName: name, namespace }: Collection): Promise<void> {
  const found = await db.listCollections({ name }, { nameOnly: true, authorizedCollections: true }).toArray();
  if (found.length > 0) return;
  throw new MillraceError(
    'LOOKUP_UNAVAILABLE',
    `The collection ${namespace} does not exist, or the user may not read it.`,
    {
      fix: 'Correct lookup.database and lookup.collection. Nothing is lost meanwhile.',
    },
  );
}

function open({ connection, lookup: given, signal }: LookupContext): Lookup {
  const lookup = given as unknown as MongoLookup;
  const columns = columnsOf(lookup);
  const client = new Client(connection as unknown as MongoAttributes, signal);
  const collection = client.mongo.db(lookup.database).collection(lookup.collection);
  const find = async (asked: LookupQuery): Promise<LookupRecord[]> => {
    const records = await recordsOf(cursorOf(collection, asked, lookup), columns);
    // MongoDB takes a misspelt or dropped collection for an empty one, of which a stage such as $facet still makes a document.
    if (records.length === 0 || 'pipeline' in asked) await requireExisting(collection);
    return records;
  };
  return {
    concurrency: client.mongo.options.maxPoolSize || DEFAULT_CONCURRENCY,
    prepare(scope) {
      const render = compileQuery(lookup, new Parameters(scope));
      return (change) => client.ask(lookup.database, () => find(render(change)));
    },
    close: client.close,
  };
}

export const mongodbLookup: LookupConnector = {
  connectionType: 'mongodb',
  schema: SCHEMA,
  columnsOf: (lookup) => columnsOf(lookup as unknown as MongoLookup).columns,
  check(lookup, scope) {
    const parameters = new Parameters(scope);
    compileQuery(lookup as unknown as MongoLookup, parameters);
    return parameters.reads;
  },
  open: (context) => Promise.resolve(open(context)),
};
