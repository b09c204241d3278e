import { KafkaClient, RecordBatch, produceBatches } from '@millrace/kafka';
import { createTopics } from '@millrace/testing';
import { ByteWriter } from '@millrace/values';
import type { Arena } from '../arena';
import { CREATED_AT_TEXT, ORDER_COLUMNS, insertOrders } from '../orders';

/** One for each core, so that Kafka Connect can run a task on each. */
export const PARTITIONS = 2;
const ROWS_PER_BATCH = 2000;

/** A topic with a message for each id from 1 to `rows`. They take turns over the partitions. */
export interface Backlog {
  readonly topic: string;
  readonly rows: number;
  /** What all its rows have as their status. */
  readonly status: string;
  /** SQL for its rows, at the source. */
  readonly table: string;
}

/** Flat JSON, as Debezium's tuned source writes it and its sink reads it best. */
const messagesOf = (table: string): string => `
  select json_build_object('id', id)::text as key, row_to_json(flat)::text as value
  from (select id, customer_id, status, amount, note, ${CREATED_AT_TEXT} as created_at, meta::text
        from ${table} as backlog where id > $1 and id <= $2 order by id) flat`;

function batchOf(messages: readonly { key: string; value: string }[]): Promise<Buffer> {
  const batch = new RecordBatch(messages.length * 300);
  const key = new ByteWriter();
  for (const message of messages) {
    key.length = 0;
    key.text(message.key);
    const writeValue = (out: ByteWriter): void => out.text(message.value);
    batch.add({ key, hasValue: true, writeValue, writeHeaders: (out) => out.byte(0) }, Infinity);
  }
  return batch.finish('lz4');
}

async function fillTopic(arena: Arena, brokers: readonly string[], { topic, rows, table }: Backlog): Promise<void> {
  await createTopics(brokers, { [topic]: PARTITIONS });
  const kafka = new KafkaClient({ brokers, clientId: 'bench', retentionHours: 1 });
  arena.atEnd(() => Promise.resolve(kafka.close()));
  const step = ROWS_PER_BATCH * PARTITIONS;
  for (let done = 0; done < rows; done += step) {
    const messages = await arena.source.query<{ key: string; value: string }>(messagesOf(table), [done, done + step]);
    const batches = await Promise.all(
      Array.from({ length: PARTITIONS }, async (_, partition) => ({
        topic,
        partition,
        bytes: await batchOf(messages.filter((_, at) => at % PARTITIONS === partition)),
      })),
    );
    const unsent = new Set(batches);
    await kafka.withLink((link) => link.request((cluster) => produceBatches(cluster, unsent)));
  }
}

/** Fills each topic once, from the source's `orders`, however many rounds read it. */
export class Backlogs {
  private readonly filled = new Set<string>();
  private sourceRows = 0;

  constructor(
    private readonly arena: Arena,
    private readonly brokers: readonly string[],
  ) {}

  /** `rows` is a multiple of the partitions. */
  async of(rows: number, status: string): Promise<Backlog> {
    const columns = ORDER_COLUMNS.map((name) => (name === 'status' ? `'${status}'::text as status` : name));
    const table = `(select ${columns.join()} from orders where id <= ${rows})`;
    const backlog = { topic: `${status}-${rows}`, rows, status, table };
    if (this.filled.has(backlog.topic)) return backlog;
    await this.arena.generate(insertOrders(`generate_series(${this.sourceRows + 1}::bigint, ${rows}) as n`));
    this.sourceRows = Math.max(this.sourceRows, rows);
    await fillTopic(this.arena, this.brokers, backlog);
    this.filled.add(backlog.topic);
    return backlog;
  }
}
