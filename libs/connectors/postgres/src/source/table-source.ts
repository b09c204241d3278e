import { isOutage, type Batch, type Cursor, type Source, type SourceContext } from '@millrace/contracts';
import { Bell } from '@millrace/pipeline';
import { Session } from '@millrace/postgres-client';
import { CrowdPace } from './crowd-pace';
import { LazySession } from './lazy-session';
import type { ListenerCursor } from './ledger';
import { LogSource } from './log-source';
import { sourceSessionOptions } from './source-session';
import { TableListener } from './table-listener';
import { TableRoster } from './table-roster';

const POLL_MS = 50;
const MAX_POLL_MS = 1000;

/** A listener's changes, from a log of its own or a shared one. It paces the listener's steps between the log's batches. */
export class TableSource implements Source {
  readonly batches: AsyncIterable<Batch> = this.read();
  private readonly bell: Bell;
  private readonly pace = new CrowdPace();
  private recheckTimer = this.recheckLater();
  private arrived: { batch: Batch } | { error: unknown } | undefined;
  private inDoubt = false;
  private pollMs = POLL_MS;
  private advanceAt = 0;
  private prunedTo: string | undefined;

  private constructor(
    private readonly context: SourceContext,
    private readonly roster: TableRoster,
    private readonly session: LazySession,
    private readonly listener: TableListener,
    private readonly log: Source,
  ) {
    this.bell = new Bell(context.signal);
  }

  static async open(context: SourceContext): Promise<TableSource> {
    const session = new LazySession(context);
    try {
      const saved = context.cursor as ListenerCursor | null;
      const roster = await TableRoster.open(context, saved);
      const listener = new TableListener(context, session, roster, saved);
      // One that may not start makes no slot.
      if (!saved) await listener.revise();
      const logCursor = saved?.log ?? null;
      const log = await (context.openSharedLog?.(logCursor) ?? LogSource.open({ ...context, cursor: logCursor }));
      return new TableSource(context, roster, session, listener, log);
    } catch (error) {
      session.release();
      throw error;
    }
  }

  acknowledge(cursor: Cursor): void {
    if (cursor === null) return;
    const { log, ledger } = cursor as ListenerCursor;
    this.log.acknowledge(log);
    if (ledger === this.roster.ledgerId) this.reportProgress(cursor as ListenerCursor);
    // If this fails, the next takes them too.
    if (ledger !== this.prunedTo) this.context.ledgers.prune((this.prunedTo = ledger)).catch(() => undefined);
  }

  async close(): Promise<void> {
    clearTimeout(this.recheckTimer);
    this.pace.leave();
    this.session.release();
    await this.log.close();
  }

  /** From saved cursors alone: `Running` is a promise, which must outlive a crash. */
  private reportProgress({ ready, copy }: ListenerCursor): void {
    const state = ready ? 'Running' : 'Starting';
    if (!copy) return this.context.report({ state, copy });
    const { rows, estimatedRows, tables, tablesDone, request, isDone, sent } = copy;
    this.context.report({
      state,
      copy: { rows, estimatedRows, tables, tablesDone, request, endsAt: isDone ? sent : null },
    });
  }

  private async *read(): AsyncGenerator<Batch> {
    const log = this.log.batches[Symbol.asyncIterator]();
    const request = (): void =>
      void log
        .next()
        .then(
          ({ value }) => ({ batch: value as Batch }),
          (error: unknown) => ({ error }),
        )
        .then((arrived) => {
          this.arrived = arrived;
          this.bell.ring();
        });

    // The log's first batch says whether there is a gap, which explains more than a missing table would.
    const first = (await log.next()).value as Batch;
    const saved = this.context.cursor as ListenerCursor | null;
    if (saved && !first.gap) await this.listener.revise();
    if (saved?.ledger === this.roster.ledgerId && !first.gap) this.reportProgress(saved);
    yield* this.listener.select(first);
    if (!this.listener.isSettling) this.session.release();
    request();
    for (;;) {
      this.context.signal.throwIfAborted();
      if (this.inDoubt) await this.resolveDoubt();
      if (this.listener.isSettling && performance.now() >= this.advanceAt) await this.advance();

      const arrived = this.arrived;
      if (!arrived) {
        const { dueInMs } = this.pace;
        if (this.pace.isDue) yield this.pace.release();
        else if (!this.context.signal.aborted) await this.bell.wait(this.listener.isSettling ? this.pollMs : dueInMs);
        continue;
      }
      if ('error' in arrived) throw arrived.error;
      this.arrived = undefined;
      request();
      const [wasSettling, { ledgerId }] = [this.listener.isSettling, this.roster];
      const neededChunk = this.listener.needsChunk;
      for await (const batch of this.listener.select(arrived.batch, this.pace.isCrowded)) {
        const isRoutine = !wasSettling && ledgerId === this.roster.ledgerId && !arrived.batch.gap;
        this.pace.hold(batch, arrived.batch.changes);
        if (!isRoutine || this.pace.isDue) yield this.pace.release();
      }
      if (this.listener.needsChunk && !neededChunk) this.advanceAt = 0;
      if ((wasSettling || ledgerId !== this.roster.ledgerId) && !this.listener.isSettling) this.session.release();
    }
  }

  private async advance(): Promise<void> {
    const startedAt = performance.now();
    const waitingFor = await this.listener.advance();
    this.context.report({ waitingFor });
    this.pollMs = waitingFor ? Math.min(this.pollMs * 1.2, MAX_POLL_MS) : POLL_MS;
    // The stream stands still during a step, so it gets most of the time while one has to be repeated.
    this.advanceAt = performance.now() + Math.max(this.pollMs, waitingFor ? 4 * (performance.now() - startedAt) : 0);
  }

  private recheckLater(): NodeJS.Timeout {
    return setTimeout(() => {
      this.recheckTimer = this.recheckLater();
      void this.recheck();
    }, this.pace.recheckMs);
  }

  /** Beside the stream, so that it costs no latency. Whatever it finds is looked at again between two batches. */
  private async recheck(): Promise<void> {
    const { connection, signal } = this.context;
    try {
      this.inDoubt = await Session.with(connection, sourceSessionOptions(signal), (session) =>
        this.roster.isOutdated(session),
      );
    } catch (error) {
      // An outage is the log's to report, and need not stop what is already in a shared one.
      this.inDoubt = !isOutage(error);
    }
    if (this.inDoubt) this.bell.ring();
  }

  private async resolveDoubt(): Promise<void> {
    this.inDoubt = false;
    await this.listener.revise();
    if (!this.listener.isSettling) this.session.release();
  }
}
