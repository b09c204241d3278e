import type { Batch, CaptureContext, Cursor, Source } from '@millrace/contracts';
import { Bell, SilenceWatch, SOURCE_SILENCE_MS } from '@millrace/pipeline';
import { ReplicationStream, Session, type Lsn } from '@millrace/postgres-client';
import { openReplication, readServer, sourceRequirements } from '../connection/server';
import { completeShapes } from './complete-shapes';
import { LogBuffer } from './log-buffer';
import { commitOf, type LogCursor } from './log-cursor';
import { findLogStart, startCommandOf, type LogStart } from './log-start';
import { PgoutputDecoder, type Relation } from './pgoutput-decoder';
import { watchPublication } from './publication-watch';
import { readerNameOf } from './slot-owner';
import { sourceSessionOptions } from './source-session';

/** Every published change and marker of one database, from a slot of its own. */
export class LogSource implements Source {
  readonly batches: AsyncIterable<Batch>;
  private readonly bell: Bell;
  private readonly buffer: LogBuffer;
  private readonly decoder: PgoutputDecoder;
  private readonly stream: ReplicationStream;
  private readonly heartbeatTimer: NodeJS.Timeout | undefined;
  private readonly publicationTimer: NodeJS.Timeout;
  private readonly newRelations: Relation[] = [];
  private heartbeat: 'idle' | 'asked' | 'answered' = 'idle';
  private failure: Error | undefined;
  private commit: string | null = null;

  private constructor(
    private readonly context: CaptureContext,
    replication: Session,
    timeoutMs: number,
    { cursor, gap }: LogStart,
  ) {
    this.bell = new Bell(context.signal);
    this.buffer = new LogBuffer(cursor);
    this.decoder = new PgoutputDecoder(cursor.epoch, context.resourceName, {
      onChange: (change) => this.buffer.add(change),
      onCommit: (end) => this.buffer.reach(end, this.commit),
      onRelation: (relation) => this.newRelations.push(relation),
    });
    const silence = new SilenceWatch('source', context.report);
    this.stream = new ReplicationStream(replication, startCommandOf(context, cursor), timeoutMs, {
      onMessage: (bytes, start, end) => {
        this.commit = commitOf(bytes, start);
        this.decoder.decode(bytes, start, end);
      },
      onKeepalive: (lsn) => this.onKeepalive(lsn),
      onRead: () => {
        if (this.buffer.hasBatch) this.bell.ring();
        return !this.buffer.isFull;
      },
      onSilence: (ms) => (ms < SOURCE_SILENCE_MS ? silence.heard() : silence.silentFor(ms)),
      onError: (error) => this.fail(error),
    });
    if (context.heartbeatIntervalMs > 0) {
      this.heartbeat = 'asked';
      this.heartbeatTimer = setInterval(() => this.askHeartbeat(), context.heartbeatIntervalMs);
    }
    this.publicationTimer = watchPublication(context, cursor.publicationId, (error) => {
      this.fail(error);
      this.stream.close();
    });
    this.batches = this.read({ ...this.buffer.take(), gap });
  }

  static async open(context: CaptureContext): Promise<LogSource> {
    const { signal, settings } = sourceSessionOptions(context.signal);
    return Session.with(context.connection, { signal, settings, fresh: true }, async (catalog) => {
      const server = await readServer(catalog);
      for (const { require } of sourceRequirements(context.connection)) require(server);
      // Its signal covers the start alone: after a stop, the stream still has the last acknowledgement to send.
      const starting = new AbortController();
      const cancel = (): void => starting.abort();
      context.signal.addEventListener('abort', cancel);
      try {
        const replication = await openReplication(context.connection, {
          signal: starting.signal,
          applicationName: readerNameOf(context),
          settings: { ...settings, lock_timeout: '0' },
        });
        const { timeoutMs } = await replication.queryOne<{ timeoutMs: number }>(
          `select setting::int as "timeoutMs" from pg_settings where name = 'wal_sender_timeout'`,
        );
        const start = await findLogStart({ catalog, replication, serverVersion: server.version }, context);
        return new LogSource(context, replication, timeoutMs, start);
      } catch (error) {
        cancel();
        throw error;
      } finally {
        context.signal.removeEventListener('abort', cancel);
      }
    });
  }

  acknowledge(cursor: Cursor): void {
    const acknowledged = cursor as LogCursor | null;
    // A position from before a gap means nothing to this slot.
    if (acknowledged?.epoch === this.buffer.epoch) this.stream.confirm(acknowledged.lsn);
  }

  close(): Promise<void> {
    clearInterval(this.heartbeatTimer);
    clearInterval(this.publicationTimer);
    this.stream.close();
    return Promise.resolve();
  }

  private fail(error: Error): void {
    this.failure ??= error;
    this.bell.ring();
  }

  private askHeartbeat(): void {
    if (this.heartbeat === 'idle') this.heartbeat = 'asked';
    this.stream.askPosition();
  }

  /** While the published tables are idle, only this moves the slot past other tables' WAL. */
  private onKeepalive(lsn: Lsn): void {
    if (this.decoder.isInTransaction) return;
    this.buffer.reach(lsn);
    if (this.heartbeat !== 'asked') return;
    this.heartbeat = 'answered';
    this.bell.ring();
  }

  private async *read(first: Batch): AsyncGenerator<Batch> {
    const { connection, signal, report } = this.context;
    yield first;
    for (;;) {
      signal.throwIfAborted();
      if (!this.buffer.hasBatch && this.heartbeat !== 'answered') {
        if (this.failure) throw this.failure;
        await this.bell.wait();
        continue;
      }
      const batch = this.buffer.take();
      if (this.heartbeat === 'answered') {
        this.heartbeat = 'idle';
        report({ lastHeartbeatAt: new Date().toISOString() });
        this.context.onHeartbeat?.(JSON.stringify({ lsn: (batch.cursor as LogCursor).lsn }));
      }
      const relations = this.newRelations.splice(0);
      if (!this.buffer.isFull) this.stream.resume();
      if (relations.length > 0) {
        await Session.with(connection, sourceSessionOptions(signal), (session) => completeShapes(session, relations));
      }
      yield batch;
    }
  }
}
