import { MillraceError, type EventTerms, type JsonObject } from '@millrace/contracts';
import type { Compression } from '@millrace/kafka';
import { hasPlaceholder } from './debezium/placeholders';

export interface DebeziumOptions {
  readonly schemas: boolean;
  readonly decimalHandling: 'precise' | 'string' | 'double';
  readonly timePrecision: 'adaptive' | 'adaptive_time_microseconds' | 'connect' | 'isostring' | 'microseconds';
  readonly tombstones: boolean;
  readonly unwrap: boolean;
  readonly truncates: boolean;
  readonly contextHeaders: boolean;
  readonly unchangedValues: 'placeholder' | 'fetch';
}

export interface OutboxColumns {
  readonly topic?: string;
  readonly key?: string;
  readonly value: string;
  readonly headers?: readonly string[];
}

export interface KafkaConfig {
  readonly topicPrefix?: string;
  readonly format: 'row' | 'audit' | 'debezium' | 'outbox';
  readonly encoding: 'json' | 'avro';
  readonly compression: Compression;
  readonly properties?: string | JsonObject;
  readonly debezium: DebeziumOptions;
  readonly outbox?: OutboxColumns;
}

const DEBEZIUM_DEFAULTS: DebeziumOptions = {
  schemas: true,
  decimalHandling: 'precise',
  timePrecision: 'adaptive',
  tombstones: true,
  unwrap: false,
  truncates: false,
  contextHeaders: true,
  unchangedValues: 'placeholder',
};

const choice = (description: string, ...choices: string[]): object => ({ enum: choices, description });
const flag = (description: string): object => ({ type: 'boolean', description });
const column = (description: string): object => ({ type: 'string', minLength: 1, maxLength: 63, description });

export const DESTINATION_SCHEMA = {
  type: 'object',
  properties: {
    topicPrefix: {
      type: 'string',
      description: "A table's topic is <topicPrefix>.<schema>.<table>. Default: MILLRACE_NAMESPACE.",
      'x-common': true,
    },
    format: { ...choice('What a record holds. Default: row.', 'row', 'debezium', 'audit'), 'x-common': true },
    encoding: choice("Default: json. avro needs the connection's schema registry.", 'json', 'avro'),
    compression: choice(
      'Default: none. lz4 is the fastest, but a reader on kafkajs needs a codec for it.',
      'none',
      'lz4',
      'gzip',
    ),
    properties: {
      title: 'KCOP properties',
      description: 'KCOP properties, as the text of their file or as an object.',
      if: { type: 'object' },
      then: { maxProperties: 10_000, additionalProperties: { type: ['string', 'integer', 'boolean', 'null'] } },
      else: { type: 'string', contentMediaType: 'text/plain', maxLength: 1_000_000 },
    },
    debezium: {
      type: 'object',
      description: 'For the format debezium. Each default is the same as in Debezium.',
      properties: {
        schemas: flag('Whether JSON keys and values carry their schema, as converter.schemas.enable. Default: true.'),
        decimalHandling: choice('As decimal.handling.mode. Default: precise.', 'precise', 'string', 'double'),
        timePrecision: choice(
          'As time.precision.mode. Default: adaptive.',
          ...['adaptive', 'adaptive_time_microseconds', 'connect', 'isostring', 'microseconds'],
        ),
        tombstones: flag(
          'Whether a record without a value follows each delete, as tombstones.on.delete. Default: true.',
        ),
        unwrap: flag(
          'The new row in place of the envelope, and one tombstone for a delete, as ExtractNewRecordState with delete-to-tombstone. Default: false.',
        ),
        truncates: flag('Whether a truncate is sent, as with skipped.operations=none. Default: false.'),
        contextHeaders: flag(
          'Whether records have the __debezium.context headers, as extended.headers.enabled. Default: true.',
        ),
        unchangedValues: choice(
          'For a large value that an update left out. fetch does as the post-processor that selects columns again. Default: placeholder.',
          'placeholder',
          'fetch',
        ),
      },
      additionalProperties: false,
    },
    outbox: {
      type: 'object',
      description: 'In place of format: each inserted row is a record, whose parts are in these columns.',
      properties: {
        topic: column(
          "The column with the topic, which follows topicPrefix and a dot if there is one. No MAP_ applies. Default: the table's own topic.",
        ),
        key: column('The column with the key. Default: the messageKeyExpression, or no key.'),
        value: column('The column whose text, or bytes if it is bytea, is the value. NULL is a tombstone.'),
        headers: {
          type: 'array',
          description: 'Columns to send as headers, each under its name.',
          maxItems: 100,
          items: column("Sent under the column's name."),
        },
      },
      required: ['value'],
      additionalProperties: false,
    },
  },
  additionalProperties: false,
};

export function invalid(field: string, message: string, fix: string): MillraceError {
  return new MillraceError('INVALID_CONFIG', message, { path: `destination.${field}`, fix });
}

/** Of a destination that its schema has passed. Throws for fields that do not go together. */
export function configOf(destination: JsonObject): KafkaConfig {
  const given = destination as Partial<KafkaConfig>;
  const { outbox, debezium, encoding = 'json', compression = 'none' } = given;
  const format = outbox ? 'outbox' : (given.format ?? 'row');
  if (outbox && (given.format || encoding === 'avro')) {
    const field = given.format ? 'format' : 'encoding';
    throw invalid(field, `An outbox's values are sent as they are, so ${field} has no use.`, 'Leave it out.');
  }
  if (debezium && format !== 'debezium')
    throw invalid(
      'debezium',
      `debezium has no use with the format ${format}.`,
      'Set format to debezium, or leave it out.',
    );
  return { ...given, format, encoding, compression, debezium: { ...DEBEZIUM_DEFAULTS, ...debezium } };
}

export function termsOf({ format, debezium }: KafkaConfig): EventTerms {
  return {
    copiesAtFirstStart: true,
    wantsWholeRows: format === 'row' || debezium.unchangedValues === 'fetch',
    wantsWholeValuesOf: format === 'debezium' ? (type) => !hasPlaceholder(type) : undefined,
    lastEventWins: format === 'row' || format === 'debezium',
  };
}
