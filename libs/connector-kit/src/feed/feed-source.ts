import { setImmediate as nextTurn } from 'node:timers/promises';
import {
  MillraceError,
  actionOf,
  messageOf,
  problemOf,
  type Batch,
  type Cursor,
  type Json,
  type Source,
  type SourceContext,
} from '@millrace/contracts';
import { SilenceWatch } from '@millrace/pipeline';
import type { FeedBatch, SourceDefinition } from '../source-definition';
import { ChoreBatches } from './chore-batches';
import { EventBatches } from './event-batches';
import { EventReplay } from './event-replay';
import type { FeedCursor } from './feed-cursor';
import { FeedLog } from './feed-log';
import { FeedSession } from './feed-session';
import { FeedStream } from './feed-stream';
import { beginning, resumption } from './start-cursor';

/** After a batch of so many events more are likely to wait, and get as much time as a copy has had. */
const BUSY_EVENTS = 100;
/** What an idle feed has not given again by then, such as a row that has changed since, it never will. */
const SENT_LIST_MS = 600_000;
const SETTLED_MS = 5_000;

/** A listener's changes, from a feed. It paces copies and heartbeats between the feed's batches. */
export class FeedSource implements Source {
  readonly batches: AsyncIterable<Batch> = this.read();
  private readonly openedAt = performance.now();
  /** The cursors made since it last began to listen. */
  private current = new WeakSet<FeedCursor>();
  /** Those of heartbeats, until they are saved and announced. */
  private readonly heartbeats = new WeakSet<FeedCursor>();
  /** Outlives a stream, so that the next one's answer ends its stall. */
  private readonly silence = new SilenceWatch('source', (update) => this.context.report(update));
  private stream: FeedStream | undefined;
  private chores: ChoreBatches | undefined;
  private movedAt = performance.now();

  private constructor(
    private readonly definition: SourceDefinition,
    private readonly context: SourceContext,
    private session: FeedSession,
    private readonly log: FeedLog,
  ) {}

  static async open(definition: SourceDefinition, context: SourceContext): Promise<FeedSource> {
    const session = await FeedSession.open(definition, context);
    try {
      const [misfit] = session.described.map((shape) => context.needs.misfitOf(shape));
      if (misfit) throw misfit;
      const cursor = await (context.cursor === null ? beginning : resumption)(definition, context, session);
      return new FeedSource(definition, context, session, new FeedLog(context, cursor));
    } catch (error) {
      await session.close();
      throw error;
    }
  }

  /** From saved cursors alone: `Running` is a promise, which must outlive a crash. */
  acknowledge(saved: Cursor): void {
    const cursor = saved as FeedCursor;
    if (!this.current.has(cursor)) return;
    const { feed, chores } = cursor;
    this.session.feed.acknowledge?.(feed);
    const tables = Math.min(chores?.copies ?? 0, 1);
    const copy = chores && {
      rows: chores.rows,
      estimatedRows: chores.estimatedRows,
      tables,
      tablesDone: chores.table ? 0 : tables,
      request: chores.request,
      endsAt: chores.endsAt,
    };
    this.context.report({ state: 'Running', copy });
    if (!this.heartbeats.delete(cursor)) return;
    this.context.report({ lastHeartbeatAt: new Date().toISOString() });
    this.context.onHeartbeat?.(this.definition.heartbeatKeyOf?.(feed) ?? JSON.stringify(feed));
  }

  async close(): Promise<void> {
    this.stream?.stop();
    await Promise.all([this.session.close(), this.chores?.close()]);
  }

  private async *read(): AsyncGenerator<Batch> {
    const { definition, context, log } = this;
    for (let [isNew, lostAt] = [context.cursor === null, -Infinity]; ; [isNew, lostAt] = [true, performance.now()]) {
      try {
        for await (const batch of this.listen(isNew)) {
          this.current.add(batch.cursor as FeedCursor);
          yield batch;
        }
      } catch (error) {
        if (log.drafted && problemOf(error).code === 'TOO_MANY_DEAD_LETTERS') yield log.drafted.cutShort();
        if (actionOf(error) !== 'reset') throw error;
        // The pump's back-off has to come between new starts that are lost at once.
        if (performance.now() - lostAt < SETTLED_MS) throw new MillraceError('SOURCE_UNAVAILABLE', messageOf(error));
        this.current = new WeakSet();
        context.report({ state: 'Starting' });
        await this.close();
        this.session = await FeedSession.open(definition, context);
        log.cursor = await beginning(definition, context, this.session, { cursor: log.cursor, gap: problemOf(error) });
      }
    }
  }

  private async *listen(isNew: boolean): AsyncGenerator<Batch> {
    const { context, log, session } = this;
    const events = new EventBatches(log, session);
    const requests = await context.requestsAfter(log.cursor.chores?.done ?? 0);
    const open = (): Promise<FeedSession> => FeedSession.open(this.definition, { ...context, report: undefined });
    const chores = new ChoreBatches(log, session, requests, (request) => new EventReplay(log, events, open, request));
    this.chores = chores;
    const stream = (this.stream = new FeedStream(session, log.cursor.feed, this.silence));
    const first = (await stream.take()) as FeedBatch<Json>;
    if (log.cursor.rereads) yield log.announceRereading(session.shape);
    // A feed may know its place better once it listens.
    yield log.moveTo(isNew && first.events.length === 0 ? { ...log.cursor, feed: first.cursor } : log.cursor);
    if (first.events.length > 0) yield await events.of(first);

    for (let [streamUntil, isBusy] = [0, false]; ;) {
      context.signal.throwIfAborted();
      const timeLeft = isBusy ? Math.max(0, streamUntil - performance.now()) : 0;
      const batch = await stream.take(chores.isDue ? timeLeft : undefined);
      isBusy = (batch?.events.length ?? 0) >= BUSY_EVENTS;
      if (batch && chores.awaited) chores.awaited.isReached ||= this.reaches(batch, chores.awaited);
      if (batch?.events.length) {
        this.movedAt = performance.now();
        yield await events.of(batch);
      } else if (batch) {
        yield* this.idle(batch.cursor);
      }
      if (chores.isDue && (!isBusy || performance.now() >= streamUntil)) {
        const startedAt = performance.now();
        yield await chores.next();
        streamUntil = 2 * performance.now() - startedAt;
      }
      // A feed that answers from memory must not keep timers and sockets waiting.
      await nextTurn();
    }
  }

  /** Batches leave in order, so a heartbeat is saved only after all the events before it. */
  private *idle(feed: Json): Generator<Batch> {
    const { log } = this;
    const { heartbeatIntervalMs } = this.context;
    const now = performance.now();
    if (now - this.openedAt > SENT_LIST_MS && log.cursor.chores?.endsAt !== null) log.sent.clear();
    if (heartbeatIntervalMs === 0 || now - this.movedAt < heartbeatIntervalMs) return;
    this.movedAt = now;
    const heartbeat = log.moveTo({ ...log.cursor, feed });
    this.heartbeats.add(log.cursor);
    yield heartbeat;
  }

  private reaches({ events, cursor }: FeedBatch<Json>, { head, sinceMs }: { head: Json; sinceMs: number }): boolean {
    const { feed } = this.session;
    if (feed.reaches) return feed.reaches(cursor, head);
    return events.length === 0 || events.some((event) => 'atMs' in event && (event.atMs ?? 0) > sinceMs);
  }
}
