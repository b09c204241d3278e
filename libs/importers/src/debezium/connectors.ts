import type { Draft } from '../draft';
import { verdictOn, type Verdict } from './leftovers';
import { readMongoSource } from './mongodb-source';
import { readPostgresSource } from './postgres-source';
import type { Settings } from './settings';
import { readSink, type Sink } from './sink';
import type { Source } from './source';
import { kafkaSyncOf } from './to-kafka';
import { addMirrors, addTopicReaders, tablesFor } from './to-tables';
import { readTransforms } from './transforms';

const CLASS = 'connector.class';
const OF_MESSAGES = /converter|handling\.mode$|precision\.mode$|^(tombstones|extended\.headers|topic\.creation)\./;

/** Between a source and its sink, what only shaped the messages no longer matters. */
function withoutKafka(...unwraps: (string | undefined)[]): (key: string) => Verdict {
  const isOfUnwrap = (key: string): boolean =>
    unwraps.some((prefix) => prefix && key.startsWith(prefix.toLowerCase()) && /tombstone|null\.with/.test(key));
  return (key) =>
    (OF_MESSAGES.test(key) && !key.startsWith('transforms.')) || isOfUnwrap(key)
      ? { kind: 'unneeded', advice: 'Rows go straight to the table, in their own types.' }
      : verdictOn(key);
}

function importSource(source: Source, sinks: readonly Sink[], worker: Settings | undefined): Sink[] {
  const { settings, selection } = source;
  const { draft, name } = settings;
  if (selection.tables.length === 0) {
    settings.omit(
      'blocking',
      'table.include.list',
      'It names no table that can be read from the file. Spell them out.',
    );
    return [];
  }
  const transforms = readTransforms(settings);
  const fed = sinks.filter((sink) => !transforms.outbox && tablesFor(source, sink, transforms).length > 0);
  for (const sink of fed) addMirrors(source, sink, tablesFor(source, sink, transforms));
  if (fed.length > 0) {
    settings.omit('differs', 'topic.prefix', 'No topics are written. To keep them too, import this file alone.');
    settings.omitTheRest(withoutKafka(transforms.unwrap));
    return fed;
  }
  const dataSyncConfig = draft.add('syncs', name, kafkaSyncOf(source, worker, transforms));
  for (const tables of source.takesMany ? [selection.tables] : selection.tables.map((table) => [table])) {
    const own = source.takesMany ? name : `${name}-${tables[0].name[1]}`;
    draft.addListener(own, { ...source.listenerOf({ ...selection, tables }), dataSyncConfig }, [name]);
  }
  settings.omitTheRest();
  return [];
}

const isPostgresSink = (settings: Settings): boolean =>
  /^(jdbc:postgresql:|\$\{|$)/i.test(settings.take('connection.url') ?? '');

/** A source alone goes on writing its topics. With its JDBC sink, it becomes a mirror. */
export function importConnectors(all: readonly Settings[], draft: Draft, adopt: boolean): void {
  const workers = all.filter((settings) => !settings.has(CLASS));
  const [sources, sinks, unwraps] = [[] as Source[], [] as Sink[], new Map<Sink, string | undefined>()];
  const seen = new Set<string>();
  for (const settings of all.filter((connector) => connector.has(CLASS))) {
    const type = settings.take(CLASS)?.split('.').at(-1)?.toLowerCase();
    if (seen.has(settings.name))
      draft.refuse(settings.where('name'), `Two connectors are named ${settings.name}.`, 'Rename or leave out one.');
    seen.add(settings.name);
    if (type === 'postgresconnector') sources.push(readPostgresSource(settings, adopt));
    else if (type === 'mongodbconnector') sources.push(readMongoSource(settings));
    else if (type === 'jdbcsinkconnector' && isPostgresSink(settings)) {
      const { route, unwrap } = readTransforms(settings);
      unwraps.set(sinks[sinks.push(readSink(settings, route)) - 1], unwrap);
    } else {
      const advice = 'Only PostgreSQL and MongoDB sources, and JDBC sinks to PostgreSQL, are imported. Keep this one.';
      settings.omit('blocking', CLASS, advice);
    }
  }
  if (workers.length > (seen.size > 0 ? 1 : 0))
    draft.refuse(workers[0].where(CLASS), 'A worker is no connector.', 'Give one worker at most, with its connectors.');

  const fed = new Set(sources.flatMap((source) => importSource(source, sinks, workers[0])));
  for (const sink of sinks) {
    if (!fed.has(sink)) addTopicReaders(sink, workers[0]);
    sink.settings.omitTheRest(withoutKafka(unwraps.get(sink)));
  }
  workers[0]?.omitTheRest((key) =>
    /ssl\.|sasl\./.test(key)
      ? { kind: 'differs', advice: "Give it as the kafka connection's tls or login, with certificates as PEM." }
      : { kind: 'unneeded', advice: 'It runs the worker.' },
  );
}
