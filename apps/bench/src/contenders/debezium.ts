import { DEBEZIUM_JDBC_SINK, DEBEZIUM_POSTGRES, DEBEZIUM_VERSION } from '@millrace/local-servers';
import type { Arena } from '../arena';
import { SHAPES } from '../shapes/catalog';
import type { Contender } from './contender';
import {
  TOPIC,
  shapeSettings,
  sinkSettings,
  snapshotSettings,
  sourceSettings,
  topicOf,
  type Properties,
} from './debezium-settings';
import { hostConnect, type Connect } from './kafka-connect';

export const PLUGINS = [DEBEZIUM_POSTGRES, DEBEZIUM_JDBC_SINK];

/** Resolves once one of the connectors streams from the arena's source. */
export async function streamThrough(arena: Arena, connect: Connect, connectors: readonly Properties[]): Promise<void> {
  for (const connector of connectors) await connect.put(connector);
  await connect.worker.ready(async () => {
    const streaming = await arena.source.query(`select from pg_stat_replication where state = 'streaming'`);
    if (streaming.length === 0) throw new Error('it is not streaming');
  });
}

/** Debezium's source and its JDBC sink in one Kafka Connect worker, with the best settings found for each profile. */
export const debezium: Contender = {
  name: 'debezium',
  title: `Debezium ${DEBEZIUM_VERSION}, tuned`,
  usesJvm: true,
  keepsSourceCommitTime: false,
  deletesLate: true,
  async start(arena, profile, onOutput) {
    const connect = await hostConnect(arena, PLUGINS, [TOPIC], onOutput);
    const sinkTo = (url: string): Properties => sinkSettings(new URL(url), profile);
    await streamThrough(arena, connect, [sourceSettings(new URL(arena.source.url), profile), sinkTo(arena.target.url)]);
    arena.onTargetMove((url) => connect.put(sinkTo(url)));
    return [connect.worker.pid];
  },
  async startCopier(arena, onOutput) {
    const connect = await hostConnect(arena, PLUGINS, [TOPIC], onOutput);
    const sink = sinkSettings(new URL(arena.target.url), 'throughput');
    await connect.put(sink);
    await connect.worker.ready(() => connect.api.get(`/connectors/${sink.name}/tasks/0/status`));
    return {
      pids: [connect.worker.pid],
      startsSlowly: true,
      async begin(name) {
        await connect.put(snapshotSettings(new URL(arena.source.url), name));
        return () => connect.api.delete(`/connectors/${name}`);
      },
    };
  },
  async startMirrors(arena, onOutput) {
    const topics = SHAPES.flatMap(({ tables, feature }) => (feature ? [] : tables.map(topicOf)));
    const connect = await hostConnect(arena, PLUGINS, topics, onOutput);
    return {
      pids: [connect.worker.pid],
      hasFeatures: false,
      async begin(shape) {
        const connectors = shapeSettings(new URL(arena.source.url), new URL(arena.target.url), shape);
        await streamThrough(arena, connect, connectors);
        return async () => {
          for (const { name } of connectors) await connect.api.delete(`/connectors/${name}`);
        };
      },
    };
  },
};
