import type { Draft } from '../draft';
import { OF_KAFKA_LOGIN, verdictOn, type Verdict } from './leftovers';
import { readMongoSource } from './mongodb-source';
import { readPostgresSource } from './postgres-source';
import { CLASS, type Settings } from './settings';
import { readSink, type Sink } from './sink';
import type { Source } from './source';
import { kafkaSyncOf } from './to-kafka';
import { addMirrors, addTopicReaders, tablesFor } from './to-tables';
import { readTransforms } from './transforms';

const OF_MESSAGES = /\.converter\b|handling\.mode$|precision\.mode$|^(tombstones|extended\.headers|topic\.creation)\./;

/** Between a source and its sink, what only shaped the messages no longer matters. */
function withoutKafka(unwrap: string | undefined): (key: string) => Verdict {
  const isOfUnwrap = (key: string): boolean =>
    unwrap !== undefined && key.startsWith(unwrap.toLowerCase()) && key.includes('null.with');
  return (key) =>
    (OF_MESSAGES.test(key) && !key.startsWith('transforms.')) || isOfUnwrap(key)
      ? { kind: 'unneeded', advice: 'Rows go straight to the table, in their own types.' }
      : verdictOn(key);
}

interface Feed {
  readonly sink: Sink;
  readonly topics: string[];
}

/** Gives the topics that mirrors now stand for. */
function importSource(source: Source, sinks: readonly Sink[], worker: Settings | undefined): Feed[] {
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
  const fed = sinks.flatMap((sink) => {
    const tables = transforms.outbox ? [] : tablesFor(source, sink, transforms);
    if (tables.length === 0) return [];
    addMirrors(source, sink, tables);
    return { sink, topics: tables.map(([, topic]) => topic) };
  });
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

function tellOfUnfed({ settings, topics = [] }: Sink, feeds: readonly Feed[]): void {
  const fed = new Set(feeds.flatMap((feed) => feed.topics));
  const unfed = topics.filter((topic) => !fed.has(topic));
  if (unfed.length > 0)
    settings.omit(
      'blocking',
      'topics',
      `No source here names the table of ${unfed.join(', ')}. Add a listener for it.`,
    );
}

const isPostgresSink = (settings: Settings): boolean =>
  /^(jdbc:postgresql:|\$\{|$)/i.test(settings.take('connection.url') ?? '');

/** A source alone goes on writing its topics. With its JDBC sink, it becomes a mirror. */
export function importConnectors(all: readonly Settings[], draft: Draft, adopt: boolean): void {
  const workers = all.filter((settings) => !settings.has(CLASS));
  const sources: Source[] = [];
  const sinks: Sink[] = [];
  const seen = new Set<string>();
  for (const settings of all.filter((connector) => connector.has(CLASS))) {
    const type = settings.take(CLASS)?.split('.').at(-1)?.toLowerCase();
    if (seen.has(settings.name))
      draft.refuse(settings.placeOf('name'), `Two connectors are named ${settings.name}.`, 'Rename or leave out one.');
    seen.add(settings.name);
    if (type === 'postgresconnector') sources.push(readPostgresSource(settings, adopt));
    else if (type === 'mongodbconnector') sources.push(readMongoSource(settings));
    else if (type === 'jdbcsinkconnector' && isPostgresSink(settings)) sinks.push(readSink(settings));
    else {
      const advice = 'Only PostgreSQL and MongoDB sources, and JDBC sinks to PostgreSQL, are imported. Keep this one.';
      settings.omit('blocking', CLASS, advice);
    }
  }
  if (workers.length > (seen.size > 0 ? 1 : 0))
    draft.refuse(
      workers[0].placeOf(CLASS),
      'A worker is no connector.',
      'Give one worker at most, with its connectors.',
    );

  const feeds = sources.flatMap((source) => importSource(source, sinks, workers[0]));
  for (const sink of sinks) {
    const own = feeds.filter((feed) => feed.sink === sink);
    if (own.length > 0) tellOfUnfed(sink, own);
    else addTopicReaders(sink, workers[0]);
    sink.settings.omitTheRest(withoutKafka(sink.unwrap));
  }
  workers[0]?.omitTheRest((key) =>
    OF_KAFKA_LOGIN.test(key) ? verdictOn(key) : { kind: 'unneeded', advice: 'It runs the worker.' },
  );
}
