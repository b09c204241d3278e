import type { TopicStatus } from '@millrace/api-client';

/** The schemas of a topic's read-only fields. */
export const TOPIC_STATUS: Record<keyof TopicStatus, object> = {
  partitions: { type: 'integer' },
  kafkaTopic: { type: 'string', description: 'Its name in Kafka, which a rename keeps and a resize changes.' },
  threads: { type: ['integer', 'null'], description: 'How many serve it. Null while Redis is down.' },
  listeners: { type: 'array', items: { type: 'string' }, description: 'The names of those assigned to it.' },
  lag: {
    type: 'object',
    properties: {
      changes: { type: 'integer', description: 'Those that wait in it.' },
      ms: { type: 'number', description: 'The greatest lagMs of its listeners that have changes waiting.' },
    },
  },
  starved: {
    type: ['boolean', 'null'],
    description: 'It is in use, and no thread serves it. Null while Redis is down.',
  },
};
