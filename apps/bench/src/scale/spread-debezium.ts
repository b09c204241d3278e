import type { Arena } from '../arena';
import type { OnOutput } from '../contenders/contender';
import { PLUGINS, streamThrough } from '../contenders/debezium';
import { sinkSettings, sourceSettings } from '../contenders/debezium-settings';
import { hostConnect } from '../contenders/kafka-connect';
import type { Spread } from './spread';

/** One source, a topic for each table, and one sink, which can be given the schema since the tables are alike. */
export async function mirrorWithDebezium(arena: Arena, spread: Spread, onOutput: OnOutput): Promise<number[]> {
  await arena.target.query(spread.createSql);
  const usual = sourceSettings(new URL(arena.source.url), 'throughput');
  const source = {
    ...usual,
    'table.include.list': 'many[.].*',
    'snapshot.mode': 'initial',
    transforms: `${usual.transforms},short`,
    'transforms.short.type': 'org.apache.kafka.connect.transforms.RegexRouter',
    'transforms.short.regex': 'bench[.]many[.](.*)',
    'transforms.short.replacement': '$1',
    // Each topic's open batch takes this much of the buffer, and needs longer to fill.
    'producer.override.batch.size': 65_536,
    'producer.override.buffer.memory': 268_435_456,
    'producer.override.linger.ms': 500,
  };
  const sink = {
    ...sinkSettings(new URL(arena.target.url), 'throughput'),
    topics: spread.names.join(),
    'collection.name.format': 'many.${topic}',
    // So that each table still gets many rows at once.
    'consumer.override.max.poll.records': 20_000,
  };
  const connect = await hostConnect(arena, PLUGINS, spread.names, onOutput);
  await streamThrough(arena, connect, [sink, source]);
  return [connect.worker.pid];
}
