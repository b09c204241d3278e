import { DEBEZIUM_JDBC_SINK } from '@millrace/local-servers';
import type { Arena } from '../arena';
import type { Copier, OnOutput } from '../contenders/contender';
import { debezium } from '../contenders/debezium';
import { sinkSettings } from '../contenders/debezium-settings';
import { hostConnect } from '../contenders/kafka-connect';
import { timeEach, type Entrant, type Heat, type Result, type Trial } from '../heats';
import { timeFromBeginning } from '../loads/beginning';
import type { Usage } from '../meter';
import { scaled } from '../numbers';
import type { PartOptions } from '../options';
import { ORDERS } from '../orders';
import { ROUTES, pidsOf, saveListener, type Route } from '../routes';
import { twiceDebezium } from '../targets';
import { Backlogs, PARTITIONS, type Backlog } from './kafka-backlog';
import { hostBesideKafka } from './kafka-beside';

const ROWS = 400_000;

const heatOf = (keys: string): Heat => ({
  name: `kafka-${keys}-keys`,
  description:
    `a backlog of JSON messages in ${PARTITIONS} partitions, into a table. ` +
    "Millrace's time counts its start, and the JDBC sink's runs from its first row",
  targets: twiceDebezium(),
});
const [NEW_KEYS, KNOWN_KEYS] = ['new', 'known'].map(heatOf);

/** A message holds its JSON column as a string. */
const COLUMNS = ORDERS.columns.map(({ name, type }) => ({ name, type: type === 'jsonb' ? 'text' : type }));

interface Sink extends Entrant {
  /** Starts a broker too. */
  start(arena: Arena, onOutput: OnOutput): Promise<{ brokers: readonly string[]; copierOf: (topic: string) => Copier }>;
}

const millraceOn = (route: Route): Sink => ({
  ...route,
  async start(arena, onOutput) {
    const { product, brokers } = await hostBesideKafka(arena, route, onOutput);
    const listener = { eventConnectorType: 'kafka', connectionAttributes: { connection: 'kafka' } };
    const copierOf = (topicName: string): Copier => ({
      pids: pidsOf(product),
      begin: (name) =>
        saveListener(
          product.api,
          name,
          { topicName, columns: COLUMNS, key: ORDERS.key },
          { table: 'orders' },
          { listener },
        ),
    });
    return { brokers, copierOf };
  },
});

const JDBC_SINK: Sink = {
  ...debezium,
  async start(arena, onOutput) {
    const connect = await hostConnect(arena, [DEBEZIUM_JDBC_SINK], [], onOutput);
    const settings = { ...sinkSettings(new URL(arena.target.url), 'throughput'), 'tasks.max': PARTITIONS };
    const copierOf = (topics: string): Copier => ({
      pids: [connect.worker.pid],
      startsSlowly: true,
      async begin(name) {
        await connect.put({ ...settings, name, topics });
        return () => connect.api.delete(`/connectors/${name}`);
      },
    });
    return { brokers: connect.brokers, copierOf };
  },
};

async function drain(arena: Arena, copier: Copier, { rows, status, table }: Backlog): Promise<Usage> {
  const oneOfEachPartition = (firstId: number): string =>
    `select from orders where id >= ${firstId} and id < ${firstId + PARTITIONS} and status = '${status}'`;
  await arena.target.query('vacuum orders');
  await arena.onBoth('checkpoint');
  const { stopMeter, end } = await timeFromBeginning(arena, copier, oneOfEachPartition(1));
  await arena.untilFound(
    'the last rows',
    `${oneOfEachPartition(rows - PARTITIONS + 1)} having count(*) = ${PARTITIONS}`,
  );
  const usage = stopMeter(rows);
  await arena.checkTables('orders', undefined, table);
  await end();
  return usage;
}

/** A topic of JSON into a table: once with keys that the table lacks, and once with those that it has. */
export function kafkaSource(options: PartOptions): Promise<Result[]> {
  return timeEach([...ROUTES.map(millraceOn), JDBC_SINK], options, async (sink, { arena, onOutput, time }) => {
    const { brokers, copierOf } = await sink.start(arena, onOutput);
    const backlogs = new Backlogs(arena, brokers);
    const trialOf = (heat: Heat, status: string): Trial => {
      const measure = async (scale: number): Promise<Usage> => {
        if (heat === NEW_KEYS) await arena.target.query('truncate orders');
        const backlog = await backlogs.of(scaled(ROWS, scale, PARTITIONS), status);
        return drain(arena, copierOf(backlog.topic), backlog);
      };
      return { heat, warmUp: () => measure(options.scale), measure };
    };
    await time(trialOf(NEW_KEYS, 'new'), trialOf(KNOWN_KEYS, 'paid'));
  });
}
