import type { Body } from '../draft';
import { postgresUrl } from './postgres-source';
import type { Settings } from './settings';

/** A JDBC sink to PostgreSQL: Debezium's, or Confluent's. */
export interface Sink {
  readonly settings: Settings;
  /** The topics that it names, or nothing if it has a regular expression. */
  readonly topics: string[] | undefined;
  reads(topic: string): boolean;
  /** The table that a topic's rows go to, as the sink writes it. `source` is the rows' own schema and table. */
  tableOf(topic: string, source: readonly string[]): string;
  syncOf(place: { table: string } | { schema?: string }): Body;
}

const JDBC_URL = /^jdbc:postgresql:\/\/([^/?@,]+?)(?::(\d+))?\/([^?]*)(?:\?(.*))?$/i;

function addConnection(settings: Settings): string {
  const { draft, name } = settings;
  const [whole, hostname, port, database, query] = JDBC_URL.exec(settings.take('connection.url') ?? '') ?? [];
  const parameters = new URLSearchParams(query);
  const userKey = settings.has('connection.user') ? 'connection.user' : 'connection.username';
  const user = settings.text(userKey, encodeURIComponent)?.text ?? encodeURIComponent(parameters.get('user') ?? '');
  const password =
    settings.secret('connection.password') ??
    (parameters.has('password') ? draft.variable(`${name} password`, `The password of ${name}`) : undefined);
  if ([...parameters.keys()].some((key) => !/^(user|password|sslmode|reWriteBatchedInserts)$/.test(key)))
    settings.omit('differs', 'connection.url', 'Of its parameters, only the user, password and sslmode are kept.');
  const url =
    whole && !whole.includes('${')
      ? postgresUrl({ hostname, port, user, database, sslmode: parameters.get('sslmode') ?? undefined })
      : draft.variable(`${name} url`, `The database of ${name}, as postgres://user@host:port/database`);
  return draft.add('connections', name, { type: 'postgres', url, password });
}

function readRules(settings: Settings): Body {
  const modes = { upsert: {}, insert: { mode: 'append' }, update: { onNew: 'ignore' } };
  const rules = settings.choice<Body>('insert.mode', modes) ?? modes.insert;
  const keyMode = settings.choice(settings.has('pk.mode') ? 'pk.mode' : 'primary.key.mode', {
    none: 'none',
    record_key: 'key',
    record_value: 'value',
  });
  const key = settings.list('primary.key.fields', 'pk.fields');
  const deletes = settings.flag('delete.enabled') ?? false;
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
    settings.draft.refuse(settings.where('topics.regex'), 'topics.regex cannot be read.', 'Give topics instead.');
    return () => false;
  }
}

export function readSink(settings: Settings, route = (topic: string): string => topic): Sink {
  settings.required('connection.url');
  const topics = settings.list('topics');
  const format = settings.take('collection.name.format', 'table.name.format') ?? '${topic}';
  const [connection, rules] = [addConnection(settings), readRules(settings)];
  return {
    settings,
    topics,
    reads: topicTestOf(settings, topics),
    tableOf: (topic, [schema, table]) =>
      format
        .replaceAll('${topic}', () => route(topic).replaceAll('.', '_'))
        .replaceAll('${source.schema}', () => schema)
        .replaceAll('${source.table}', () => table),
    syncOf: (place) => ({ destination: { type: 'postgres', connection, ...place }, ...rules }),
  };
}
