import { hash } from 'node:crypto';
import { KafkaClient, TopicReader, type KafkaSettings } from '@millrace/kafka';
import { DEBEZIUM_POSTGRES } from '@millrace/local-servers';
import { createTopics, waitForListener } from '@millrace/testing';
import type { Arena } from '../arena';
import type { OnOutput } from '../contenders/contender';
import { debezium, streamThrough } from '../contenders/debezium';
import { TOPIC, sourceSettings } from '../contenders/debezium-settings';
import { hostConnect } from '../contenders/kafka-connect';
import { timeEach, type Entrant, type Heat, type Result } from '../heats';
import { drainInserts } from '../loads/insert-backlog';
import type { Usage } from '../meter';
import { scaled } from '../numbers';
import type { PartOptions } from '../options';
import { CREATED_AT_TEXT } from '../orders';
import { ROUTES, pidsOf, saveListener, type Route } from '../routes';
import { twiceDebezium } from '../targets';
import { hostBesideKafka } from './kafka-beside';

const TRANSACTIONS = 5000;

const TO_KAFKA: Heat = {
  name: 'kafka-destination',
  description: "a backlog of inserts, until a topic has them all in Debezium's envelope",
  targets: twiceDebezium(),
};

interface Writer extends Entrant {
  /** Starts a broker, and streams `orders` to its topic until the arena ends. */
  start(arena: Arena, onOutput: OnOutput): Promise<{ brokers: readonly string[]; pids: number[] }>;
}

const DEBEZIUM: Writer = {
  ...debezium,
  async start(arena, onOutput) {
    const connect = await hostConnect(arena, [DEBEZIUM_POSTGRES], [TOPIC], onOutput);
    const tuned = Object.entries(sourceSettings(new URL(arena.source.url), 'throughput'));
    await streamThrough(arena, connect, [Object.fromEntries(tuned.filter(([name]) => !name.startsWith('transforms')))]);
    return { brokers: connect.brokers, pids: [connect.worker.pid] };
  },
};

const millraceOn = (route: Route): Writer => ({
  ...route,
  async start(arena, onOutput) {
    const { product, brokers } = await hostBesideKafka(arena, route, onOutput);
    await createTopics(brokers, { [TOPIC]: 1 });
    const envelope = { format: 'debezium', debezium: { schemas: false, tombstones: false, contextHeaders: false } };
    const destination = { type: 'kafka', connection: 'kafka', topicPrefix: 'bench', compression: 'lz4', ...envelope };
    await saveListener(product.api, 'orders', { table: 'public.orders' }, destination);
    await waitForListener(product.api, 'orders');
    return { brokers, pids: pidsOf(product) };
  },
});

const CHECKSUM = `
  select sum(('x' || left(md5(concat_ws('|', id, id, customer_id, status, (amount * 100)::int, note,
    ${CREATED_AT_TEXT}, meta)), 6))::bit(24)::int)::float8 as sum
  from orders where id > $1`;

async function checksumOfTopic(settings: KafkaSettings, before: number, rows: number): Promise<[number, number]> {
  const reader = new TopicReader(settings, TOPIC, AbortSignal.timeout(600_000));
  let [count, sum] = [0, 0];
  try {
    for await (const { records } of reader.read({ id: null, offsets: [before] })) {
      for (const { bytes, keyStart, keyEnd, valueStart, valueEnd } of records) {
        const { id } = JSON.parse(bytes.toString('utf8', keyStart, keyEnd)) as { id: number };
        const { after } = JSON.parse(bytes.toString('utf8', valueStart, valueEnd)) as { after: { amount: string } };
        const amount = Buffer.from(after.amount, 'base64');
        const line = [id, ...Object.values({ ...after, amount: amount.readIntBE(0, amount.length) })].join('|');
        sum += parseInt(hash('md5', line).slice(0, 6), 16);
      }
      if ((count += records.length) >= rows) break;
    }
  } finally {
    reader.close();
  }
  return [count, sum];
}

/** The key and row of every record after the first `before`, against the table's. */
async function checkTopic(arena: Arena, settings: KafkaSettings, before: number, rows: number): Promise<void> {
  const [[count, sum], [source]] = await Promise.all([
    checksumOfTopic(settings, before, rows),
    arena.source.query<{ sum: number }>(CHECKSUM, [before]),
  ]);
  if (count !== rows || sum !== source.sum)
    throw new Error(`The topic's ${count} records differ from the ${rows} rows`);
}

export function kafkaDestination(options: PartOptions): Promise<Result[]> {
  return timeEach([...ROUTES.map(millraceOn), DEBEZIUM], options, async (writer, { arena, onOutput, time }) => {
    const { brokers, pids } = await writer.start(arena, onOutput);
    const settings = { brokers, clientId: 'bench', retentionHours: 0 };
    const kafka = new KafkaClient(settings);
    arena.atEnd(() => Promise.resolve(kafka.close()));
    const written = (): Promise<number> => kafka.head({ topic: TOPIC, partition: 0 });
    const measure = async (scale: number): Promise<Usage> => {
      const [before, transactions] = [await written(), scaled(TRANSACTIONS, scale)];
      const usage = await drainInserts(arena, pids, transactions, written);
      await checkTopic(arena, settings, before, usage.changes);
      return usage;
    };
    await time({ heat: TO_KAFKA, warmUp: () => measure(options.scale), measure });
  });
}
