import {
  BATCH_BYTES,
  changesAfter,
  positionOf,
  sizeOf,
  type Batch,
  type Change,
  type Cursor,
  type Problem,
  type SourceContext,
  type TableShape,
} from '@millrace/contracts';
import type { LazySession } from './lazy-session';
import type { CopyCursor, Ledger, ListenerCursor } from './ledger';
import { emitMarker, textOfMarker } from './marker';
import { EarlierWriters } from './open-transactions';
import { WAITING_FOR_VISIBILITY } from './visibility';
import { resumedAt } from './release';
import { placesOfTables } from './shared-batch';
import { StreamSelector } from './stream-selector';
import { TableCopy } from './table-copy';
import type { TableRoster } from './table-roster';

/** A slot that is made after a marker never brings it. */
const READY_MARKER_REPEAT_MS = 5_000;
const REST_PER_REVISION = 5;

/** Turns a database's log into a listener's changes: publishes its tables, waits until that holds, and copies them. */
export class TableListener {
  private ready: boolean;
  private readonly readyMarkers = new Set<string>();
  private readyMarkerDueAt = 0;
  private reviseAt = 0;
  private isPublishing = false;
  private logCursor: Cursor;
  private writers = new EarlierWriters();
  private copy: TableCopy | undefined;
  private selector: StreamSelector | undefined;
  private readonly weighed = new WeakSet<TableShape>();

  constructor(
    private readonly context: SourceContext,
    private readonly session: LazySession,
    private readonly roster: TableRoster,
    saved: ListenerCursor | null,
  ) {
    this.ready = saved?.ready ?? false;
    this.logCursor = saved?.log ?? null;
    if (saved) this.takeUp(saved.copy && resumedAt(saved.copy, context.position));
  }

  get cursor(): ListenerCursor {
    return {
      log: this.logCursor,
      ledger: this.roster.ledgerId as string,
      ready: this.ready,
      copy: this.copy?.cursor ?? null,
    };
  }

  /** Whether `advance` has anything left to do. */
  get isSettling(): boolean {
    return !this.ready || this.isCopying || this.isPublishing;
  }

  /** Whether `advance` has to be called before more of the log is worth reading. */
  get needsChunk(): boolean {
    return this.ready && this.isCopying && !this.copy?.isHolding;
  }

  private get isCopying(): boolean {
    return this.copy?.cursor.isDone === false;
  }

  /** Looks at the catalog and the requests again. */
  async revise(gap: Problem | null = null): Promise<void> {
    const reshaped = [...(this.selector?.reshaped ?? [])];
    const blurred = new Set(reshaped.flatMap(([id, isBlurred]) => (isBlurred ? id : [])));
    this.selector?.reshaped.clear();
    const startedAt = performance.now();
    const revised = await this.roster.revise(await this.session.get(), this.copy?.cursor ?? null, gap, blurred);
    if (gap) {
      this.ready = false;
      this.context.report({ state: 'Starting' });
    }
    if (revised === 'stamps') this.selectAnew();
    else if (revised !== 'nothing') this.takeUp(revised.copy);
    this.reviseAt = performance.now() + REST_PER_REVISION * (performance.now() - startedAt);
  }

  /** Takes the next step towards being ready, or with the copy. Gives what it is waiting for. */
  async advance(): Promise<string | null> {
    const session = await this.session.get();
    await this.copy?.forgetVisible(session);
    if (this.isPublishing) {
      const waitingFor = await this.roster.publish(session);
      if (waitingFor) return waitingFor;
      this.isPublishing = false;
    }
    const waitingFor = await this.writers.waitingFor(session, Object.keys((this.roster.ledger as Ledger).tables));
    if (waitingFor) return waitingFor;

    if (!this.ready && performance.now() >= this.readyMarkerDueAt) {
      this.readyMarkers.add(await emitMarker(session, this.context.resourceName));
      this.readyMarkerDueAt = performance.now() + READY_MARKER_REPEAT_MS;
    }
    const obstacle = this.ready && this.isCopying ? await this.copy?.advance(session) : null;
    if (obstacle === 'changed table') await this.revise();
    return obstacle === 'invisible change' ? WAITING_FOR_VISIBILITY : null;
  }

  /** `isShared` if many other listeners are given the same batch. */
  async *select(batch: Batch, isShared = false): AsyncGenerator<Batch> {
    if (batch.gap) await this.revise(batch.gap);
    const selector = this.selector as StreamSelector;
    const repeats = batch.changes.length - changesAfter(batch.changes, this.context.position).length;
    let changes: Change[] = [];
    let fetchedBytes = 0;
    const places = isShared ? placesOfTables(batch.changes, selector.tableIds) : undefined;
    for (let step = 0; step < (places ?? batch.changes).length; step++) {
      const at = places ? places[step] : step;
      const streamed = batch.changes[at];
      if (streamed.op === 'marker') {
        for (const part of this.onMarker(streamed)) {
          yield { changes: changes.concat(part), through: positionOf(part[part.length - 1]), cursor: this.cursor };
          changes = [];
        }
      }
      let change = selector.adopt(streamed);
      if (!change || at < repeats) continue;
      if (selector.lacksValues(change))
        fetchedBytes += sizeOf((change = await selector.complete(batch.changes, at, change)));
      if (this.isCopying) change = this.besideCopy(change, this.copy as TableCopy);
      if (change) changes.push(change);
      if (fetchedBytes >= BATCH_BYTES) {
        yield { changes, through: positionOf(streamed), cursor: this.cursor };
        changes = [];
        fetchedBytes = 0;
      }
    }
    this.logCursor = batch.cursor;
    // Before the log's cursor passes the new shape, so that a crash cannot forget what it calls for.
    // What the catalog shows can wait for the timer, so that a migration of many tables does not survey them all for each.
    const { reshaped } = selector;
    if (reshaped.size > 0 && (performance.now() >= this.reviseAt || [...reshaped.values()].includes(true)))
      await this.revise();
    yield { changes, through: batch.through, cursor: this.cursor };
  }

  private besideCopy(change: Change, copy: TableCopy): Change | undefined {
    if (this.ready) copy.observe(change);
    if (change.table.key.length === 0) {
      if (copy.covers(change)) return undefined;
      return copy.awaitsFirstPage(change.table.id) ? { ...change, unrepeatable: true } : change;
    }
    return copy.awaits(change.table.id) && this.context.needs.mirrors(change.table)
      ? { ...change, early: true }
      : change;
  }

  private onMarker(marker: Change): Iterable<Change[]> {
    const text = textOfMarker(marker);
    if (!this.ready && this.readyMarkers.has(text)) {
      this.ready = true;
      // What has streamed by until now may not be visible yet.
      this.writers = new EarlierWriters();
    }
    return this.copy?.release(marker.transaction, text) ?? [];
  }

  private selectAnew(): void {
    this.selector = new StreamSelector(
      this.context,
      this.session,
      this.roster.ledger as Ledger,
      this.copy,
      this.weighed,
    );
  }

  /** Under a new ledger it goes on as after a restart. */
  private takeUp(copy: CopyCursor | null): void {
    const ledger = this.roster.ledger as Ledger;
    this.copy = copy ? new TableCopy(this.context, ledger, copy) : undefined;
    this.selectAnew();
    this.isPublishing = this.roster.unpublished.length > 0;
    this.writers = new EarlierWriters();
    this.readyMarkers.clear();
    this.readyMarkerDueAt = 0;
  }
}
