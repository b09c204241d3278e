import { COLUMN_NAME_SCHEMA, invalidField, MAX_NAME_BYTES, type Selection, type TableName } from '@millrace/contracts';
import { COLUMNS_SCHEMA, JsonColumns, type ColumnConfig } from '@millrace/json-columns';

export const PARTS = ['value', 'key', 'headers', 'record'] as const;

export type MessageColumn = ColumnConfig & { readonly from?: (typeof PARTS)[number] };

export type KafkaTopic = Selection & {
  readonly topicName: string;
  readonly messageFormat?: 'json' | 'avro' | 'debezium';
  readonly columns?: readonly MessageColumn[];
  readonly key?: readonly string[];
  readonly keyFormat?: 'text' | 'avro' | 'integer';
  readonly tombstones?: 'delete' | 'ignore';
  readonly debezium?: {
    readonly oldValues?: boolean;
    readonly guessTypes?: boolean;
    readonly decimalHandling?: 'precise' | 'string' | 'double';
    readonly unavailableValuePlaceholder?: string;
  };
};

export const TOPIC_SCHEMA = {
  type: 'object',
  properties: {
    topicName: {
      type: 'string',
      description: 'The topic to read: up to 249 letters, digits, dots, hyphens and underscores.',
      pattern: '^(?!\\.+$)[\\w.-]{1,249}$',
    },
    messageFormat: { enum: ['json', 'avro', 'debezium'], description: 'Default: json.', 'x-common': true },
    columns: {
      ...COLUMNS_SCHEMA,
      description: 'The columns to take from each message. For debezium: the types of some of its columns.',
      items: {
        ...COLUMNS_SCHEMA.items,
        properties: {
          ...COLUMNS_SCHEMA.items.properties,
          from: { enum: PARTS, description: 'The part of the message that the path starts at. Default: value.' },
        },
      },
    },
    key: {
      type: 'array',
      description: "The columns that identify a row. Default: the sync's key, or else the message's key.",
      items: COLUMN_NAME_SCHEMA,
      minItems: 1,
      maxItems: 32,
      uniqueItems: true,
    },
    keyFormat: {
      enum: ['text', 'avro', 'integer'],
      description: "integer is for Java's IntegerSerializer and LongSerializer. Default: text, or Avro beside Avro.",
    },
    tombstones: { enum: ['delete', 'ignore'], description: 'What a message without a value does. Default: delete.' },
    debezium: {
      type: 'object',
      description: 'For the messageFormat debezium.',
      properties: {
        oldValues: { type: 'boolean', description: 'True if the original table has REPLICA IDENTITY FULL.' },
        guessTypes: {
          type: 'boolean',
          description: 'For messages without schemas: take the columns that have no type as Debezium encodes them.',
        },
        decimalHandling: {
          enum: ['precise', 'string', 'double'],
          description: "Debezium's decimal.handling.mode, for messages without schemas. Default: precise.",
        },
        unavailableValuePlaceholder: {
          type: 'string',
          description: "Debezium's unavailable.value.placeholder, if it was changed.",
          minLength: 1,
          maxLength: 200,
        },
      },
      additionalProperties: false,
    },
  },
  required: ['topicName'],
};

function requireSound({ messageFormat, columns = [], debezium }: KafkaTopic): void {
  new JsonColumns(columns);
  if (messageFormat !== 'debezium') {
    if (debezium)
      throw invalidField(
        'topic.debezium',
        'is for the format debezium',
        'Set topic.messageFormat to that, or leave it out.',
      );
    return;
  }
  const at = columns.findIndex(({ path, from, type }) => path !== undefined || from !== undefined || !type);
  if (at < 0) return;
  const fix = 'Give just a name and a type. To choose or rename columns, use topic.fields.';
  throw invalidField(`topic.columns.${at}`, "can only give the type of one of Debezium's columns", fix);
}

/** Debezium's topics end in the table's name. */
export function tableOf(topic: KafkaTopic): TableName {
  requireSound(topic);
  const { topicName, messageFormat } = topic;
  const name = messageFormat === 'debezium' ? topicName.split('.').findLast(Boolean) : topicName;
  return { schema: 'public', name: String(name).replace(/[.-]/g, '_').slice(-MAX_NAME_BYTES) };
}
