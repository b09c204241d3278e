import { showPlace } from '@millrace/config-file';
import { isObject } from '@millrace/contracts';
import type { Body, Draft } from '../draft';
import { parseJson } from '../exact-json';
import { readAttributes, readTopic, type RowContext } from './cells';
import { SOURCE_TYPES } from './source-types';
import { keyOf, type ListenerRow } from './table';

const CHOICES: Readonly<Record<string, Readonly<Record<string, unknown>>>> = {
  Status: { enabled: 'Enabled', disabled: 'Disabled' },
  Active: { yes: undefined, true: undefined, 1: undefined, no: false, false: false, 0: false },
  'Auto Offset Reset': { earliest: 'Earliest', latest: 'Latest', none: 'None' },
};
const READ = ['Name', 'Event Connector Type', 'Topic', 'Connection Attributes', 'Data Sync Config', 'Assigned Topic'];
const KEPT_BY_CINCHY =
  /^(message|(running)?stat(e|us)|subscription|cinchy|(draft)?version|approval|created|modified|deleted|replaced)/;
const NOT_DELETED = /^(|no|false|0|null)$/i;
const UNREADABLE_DATABASE = /^(tsql|db2|oracle)$/i;

/** Reads one row's cells, and reports what is wrong with them. */
class Row {
  constructor(
    private readonly row: ListenerRow,
    private readonly draft: Draft,
  ) {}

  text(column: string): string | undefined {
    return this.row.cells.get(keyOf(column))?.text;
  }

  required(column: string): string {
    if (!this.text(column)) this.draft.refuse(this.row.place, `${column} is empty.`, 'Fill it in, or remove the row.');
    return this.text(column) ?? '';
  }

  choice(column: string): unknown {
    const [given, choices] = [this.text(column)?.toLowerCase(), CHOICES[column]];
    if (given === undefined || Object.hasOwn(choices, given)) return choices[given ?? ''];
    this.draft.refuse(this.row.place, `${column} has an unknown value.`, `Use ${Object.keys(choices).join(', ')}.`);
    return undefined;
  }

  json(column: string): Body {
    const parsed = parseJson(this.text(column) ?? '{}');
    if ('value' in parsed && isObject(parsed.value)) return parsed.value;
    const fault = 'fault' in parsed ? `${parsed.fault} of its line ${parsed.line}` : 'is no JSON object';
    this.draft.refuse(this.row.place, `${column} ${fault}.`, 'Correct the cell. Its quotes must be straight ones.');
    return {};
  }
}

/** The table only names a sync and a topic. Their definitions stay in Cinchy. */
function addReferences(row: Row, { draft, omit }: RowContext): Body {
  const url = draft.variable('destination url', 'The PostgreSQL database that the syncs write to');
  const connection = draft.add('connections', 'destination', { type: 'postgres', url });
  const dataSyncConfig = draft.add('syncs', row.required('Data Sync Config'), {
    destination: { type: 'postgres', connection },
    paused: true,
  });
  omit('differs', 'Data Sync Config', 'Its definition is not in this table. Write the sync, and then remove paused.');
  const topic = row.text('Assigned Topic');
  if (!topic || topic.toLowerCase() === 'default') return { dataSyncConfig };
  omit('differs', 'Assigned Topic', 'Its size is not in this table, and is taken to be Small.');
  return { dataSyncConfig, assignedTopic: draft.add('topics', topic, { size: 'Small' }) };
}

function importRow(given: ListenerRow, draft: Draft, seen: Map<string, string>): void {
  const [row, { place }] = [new Row(given, draft), given];
  const name = row.required('Name');
  const omit: RowContext['omit'] = (kind, setting, advice) => draft.omit({ kind, place, owner: name, setting, advice });
  if (!NOT_DELETED.test(row.text('Deleted') ?? '')) return omit('unneeded', 'Deleted', 'The row is left out.');
  if (name && seen.has(name)) draft.refuse(place, `The name ${name} is also at ${seen.get(name)}.`, 'Rename one.');
  seen.set(name, showPlace(place));

  const type = keyOf(row.required('Event Connector Type'));
  const source = SOURCE_TYPES.find((known) => [known.type, ...known.names].map(keyOf).includes(type));
  row.required('Topic');
  const [topic, attributes] = [row.json('Topic'), row.json('Connection Attributes')];
  if (!source)
    return omit('blocking', 'Event Connector Type', 'Millrace has no such source. Write a connector for it.');
  if (
    Object.entries(attributes).some(
      ([key, value]) => keyOf(key) === 'databasetype' && UNREADABLE_DATABASE.test(String(value)),
    )
  )
    return omit('blocking', 'Connection Attributes.databaseType', 'Polling reads PostgreSQL, MySQL and MariaDB.');

  if (source.type.startsWith('salesforce'))
    omit('differs', 'Event Connector Type', 'It is a connector app: "millrace start --connector salesforce".');

  const context = { draft, name, source, omit };
  const connectionAttributes = readAttributes(context, attributes);
  if (source.type === 'postgres-cdc') {
    const url = draft.variable('source url', 'The PostgreSQL database of the Cinchy CDC listeners');
    connectionAttributes.connection = draft.add('connections', 'source', { type: 'postgres', url });
  }
  const listener = {
    eventConnectorType: source.type,
    connectionAttributes,
    topic: readTopic(context, topic),
    ...addReferences(row, context),
    autoOffsetReset: row.choice('Auto Offset Reset'),
    status: row.choice('Status'),
    active: row.choice('Active'),
  };
  draft.addListener(name, listener, [name]);
  const read = [...READ, ...Object.keys(CHOICES)].map(keyOf);
  for (const [key, { heading }] of [...given.cells].filter(([column]) => !read.includes(column))) {
    if (KEPT_BY_CINCHY.test(key)) omit('unneeded', heading, 'It is a record, and no setting.');
    else omit('differs', heading, 'Millrace has no such setting.');
  }
}

export function importListenerRows(rows: readonly ListenerRow[], draft: Draft): void {
  const seen = new Map<string, string>();
  for (const row of rows) importRow(row, draft, seen);
}
