import type { Body } from '../draft';
import { addBrokers, readConverter, type Converter } from './kafka';
import { verdictOn } from './leftovers';
import { covers, namesOf } from './patterns';
import { isPattern } from './selection';
import type { Settings } from './settings';
import { readSkippedOperations, type Source } from './source';
import type { Transforms } from './transforms';

const same = (...values: string[]): Record<string, string> => Object.fromEntries(values.map((value) => [value, value]));

function readEnvelope({ settings, takesMany }: Source, [key, value]: Converter[], { unwrap }: Transforms): Body {
  if (!takesMany)
    settings.omit(
      'blocking',
      'connector.class',
      "Millrace writes a document as a row, not in Debezium's MongoDB form.",
    );
  if (value.kind === 'text' || key.kind !== value.kind || (value.kind === 'json' && key.schemas !== value.schemas))
    settings.omit('blocking', 'key.converter', 'Keys and values are both JSON or both Avro, with schemas or without.');
  if (unwrap) settings.choice(`${unwrap}replace.null.with.default`, same('false'));
  settings.choice('binary.handling.mode', same('bytes'));
  settings.choice('interval.handling.mode', same('numeric'));
  const debezium = {
    schemas: value.kind === 'json' && !value.schemas ? false : undefined,
    decimalHandling: settings.choice('decimal.handling.mode', same('precise', 'string', 'double')),
    timePrecision: settings.choice(
      'time.precision.mode',
      same('adaptive', 'adaptive_time_microseconds', 'connect', 'isostring', 'microseconds'),
    ),
    tombstones: settings.flag('tombstones.on.delete'),
    contextHeaders: settings.flag('extended.headers.enabled'),
    truncates: readSkippedOperations(settings) || undefined,
    unwrap: unwrap ? true : undefined,
  };
  return {
    format: 'debezium',
    encoding: value.kind === 'avro' ? 'avro' : undefined,
    debezium: Object.values(debezium).some((option) => option !== undefined) ? debezium : undefined,
  };
}

function readOutbox(settings: Settings, [key, value]: Converter[], prefix: string): Body {
  const replacement = settings.take(`${prefix}route.topic.replacement`) ?? 'outbox.event.${routedByValue}';
  const [whole, topicPrefix] = /^(?:([\w.-]+)\.)?\$\{routedByValue\}$/.exec(replacement) ?? [];
  if (!whole)
    settings.omit(
      'blocking',
      `${prefix}route.topic.replacement`,
      "A topic is topicPrefix, a dot and the column's value.",
    );
  if (key.kind !== 'text' || value.kind !== 'text')
    settings.omit(
      'blocking',
      'value.converter',
      "An outbox's key and payload are written as they are, in no envelope.",
    );
  const column = (name: string, fallback: string): string => settings.take(prefix + name) ?? fallback;
  const outbox = {
    topic: column('route.by.field', 'aggregatetype'),
    key: column('table.field.event.key', 'aggregateid'),
    value: column('table.field.event.payload', 'payload'),
    headers: [column('table.field.event.id', 'id')],
  };
  return { topicPrefix, outbox };
}

function routesOf({ settings, selection, topicPrefix }: Source, { route, outbox }: Transforms): Body | undefined {
  if (!route) return undefined;
  if (outbox || selection.tables.some(isPattern) || topicPrefix.includes('${')) {
    settings.omit('blocking', 'transforms', "Name each table's topic by a MAP_TABLE_ property.");
    return undefined;
  }
  const topics = selection.tables.map(({ name }) => [topicPrefix, ...name].join('.'));
  return Object.fromEntries(topics.map((topic) => [`MAP_TABLE_${topic}`, route(topic)]));
}

/** A sync has one `key`, so this fits a listener of one table. */
function readKey({ settings, selection: { tables } }: Source): string[] | undefined {
  const rules = settings.take('message.key.columns')?.split(';').filter(Boolean);
  if (!rules) return undefined;
  const [table, columns = ''] = rules[0].split(':').map((part) => part.trim());
  const fits =
    rules.length === 1 && tables.length === 1 && namesOf(table, 2)?.some((name) => covers(tables[0].name, name));
  if (fits && !isPattern(tables[0]) && /^[\w, ]+$/.test(columns)) return columns.split(',').map((name) => name.trim());
  settings.omit('blocking', 'message.key.columns', verdictOn('message.key.columns').advice);
  return undefined;
}

/** The sync that writes the topics that the connector wrote. */
export function kafkaSyncOf(source: Source, worker: Settings | undefined, transforms: Transforms): Body {
  const { settings } = source;
  const converters = [readConverter(settings, worker, 'key'), readConverter(settings, worker, 'value')];
  const destination = {
    type: 'kafka',
    connection: addBrokers(settings, worker, 'producer', converters[1]),
    topicPrefix: source.writtenPrefix,
    ...(transforms.outbox
      ? readOutbox(settings, converters, transforms.outbox)
      : readEnvelope(source, converters, transforms)),
    properties: routesOf(source, transforms),
  };
  return { destination, key: readKey(source) };
}
