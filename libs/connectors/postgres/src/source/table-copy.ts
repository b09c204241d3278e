import type { Change, SourceContext, Transaction } from '@millrace/contracts';
import { CHUNK_BYTES, type Session } from '@millrace/postgres-client';
import { findBoundary, isForStream } from './keyless-chunks';
import type { CopyCursor, Ledger, Task } from './ledger';
import { describeById } from './listener-tables';
import { emitMarker } from './marker';
import type { MovedRows } from './moved-rows';
import { StreamedTransactions } from './visibility';
import { Release } from './release';
import { isKeyless } from './source-table';
import { TaskReader, type Step } from './task-reader';

/** So many small tables may share one marker. */
const MAX_TASKS_HELD = 100;

/** Does a ledger's tasks while the changes stream: read chunks, emit a marker, and release them when that comes back. */
export class TableCopy {
  private readonly streamed = new StreamedTransactions();
  private readonly tablesToCopy: Map<string, number>;
  /** By table, of the tasks that have been begun. */
  private readonly readers = new Map<string | undefined, TaskReader>();
  /** `steps` are by table, for those of the next `count` tasks that read one. */
  private held: { steps: Map<string, Step>; count: number; marker: string } | undefined;

  constructor(
    private readonly context: SourceContext,
    private readonly ledger: Ledger,
    public cursor: CopyCursor,
  ) {
    this.tablesToCopy = new Map(
      ledger.tasks.flatMap((task, at) => (task.kind === 'table' ? [[task.tableId, at]] : [])),
    );
    const current = ledger.tasks.at(cursor.task);
    if (current) this.readerOf(current);
  }

  get isHolding(): boolean {
    return this.held !== undefined;
  }

  /** Whether the table's copy is yet to start. */
  awaits(tableId: string): boolean {
    const at = this.tablesToCopy.get(tableId) ?? -1;
    return at > this.cursor.task || (at === this.cursor.task && !this.cursor.progress.started);
  }

  /** Whether the copy has, or will have, this insert into a keyless table. */
  covers({ table, transaction }: Change): boolean {
    const at = this.tablesToCopy.get(table.id) ?? -1;
    const { task, progress } = this.cursor;
    return at > task || (at === task && !(progress.boundary && isForStream(progress.boundary, transaction)));
  }

  /** Until then a keyless table's boundary may not have been saved. */
  awaitsFirstPage(tableId: string): boolean {
    return this.tablesToCopy.get(tableId) === this.cursor.task && !this.cursor.progress.stored;
  }

  movedRowsOf(tableId: string): MovedRows | undefined {
    return this.readers.get(tableId)?.moved;
  }

  observe(change: Change): void {
    this.streamed.note(change);
    this.held?.steps.get(change.table.id)?.held.apply(change);
  }

  forgetVisible(session: Session): Promise<void> {
    return this.streamed.forgetVisible(session);
  }

  /** After `forgetVisible`, reads the next chunks if none is held. Gives what stands in the way, if anything does. */
  async advance(session: Session): Promise<'invisible change' | 'changed table' | null> {
    if (this.held) return null;
    if (!this.streamed.areVisible) return 'invisible change';

    const { task: first, progress } = this.cursor;
    const tasks = this.ledger.tasks.slice(first, first + (progress.started ? 1 : MAX_TASKS_HELD));
    const tables = await describeById(
      session,
      this.context.topic,
      tasks.flatMap(({ tableId }) => tableId ?? []),
    );
    const steps = new Map<string, Step>();
    let [count, bytes] = [0, 0];
    for (const task of tasks) {
      if (task.kind === 'changes' || task.kind === 'forget') {
        count++;
        if (task.kind === 'changes') break;
        continue;
      }
      const [table, known] = [tables.get(task.tableId), this.ledger.tables[task.tableId]];
      const isAsKnown =
        table?.schema === known.schema && table.name === known.name && isKeyless(table) === (known.key.length === 0);
      if (!isAsKnown || steps.has(table.id)) break;
      if (progress.started && isKeyless(table) && !progress.boundary)
        this.cursor = { ...this.cursor, progress: { ...progress, boundary: await findBoundary(session, table) } };
      const step = await this.readerOf(task).read(session, table, count++ === 0 ? this.cursor.progress : {});
      steps.set(table.id, step);
      if (!step.isLast || (bytes += step.bytes) >= CHUNK_BYTES) break;
    }
    if (count === 0) return 'changed table';
    this.held = { steps, count, marker: await emitMarker(session, this.context.resourceName) };
    return null;
  }

  /** If the marker closes the held chunks, gives their rows at its position, in parts after each of which `cursor` holds. */
  *release(transaction: Transaction, markerText: string): Generator<Change[]> {
    if (markerText !== this.held?.marker) return;
    const { steps, count } = this.held;
    this.held = undefined;
    const release = new Release(transaction, this.cursor);
    for (const task of this.ledger.tasks.slice(this.cursor.task, this.cursor.task + count)) {
      const parts =
        task.kind === 'changes'
          ? release.changes(task.changes)
          : task.kind === 'forget'
            ? release.nothing()
            : release.step(
                task,
                steps.get(task.tableId) as Step,
                this.readerOf(task).moved,
                this.ledger.tables[task.tableId].proven,
              );
      for (const part of parts) {
        this.cursor = { ...release.cursor, isDone: release.cursor.task >= this.ledger.tasks.length };
        if (part.length > 0) yield part;
      }
      if (this.ledger.tasks[this.cursor.task] === task) break;
    }
    const current = this.ledger.tasks.at(this.cursor.task);
    for (const [tableId, reader] of this.readers) if (reader.task !== current) this.readers.delete(tableId);
  }

  private readerOf(task: Task): TaskReader {
    let reader = this.readers.get(task.tableId);
    if (reader?.task !== task) this.readers.set(task.tableId, (reader = new TaskReader(this.context, task)));
    return reader;
  }
}
