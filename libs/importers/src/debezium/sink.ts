import type { Body } from '../draft';
import type { Name } from './patterns';
import { postgresUrl } from './postgres-source';
import { CLASS, type Settings } from './settings';
import { readTransforms, type Transforms } from './transforms';

/** A JDBC sink to PostgreSQL: Debezium's, or Confluent's. */
export interface Sink {
  readonly settings: Settings;
  /** The topics that it names, or nothing if it has a regular expression. */
  readonly topics: string[] | undefined;
  readonly unwrap: Transforms['unwrap'];
  reads(topic: string): boolean;
  /** The table that a topic's rows go to, as the sink writes it. `source` is the rows' own schema and table. */
  tableOf(topic: string, source: Name): Name;
  syncOf(place: { table: string } | { schema?: string }): Body;
}

const JDBC_URL = /^jdbc:postgresql:\/\/([^/?@,]+?)(?::(\d+))?\/([^?]*)(?:\?.*)?$/i;
const KNOWN_PARAMETER = /^(user|password|ssl|sslmode|currentSchema|reWriteBatchedInserts)$/;

const parametersOf = (settings: Settings): URLSearchParams =>
  new URLSearchParams(/\?(.*)/.exec(settings.take('connection.url') ?? '')?.[1]);

function addConnection(settings: Settings): string {
  const { draft, name } = settings;
  const [whole, hostname, port, database] = JDBC_URL.exec(settings.take('connection.url') ?? '') ?? [];
  const parameters = parametersOf(settings);
  const sslmode =
    parameters.get('sslmode') ?? (/^(true)?$/i.test(parameters.get('ssl') ?? 'false') ? 'verify-full' : undefined);
  const userKey = settings.has('connection.user') ? 'connection.user' : 'connection.username';
  const user = settings.text(userKey, encodeURIComponent)?.text ?? encodeURIComponent(parameters.get('user') ?? '');
  const password =
    settings.secret('connection.password') ??
    (parameters.has('password') ? draft.variable(`${name} password`, `The password of ${name}`) : undefined);
  if ([...parameters.keys()].some((key) => !KNOWN_PARAMETER.test(key)))
    settings.omit('differs', 'connection.url', 'Of its parameters, only the login, SSL mode and schema are kept.');
  const url =
    whole && !whole.includes('${')
      ? postgresUrl({ hostname, port, user, database, sslmode })
      : draft.variable(`${name} url`, `The database of ${name}, as postgres://user@host:port/database`);
  return draft.add('connections', name, { type: 'postgres', url, password });
}

function readRules(settings: Settings): Body {
  const modes = { upsert: {}, insert: { mode: 'append' }, update: { onNew: 'ignore' } };
  const rules = settings.choice<Body>('insert.mode', modes) ?? modes.insert;
  const keyModeKey = settings.has('pk.mode') ? 'pk.mode' : 'primary.key.mode';
  const keyMode = settings.choice(keyModeKey, {
    none: 'none',
    record_key: 'key',
    record_value: 'value',
  });
  const key = settings.list('primary.key.fields', 'pk.fields');
  const deletes = settings.flag('delete.enabled') ?? false;
  if (rules.mode) {
    const advice = 'Each insert and update adds a row to a table without a key, and nothing is deleted.';
    settings.omit(deletes ? 'blocking' : 'differs', 'insert.mode', advice);
  } else if (keyMode === 'value' && !key)
    settings.omit('blocking', keyModeKey, "Its key was all the columns. Name the columns in the sync's key.");
  if (!settings.flag('truncate.enabled') && deletes && !rules.mode)
    settings.omit('differs', 'truncate.enabled', "A mirror that follows deletes also follows its source's truncates.");
  const evolves = settings.choice('schema.evolution', { none: false, basic: true }) ?? settings.flag('auto.evolve');
  return {
    ...rules,
    key: keyMode === 'none' || rules.mode ? undefined : key,
    onDropped: deletes && !rules.mode ? undefined : 'ignore',
    onSchemaChange: evolves ? undefined : 'pause',
  };
}

function topicTestOf(settings: Settings, topics: string[] | undefined): Sink['reads'] {
  if (topics) return (topic) => topics.includes(topic);
  settings.required('topics.regex');
  try {
    const whole = new RegExp(`^(?:${settings.take('topics.regex')})$`);
    return (topic) => whole.test(topic);
  } catch {
    settings.draft.refuse(settings.placeOf('topics.regex'), 'topics.regex cannot be read.', 'Give topics instead.');
    return () => false;
  }
}

/** Debezium's sink puts `_` for a topic's dots and quotes no name. Confluent's reads them as a schema's, and quotes. */
function namingOf(settings: Settings, route: (topic: string) => string): Sink['tableOf'] {
  const isConfluents = /^io\.(confluent|aiven)\./i.test(settings.take(CLASS) ?? '');
  const quotes = isConfluents
    ? (settings.choice('quote.sql.identifiers', { always: true, never: false }) ?? true)
    : settings.flag('quote.identifiers');
  const format = settings.take('collection.name.format', 'table.name.format') ?? '${topic}';
  const [searched] = (parametersOf(settings).get('currentSchema') ?? 'public').split(',');
  return (topic, [schema, table]) => {
    const text = format
      .replaceAll('${topic}', () => (isConfluents ? route(topic) : route(topic).replaceAll('.', '_')))
      .replaceAll('${source.schema}', () => schema)
      .replaceAll('${source.table}', () => table);
    if (text.includes('${'))
      settings.omit(
        'blocking',
        'collection.name.format',
        "The files do not tell the table's name. Give it in the sync.",
      );
    return [searched.trim().toLowerCase(), ...(quotes ? text : text.toLowerCase()).split('.')].slice(-2);
  };
}

export function readSink(settings: Settings): Sink {
  const { unwrap, route = (topic: string): string => topic } = readTransforms(settings);
  settings.required('connection.url');
  const topics = settings.list('topics');
  const [connection, rules] = [addConnection(settings), readRules(settings)];
  return {
    settings,
    topics,
    unwrap,
    reads: topicTestOf(settings, topics),
    tableOf: namingOf(settings, route),
    syncOf: (place) => ({ destination: { type: 'postgres', connection, ...place }, ...rules }),
  };
}
