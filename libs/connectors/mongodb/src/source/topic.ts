import { MillraceError, type JsonObject, type Selection } from '@millrace/contracts';
import { COLUMNS_SCHEMA, type ColumnConfig } from '@millrace/json-columns';
import { NAMESPACE_PROPERTIES } from '../namespace';

export type MongoTopic = Selection & {
  readonly database: string;
  readonly collection: string;
  readonly columns?: readonly ColumnConfig[];
  readonly idType?: 'any' | 'string';
  readonly changeStreamSettings?: {
    readonly pipelineStages?: readonly (string | JsonObject)[];
    readonly batchSize?: number;
  };
};

export const DEFAULT_BATCH_SIZE = 4000;

export const TOPIC_SCHEMA = {
  properties: {
    ...NAMESPACE_PROPERTIES,
    columns: COLUMNS_SCHEMA,
    idType: {
      title: 'Type of _id',
      enum: ['any', 'string'],
      description: 'With string, every _id must be a string, and none is put in quotes to tell it from another type.',
    },
    changeStreamSettings: {
      title: 'Change stream',
      type: 'object',
      description: 'How the change stream is read.',
      properties: {
        pipelineStages: {
          type: 'array',
          description: 'Stages that the server applies to each change event, as objects or as text in shell syntax.',
          maxItems: 100,
          items: { type: ['string', 'object'], contentMediaType: 'text/plain', maxLength: 1_000_000 },
        },
        batchSize: {
          type: 'integer',
          description: `The most events to ask the server for at once. Default: ${DEFAULT_BATCH_SIZE}.`,
          minimum: 1,
          maximum: 100_000,
        },
      },
      additionalProperties: false,
    },
  },
  required: ['database', 'collection'],
};

const OWN_DATABASES = ['admin', 'config', 'local'];

export function isWatchable({ database, collection }: MongoTopic): boolean {
  return !OWN_DATABASES.includes(database) && !collection.startsWith('system.');
}

export function requireWatchable({ database, collection }: MongoTopic): void {
  if (isWatchable({ database, collection })) return;
  throw new MillraceError('INVALID_CONFIG', `${database}.${collection} is MongoDB's own, and has no change stream.`, {
    path: OWN_DATABASES.includes(database) ? 'topic.database' : 'topic.collection',
    fix: "Name one of your application's collections.",
  });
}
