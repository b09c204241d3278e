import { addBrokers, readConverter } from './kafka';
import { ANY, covers } from './patterns';
import { isPattern, sqlNameOf, type Table } from './selection';
import type { Settings } from './settings';
import type { Sink } from './sink';
import { readSkippedOperations, type Source } from './source';
import type { Transforms } from './transforms';

/** One that takes all the tables of a schema or none: it has no choices, lookarounds or classes but `[^.]`. */
const PLAIN_REGEX = /^(?:[\w.\\()^$*+-]|\[\^\\?\.\])*$/;

/** A source's tables that a sink reads, each with its topic. For a whole schema, the topic of any one table. */
export function tablesFor(source: Source, sink: Sink, { route }: Transforms): [Table, string][] {
  const topicOf = (name: readonly string[]): string => {
    const topic = [source.topicPrefix, ...name].join('.');
    return route?.(topic) ?? topic;
  };
  return source.selection.tables.flatMap((table): [Table, string][] => {
    if (!isPattern(table) || !sink.topics) return sink.reads(topicOf(table.name)) ? [[table, topicOf(table.name)]] : [];
    // The sink's topics say which of the schema's tables there are.
    const { tables, excluded } = source.selection;
    const named = [...tables.filter((entry) => !isPattern(entry)).map(({ name }) => name), ...excluded];
    return sink.topics
      .map((topic) => [table.name[0], topic.split('.').at(-1) ?? ''])
      .filter((name) => sink.reads(topicOf(name)) && !named.some((own) => covers(own, name)))
      .map((name) => [{ name }, topicOf(name)]);
  });
}

/** A source and its sink become mirrors, with no Kafka between them. */
export function addMirrors(source: Source, sink: Sink, tables: [Table, string][]): void {
  const { draft, name } = sink.settings;
  readSkippedOperations(source.settings);
  if (source.selection.tables.some(isPattern) && !PLAIN_REGEX.test(sink.settings.take('topics.regex') ?? ''))
    sink.settings.omit('blocking', 'topics.regex', 'It may choose among the tables of a schema. Name those in tables.');
  const add = (suffix: string, place: Parameters<Sink['syncOf']>[0], some: Table[]): void => {
    const excluded = some.some(isPattern) ? source.selection.excluded : [];
    const dataSyncConfig = draft.add('syncs', name + suffix, sink.syncOf(place));
    const listener = { ...source.listenerOf({ tables: some, excluded }), dataSyncConfig };
    draft.addListener(name + suffix, listener, [source.settings.name, name]);
  };
  const targets = tables.map(([table, topic]) => {
    const [schema, own] = sink.tableOf(topic, table.name);
    return { table, schema, name: own };
  });
  const keepsNames = targets.every((target) => target.name === target.table.name[1]);
  const schemas = new Set(targets.map(({ schema }) => schema));
  const all = targets.map(({ table }) => table);
  if (source.takesMany && keepsNames && targets.every(({ table, schema }) => schema === table.name[0]))
    add('', {}, all);
  else if (source.takesMany && keepsNames && schemas.size === 1)
    add('', { schema: sqlNameOf([targets[0].schema, ANY]).slice(0, -2) }, all);
  else if (targets.some((target) => target.name.includes(ANY))) {
    const advice = "A whole schema's tables keep their own names. To rename one, give it a listener of its own.";
    sink.settings.omit('blocking', 'collection.name.format', advice);
    add('', {}, all);
  } else {
    for (const { table, schema, name: own } of targets)
      add(targets.length > 1 ? `-${table.name[1]}` : '', { table: sqlNameOf([schema, own]) }, [table]);
  }
}

/** A sink whose source is not among the files goes on reading its topics. */
export function addTopicReaders(sink: Sink, worker: Settings | undefined): void {
  const { settings, topics } = sink;
  const { draft, name } = settings;
  if (!topics) return settings.omit('blocking', 'topics.regex', 'Give its source too, or name each topic in topics.');
  const [, value] = [readConverter(settings, worker, 'key'), readConverter(settings, worker, 'value')];
  const connection = addBrokers(settings, worker, 'consumer', value);
  settings.omit(
    'differs',
    'topics',
    "Each is read as Debezium's envelope, and not from the sink's offsets. For flat rows, change messageFormat.",
  );
  for (const topicName of topics) {
    const own = topics.length > 1 ? `${name}-${topicName}` : name;
    const table = sqlNameOf(sink.tableOf(topicName, ['public', ...topicName.split('.')].slice(-2)));
    const listener = {
      eventConnectorType: 'kafka',
      connectionAttributes: { connection },
      topic: { topicName, messageFormat: 'debezium' },
      dataSyncConfig: draft.add('syncs', own, sink.syncOf({ table })),
    };
    draft.addListener(own, listener, [name]);
  }
}
