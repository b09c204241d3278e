import { DEFAULT_HEARTBEAT_INTERVAL_MS } from '@millrace/contracts';
import type { Schema } from '../forms/schema';

// The fields that every listener and every sync has, whatever its connector, in a form's words.

const words = (labels: Record<string, string>): Schema => ({ enum: Object.keys(labels), 'x-labels': labels });
const choice = (title: string, labels: Record<string, string>, more: Schema = {}): Schema => ({
  title,
  ...words(labels),
  ...more,
});
const usual = (title: string, labels: Record<string, string>, description?: string): Schema =>
  choice(title, labels, { default: Object.keys(labels)[0], description });
const text = (title: string, more: Schema = {}): Schema => ({ type: 'string', title, ...more });
const fields = (title: string, properties: Record<string, Schema>): Schema => ({
  title,
  properties,
  required: Object.keys(properties),
});
const flag = (title: string, description: string): Schema => ({ type: 'boolean', default: false, title, description });

const TARGET = text('Destination column');

export const SYNC_SCHEMA: Schema = {
  properties: {
    mode: {
      ...usual('Mode', {
        mirror: 'Mirror: the table follows the source',
        append: 'Append: a new row for each change',
        enrich: 'Enrich: only update mapped columns',
      }),
      'x-common': true,
    },
    mappings: {
      title: 'Mappings',
      description: 'With none, every column goes to the column of its name. With any, only these are written.',
      'x-common': true,
      items: {
        oneOf: [
          fields('A column', { source: text('Source column'), target: TARGET }),
          fields('An expression', { expression: text('Expression', { 'x-expression': 'value' }), target: TARGET }),
        ],
      },
    },
    key: {
      description: "The destination's columns that identify a row. Default: the source's key, and the constants.",
      items: { type: 'string' },
    },
    onNew: usual('A new row', { insert: 'Insert it', ignore: 'Ignore it' }),
    onChanged: {
      title: 'A changed row',
      default: 'update',
      oneOf: [
        words({ update: 'Update it', ignore: 'Ignore it' }),
        fields('Update it under a condition', { when: text('Condition', { 'x-expression': 'condition' }) }),
      ],
    },
    onDropped: {
      title: 'A deleted row',
      default: 'delete',
      oneOf: [
        words({ delete: 'Delete it', ignore: 'Keep it' }),
        fields('Keep it, with the time of its delete', {
          expire: text('Column for the time', { examples: ['deleted_at'] }),
        }),
      ],
    },
    onSchemaChange: usual('A change of columns', {
      evolve: 'Follow it, if that loses no data',
      pause: 'Pause the sync',
    }),
    triggers: choice(
      "The destination's triggers",
      { skip: 'Skip them', fire: 'Fire them' },
      { description: 'By default they are skipped, except under Enrich.' },
    ),
    sweep: flag(
      "Sweep others' rows too",
      'Lets a truncate or a new copy delete rows that the listener cannot show to be its own.',
    ),
    paused: { ...flag('Paused', 'Deliveries are held, and changes wait.'), 'x-common': true },
  },
};

/** Standalone runs every listener direct, in commit order, so it has no use for these. */
export const CLUSTER_FIELDS = ['assignedTopic', 'ordering', 'route'];

export function listenerSchema(topics: readonly string[], kafkaConnections: readonly string[]): Schema {
  return {
    properties: {
      assignedTopic: {
        title: 'Topic',
        description: 'A topic of its own gives it worker threads of its own.',
        enum: topics,
        default: 'default',
        'x-common': true,
      },
      ordering: choice(
        'Order',
        { total: 'Total: the order of commits', key: "By key: each row's own order" },
        { description: 'By default it follows from the topic and the destination.', 'x-common': true },
      ),
      autoOffsetReset: choice(
        'Where to start',
        {
          Earliest: 'Earliest: copy what exists, then stream',
          Latest: 'Latest: only changes from then on',
          None: 'None: stop, and wait for an operator',
        },
        {
          description:
            'At first, and after a gap. By default a mirror or a Kafka topic begins with a copy, and a webhook does not.',
          'x-common': true,
        },
      ),
      route: usual('Route', { cluster: 'Through Kafka', direct: 'Direct, with a slot of its own' }),
      constants: {
        description: 'Columns to add to each row, so that several listeners can fill one table.',
        additionalProperties: { type: ['string', 'integer', 'boolean'] },
      },
      heartbeat: {
        properties: {
          intervalMs: {
            type: 'integer',
            default: DEFAULT_HEARTBEAT_INTERVAL_MS,
            description: 'At least 100, or 0 for none.',
          },
          topicName: text('Kafka topic', { description: 'It gets each heartbeat too.' }),
          connection: {
            title: 'Kafka connection',
            enum: kafkaConnections,
            description: "By default, the cluster's own brokers.",
          },
        },
      },
    },
  };
}

/** Where a form has all these fields, and a sync's lookup. */
export const SETTING_PATHS = [
  ...[...Object.keys(SYNC_SCHEMA.properties ?? {}), 'lookup'].map((key) => `sync.${key}`),
  ...Object.keys(listenerSchema([], []).properties ?? {}).map((key) => `listener.${key}`),
];
