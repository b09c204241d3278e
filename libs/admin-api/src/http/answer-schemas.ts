import { CONFIG_ACTIONS, DEEDS, RESOURCE_KINDS } from '@millrace/config-store';
import { TOPIC_SIZES } from '@millrace/contracts';
import { DRY_RUN, LISTENER_STATUS } from './listener-schemas';
import { ref } from './operation';
import { EXPLAINED_TABLE, flag, integer, list, object, orNull, problem, row, rowOp, text, time } from './schema-words';
import { TOPIC_STATUS } from './topic-schemas';

const fault = { detail: text, code: text, fix: text };
const path = { path: { ...text, description: 'The field at fault, such as topic.table.' } };

const ITEMS = {
  Connection: { allOf: [object({ name: text }), ref('ConnectionBody')] },
  Sync: { allOf: [object({ name: text }), ref('SyncBody')] },
  Listener: { allOf: [object({ name: text, ...LISTENER_STATUS }, { dryRun: DRY_RUN }), ref('ListenerBody')] },
  Topic: object({
    name: text,
    size: { enum: [...Object.keys(TOPIC_SIZES), null], description: 'Null for the default topic.' },
    ...TOPIC_STATUS,
  }),
  Token: {
    allOf: [
      object({ name: text }, { token: { ...text, description: 'Only in the answer to a PUT.' } }),
      ref('TokenBody'),
    ],
  },
  Worker: object({
    id: text,
    threads: list(
      object({
        id: text,
        topic: { ...orNull(text), description: 'A name, or default. Null while the thread is idle.' },
        partitions: list(integer),
        expiresAt: time,
      }),
    ),
  }),
  Change: object({
    id: text,
    at: time,
    by: { ...text, description: "A token's name; admin for MILLRACE_ADMIN_TOKEN; millrace for Millrace itself." },
    resource: { enum: [...RESOURCE_KINDS] },
    name: text,
    action: { enum: [...CONFIG_ACTIONS, ...DEEDS] },
    before: orNull({ type: 'object' }),
    after: orNull({ type: 'object' }),
  }),
  Connector: object(
    { kind: { enum: ['connection', 'source', 'destination', 'lookup'] }, type: text, schema: { type: 'object' } },
    {
      aliases: list(text),
      connectionTypes: list(text),
      discovers: { ...flag, description: "Of a source: a connection's tables can be listed for it." },
      connectionType: text,
      takesEvents: { ...flag, description: 'Of a destination that is no table.' },
      app: {
        ...object({ name: text, running: { type: 'boolean' } }),
        description: 'The connector app that has it, unless it is built in.',
      },
    },
  ),
  Job: object({
    id: text,
    kind: { enum: ['backfill', 'verify', 'replay'] },
    listener: text,
    request: { type: 'object', description: 'What was asked for. Keys and dead letters are counted, not shown.' },
    state: { enum: ['Running', 'Succeeded', 'Failed'] },
    message: { ...orNull(text), description: 'What it waits for, or why it failed and how to mend that.' },
    code: orNull(text),
    problem: orNull(problem),
    progress: orNull({ type: 'object' }),
    result: { ...orNull({ type: 'object' }), description: 'Once it has succeeded. For a viewer, samples are null.' },
    by: text,
    createdAt: time,
    endedAt: orNull(time),
  }),
  DeadLetter: object({
    id: text,
    generation: integer,
    position: text,
    op: rowOp,
    table: text,
    code: text,
    reason: { ...orNull(text), description: 'Null for a viewer, as are row and before.' },
    fix: text,
    savedAt: time,
    bytes: integer,
    row: row("By column, as the source's text; for a delete, the old row. Null if it is too large for the page."),
    before: row("What the source knew of an update's old row."),
  }),
};

const PAGES = Object.keys(ITEMS).map(
  (item) => [`${item}Page`, object({ items: list(ref(item)), next: { type: ['string', 'null'] } })] as const,
);

export const ANSWER_SCHEMAS = {
  ...ITEMS,
  ...Object.fromEntries(PAGES),
  CheckReport: object({
    ok: { type: 'boolean', description: 'No check failed.' },
    checks: list(
      object({ name: text, status: { enum: ['passed', 'warning', 'failed'] }, message: text }, { fix: text }),
    ),
  }),
  Discarded: object({ discarded: integer }),
  Sequences: object({ set: list({ type: 'object' }), failed: list({ type: 'object' }) }),
  FilterVerdict: object({ matches: { type: 'boolean' }, kind: { enum: ['set', 'event'] }, explanation: text }),
  Explanation: object({
    route: object({ route: { enum: ['cluster', 'direct'] }, why: text }),
    ordering: object({ ordering: { enum: ['total', 'key'] }, why: text }),
    topic: object({ topic: orNull(text), why: text }),
    tables: orNull(list(object(EXPLAINED_TABLE))),
    notes: list(text),
    problem: { ...orNull(text), description: 'Why the servers could not give what is null.' },
  }),
  Problem: object({ type: text, title: text, status: integer, ...fault, errors: list(object(fault, path)) }, path),
};
