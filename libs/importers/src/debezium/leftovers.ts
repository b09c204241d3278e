import type { Omission } from '../draft';

export type Verdict = Pick<Omission, 'kind' | 'advice'>;

export const OF_KAFKA_LOGIN = /(^|\.)(ssl|sasl|security)\./;

/** The first that matches decides. */
const VERDICTS: readonly (readonly [RegExp, Omission['kind'], string])[] = [
  [/^(transforms|predicates)\./, 'blocking', "Do this by the listener's filter or fields, or the sync's mappings."],
  [/^column\.truncate\./, 'blocking', 'Map the column through LEFT(), or mask it.'],
  [/^snapshot\.select\.statement\./, 'blocking', 'Give the table a filter, which holds for the copy and the stream.'],
  [/^snapshot\.(include\.collection|collection\.filter)/, 'blocking', 'Millrace copies all that a listener carries.'],
  [/^message\.key\.columns$/, 'blocking', "Give each such table a listener and a sync, with the sync's key."],
  [/\.(partitioner\.class|interceptor\.classes)$/, 'blocking', "Millrace runs no class of Kafka's clients."],
  [OF_KAFKA_LOGIN, 'differs', "Give it as the connection's tls or login, with certificates as PEM."],
  [/\.auto\.offset\.reset$/, 'differs', "The listener's autoOffsetReset says where it starts."],
  [/^(column\.propagate|datatype\.propagate)\./, 'differs', "Schemas do not name the source's types."],
  [
    /^(column|table|schema|fields?|collection|database|filters|cursor)\.(.*(clude|list|rename)|match|pipeline$)/,
    'blocking',
    "Choose the data by the listener's tables, fields or filter.",
  ],
  [
    /^(converters|post\.processors|capture\.target|topic\.(naming\.strategy|delimiter)|.*\.(naming\.strategy|name\.adjustment\.mode)|unavailable\.value\.placeholder)$|handling\.mode$(?<!failure\.handling\.mode)/,
    'blocking',
    "Millrace writes names and values as Debezium's default does. See that the readers take those.",
  ],
  [/^signal\.|^notification\.|^incremental\.snapshot\./, 'unneeded', 'Copy again with "millrace backfill".'],
  [/^errors\.|failure\.handling\.mode$|retr(y|ies|iable)/, 'unneeded', 'Millrace retries, and keeps dead letters.'],
  [/^heartbeat\./, 'differs', 'Heartbeats are on by default, need no query, and go to no topic unless one is named.'],
  [/^topic\.creation\./, 'differs', 'Make the topics beforehand, or Millrace makes them with default settings.'],
  [/^provide\.transaction\.metadata$|^topic\.transaction$/, 'differs', 'No transaction topic is written.'],
  [/^replica\.identity\./, 'differs', "Millrace never alters a table. Set a new table's REPLICA IDENTITY yourself."],
  [
    /^(tasks\.max|max\.|poll\.|batch\.|flush\.|status\.|query\.|statistics\.|snapshot\.(max|fetch|delay|lock)|connection\.pool|use\.reduction|dialect\.|hibernate\.|(producer|consumer)\.override\.|offset\.|schema\.history\.|custom\.metric)|timeout|tcpkeepalive/,
    'unneeded',
    'Millrace tunes itself, and keeps its own position.',
  ],
];

export function verdictOn(key: string): Verdict {
  const [, kind = 'differs', advice = 'Millrace has no such setting.'] =
    VERDICTS.find(([pattern]) => pattern.test(key)) ?? [];
  return { kind, advice };
}
