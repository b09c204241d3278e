import type { ListenerStatus } from '@millrace/api-client';
import { flag, object, orNull, problem, text } from './schema-words';

const place = object({ type: text, connection: orNull(text), label: orNull(text) });
const time = { type: ['string', 'null'], format: 'date-time' };

/** The schemas of a listener's read-only fields. */
export const LISTENER_STATUS: Record<keyof ListenerStatus, object> = {
  id: { type: 'string', description: 'Never reused.' },
  generation: { type: 'integer', description: 'Rises each time the listener gives up its position.' },
  replaysFrom: { ...time, description: 'The time that it was reset to, until it next gives up its position.' },
  flow: {
    ...object({ source: place, topic: orNull(text), destination: place, paused: flag }),
    description: 'Its way in brief. The topic is null on the direct route.',
  },
  state: { enum: ['Starting', 'Running', 'Failed', 'Disabled'] },
  stopping: { ...flag, description: 'It is disabled, and a write may still be under way.' },
  message: { type: ['string', 'null'], description: 'What is wrong and how to mend it, or what is being waited for.' },
  code: { type: ['string', 'null'], description: 'Of the error in message.' },
  problem: { ...orNull(problem), description: 'That error, with its cause and its fix apart.' },
  warnings: { type: 'array', items: { type: 'string' } },
  copy: {
    type: ['object', 'null'],
    properties: {
      state: { enum: ['Running', 'Done'] },
      rows: { type: 'integer' },
      estimatedRows: { type: ['number', 'null'] },
      tables: { type: 'integer' },
      tablesDone: { type: 'integer' },
    },
  },
  changes: { type: 'integer', description: 'Rows written so far.' },
  lagMs: { type: ['number', 'null'], description: "From the source's commit to the end of the latest write." },
  behindMs: {
    type: 'number',
    description: 'How far the destination is behind now. 0 while it keeps up or is idle; it grows while it is stuck.',
  },
  pendingChanges: { type: 'integer', description: 'Those that wait in its topic.' },
  lanes: {
    type: ['object', 'null'],
    description: 'Where its changes travel now. Null on the direct route, and until it has begun.',
    properties: {
      topic: { type: ['string', 'null'], description: 'A name, or default. Null if that topic has been deleted.' },
      ordering: { enum: ['total', 'key'] },
      why: { type: 'string' },
      partitions: { type: 'array', items: { type: 'integer' } },
      cutting: { type: 'boolean', description: 'These lanes are draining, for others to take over.' },
    },
  },
  lastHeartbeatAt: time,
  retainedWalBytes: { type: ['number', 'null'], description: 'The log that the source keeps for this listener.' },
  resumableUntil: {
    ...time,
    description: 'If it read no more, Kafka could delete a change that it needs from then on.',
  },
  lastGap: {
    type: ['object', 'null'],
    description: 'The last time that changes were lost.',
    properties: { code: { type: 'string' }, message: { type: 'string' }, at: time },
  },
  deadLetters: { type: 'integer' },
  subscriptionExpiresOn: { ...time, description: 'For sources whose subscription expires.' },
};

const texts = { type: 'array', items: { type: 'string' } };

export const DRY_RUN = {
  type: 'object',
  description: 'Only in the answer to a dry run: what the listener would make and run when it next starts.',
  properties: {
    slots: texts,
    sourceSql: texts,
    destinationSql: texts,
    problem: { type: ['string', 'null'], description: 'Why the lists may lack something.' },
  },
};
