import { setImmediate } from 'node:timers/promises';
import { EventReader, type RowChange } from '@millrace/connector-kit';
import {
  BEFORE_ALL,
  changesAfter,
  dottedName,
  positionOf,
  type Delivery,
  type Destination,
  type DestinationContext,
  type TableShape,
} from '@millrace/contracts';
import type { KafkaClient } from '@millrace/kafka';
import type { SchemaRegistry } from '@millrace/schema-registry';
import { openKafka, openRegistry } from '../connection/clients';
import { termsOf } from './config';
import { DeliveryOccasion } from './debezium/occasion';
import { UnexpectedNull } from './encoding/row-writer';
import { Outgoing } from './outgoing';
import { Routing } from './routing';
import { namesOneTable } from './source-facts';
import { Tables } from './tables';
import { Topics } from './topics';

export class KafkaWriter implements Destination {
  private readonly reader: EventReader;
  private readonly occasion: DeliveryOccasion;
  private readonly tables: Tables;
  private readonly topics: Topics;
  private readonly outgoing: Outgoing;
  /** When a delivery is written again around a bad row, the parts that have gone do not go twice. */
  private sentThrough = BEFORE_ALL;

  private constructor(
    private readonly context: DestinationContext,
    private readonly routing: Routing,
    private readonly kafka: KafkaClient,
    private readonly registry: SchemaRegistry | undefined,
  ) {
    const { writer, origin, signal } = context;
    this.reader = new EventReader(writer, termsOf(routing.config).lastEventWins);
    this.occasion = new DeliveryOccasion(namesOneTable(origin));
    this.tables = new Tables({ routing, origin, reader: this.reader, occasion: this.occasion, registry });
    this.topics = new Topics(kafka, routing, signal);
    this.outgoing = new Outgoing(kafka, routing.config.compression, signal);
  }

  static async open(context: DestinationContext): Promise<KafkaWriter> {
    const { connection, sync, origin, signal } = context;
    const routing = new Routing(sync.destination, origin.listener?.namespace);
    const registry =
      routing.config.encoding === 'avro' ? openRegistry(connection, 'destination.encoding', signal) : undefined;
    return new KafkaWriter(context, routing, await openKafka(connection), registry);
  }

  async write({ changes }: Delivery): Promise<void> {
    this.context.signal.throwIfAborted();
    this.occasion.begin(changes);
    for (let isSent = false; !isSent;) {
      const events = this.reader.eventsOf(changesAfter(changes, this.sentThrough));
      await this.prepareFor(events);
      isSent = await this.send(events);
    }
  }

  async close(): Promise<void> {
    this.kafka.close();
    await this.registry?.close();
  }

  private async prepareFor(events: readonly RowChange[]): Promise<void> {
    const shapes = new Set<TableShape>();
    for (const { table } of events) shapes.add(table);
    await this.tables.ensure(shapes);
    const names = new Set<string>();
    for (const event of events) {
      if (!shapes.has(event.table)) continue;
      const records = this.tables.of(event.table);
      if (records.kindsOf(event).length === 0) continue;
      names.add(records.topicOf(event));
      if (records.hasOneTopic && shapes.delete(event.table) && shapes.size === 0) break;
    }
    await this.topics.ensure(names);
  }

  /** Spells the next part while the last one is in flight. Gives false if a table must first be compiled anew. */
  private async send(events: readonly RowChange[]): Promise<boolean> {
    const { outgoing } = this;
    let inFlight: Promise<void> | undefined;
    let at = 0;
    try {
      for (; at < events.length; at++) {
        this.add(events[at]);
        if (!outgoing.isFull || at + 1 === events.length) continue;
        // Events that share a position share a part.
        const through = positionOf(events[at]);
        if (positionOf(events[at + 1]) === through) continue;
        await inFlight;
        inFlight = outgoing.send().then(() => void (this.sentThrough = through));
        // Its failure is met at the next `await`.
        inFlight.catch(() => undefined);
        // Lets the request leave.
        await setImmediate();
      }
      await inFlight;
      await outgoing.send();
      return true;
    } catch (error) {
      outgoing.discard();
      await inFlight;
      if (!(error instanceof UnexpectedNull)) throw error;
      this.tables.allowNull(events[at].table, error.column);
      return false;
    }
  }

  private add(event: RowChange): void {
    const records = this.tables.of(event.table);
    const kinds = records.kindsOf(event);
    const topic = kinds.length > 0 ? this.topics.get(records.topicOf(event)) : undefined;
    if (event.op === 'truncate' && (!topic || topic.isCompacted)) return this.warnOfTruncate(event.table);
    if (topic) for (const kind of kinds) this.outgoing.add(topic, records.become(event, kind));
  }

  private warnOfTruncate(table: TableShape): void {
    if (this.routing.config.outbox) return;
    const warning = `${dottedName(table)} was truncated, and no record says so: its topic still has the rows.`;
    this.context.report({ warnings: { [`truncated ${dottedName(table)}`]: warning } });
  }
}
