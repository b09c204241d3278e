import {
  BATCH_BYTES,
  MillraceError,
  type Change,
  type Row,
  type SourceContext,
  type TableShape,
} from '@millrace/contracts';
import { showTable } from '@millrace/postgres-client';
import { fillUnchanged, hasUnchanged } from '@millrace/values';
import { asOutdated, exposureIn } from './hidden-columns';
import type { LazySession } from './lazy-session';
import type { KnownTable, Ledger } from './ledger';
import { adoptShape } from './own-shapes';
import { ReadBack } from './read-back';
import type { TableCopy } from './table-copy';
import { digestOfShape } from './table-stamp';

/** How far past an update to look for others of its table that need the same fetch. */
const LOOK_AHEAD = 4096;

interface Adoption {
  readonly known: KnownTable;
  readonly shape: TableShape;
}

/** Picks a listener's changes out of a database's log, and fetches the unchanged values that they need. */
export class StreamSelector {
  /** Tables that the log has shown with other columns than the ledger has, and whether those could not be told apart. */
  readonly reshaped = new Map<string, boolean>();
  private readonly adoptions = new WeakMap<TableShape, Adoption | null>();
  private readonly readBacks = new Map<string, ReadBack>();
  private readonly fetched = new Map<Change, Row | undefined>();
  readonly tableIds: readonly string[];

  constructor(
    private readonly context: SourceContext,
    private readonly session: LazySession,
    private readonly ledger: Ledger,
    private readonly copy: TableCopy | undefined,
    /** The shapes that have been compared with the catalog. */
    private readonly weighed: WeakSet<TableShape>,
  ) {
    this.tableIds = Object.keys(ledger.tables);
  }

  /** Undefined if it is none of the listener's. */
  adopt(change: Change): Change | undefined {
    let adoption = this.adoptions.get(change.table);
    if (adoption === undefined) this.adoptions.set(change.table, (adoption = this.meet(change.table)));
    if (!adoption || (adoption.known.key.length === 0 && change.op !== 'insert')) return undefined;
    return adoption.shape === change.table ? change : { ...change, table: adoption.shape };
  }

  /** Without a copy the destination may lack any row. */
  lacksValues(change: Change): boolean {
    if (change.op !== 'update' || !hasUnchanged(change.after as Row)) return false;
    const mayLackRow = !this.ledger.tables[change.table.id].copied || this.mayHaveMoved(change);
    return this.context.needs.wantsWholeRow(change, mayLackRow);
  }

  /** The change at `at`, adopted, with the values that it lacks. */
  async complete(changes: readonly Change[], at: number, change: Change): Promise<Change> {
    if (!this.fetched.has(changes[at])) await this.fetchAhead(changes, at);
    const [current, supplied] = [this.fetched.get(changes[at]), change.after as Row];
    this.fetched.delete(changes[at]);
    if (this.mayHaveMoved(change)) this.copy?.movedRowsOf(change.table.id)?.noteFetched(change);
    return current ? { ...change, after: fillUnchanged(supplied, current), supplied } : change;
  }

  private mayHaveMoved(change: Change): boolean {
    return this.copy?.movedRowsOf(change.table.id)?.mayBeMissing(change) ?? false;
  }

  private meet(streamed: TableShape): Adoption | null {
    const known = this.ledger.tables[streamed.id] as KnownTable | undefined;
    if (!known) return null;
    if (!this.weighed.has(streamed) && !known.gone && digestOfShape(streamed) !== known.stamp.shape)
      this.reshaped.set(
        streamed.id,
        this.reshaped.get(streamed.id) || streamed.columns.some(({ id }) => id === undefined),
      );
    this.weighed.add(streamed);
    const shape = adoptShape(streamed, known);
    if (shape) return { known, shape: this.fitted(shape, known) };
    if (this.copy?.awaits(streamed.id)) return null;
    throw new MillraceError(
      'TABLE_HAS_NO_KEY',
      `The log holds changes of ${showTable(known)} from before it had its key.`,
      {
        fix: 'Reset the listener, and enable it.',
      },
    );
  }

  /** If the config fits neither, whatever shapes its changes says why. */
  private fitted(shape: TableShape, known: KnownTable): TableShape {
    const { needs } = this.context;
    const fitting = (named: TableShape): boolean => !needs.misfitOf(named) && !exposureIn(needs, named, known);
    if (fitting(shape)) return shape;
    const outdated = asOutdated(shape, known);
    if (fitting(outdated)) return outdated;
    const exposure = needs.misfitOf(shape) ? undefined : exposureIn(needs, shape, known);
    if (exposure) throw exposure;
    return shape;
  }

  /** For the table's next updates that lack values, up to another shape, or a marker, which changes which do. */
  private async fetchAhead(changes: readonly Change[], from: number): Promise<void> {
    const { table } = changes[from];
    const readBack = this.readBacks.get(table.id) ?? new ReadBack(this.context);
    this.readBacks.set(table.id, readBack);
    const updates: Change[] = [];
    for (const change of changes.slice(from, from + LOOK_AHEAD)) {
      if (
        change.op === 'marker' ||
        updates.length >= readBack.capacity ||
        (change.table.id === table.id && change.table !== table)
      )
        break;
      if (change.table === table && this.lacksValues(this.adopt(change) as Change)) updates.push(change);
    }
    const rows = await readBack.fetch(
      await this.session.get(),
      updates.map((update) => this.adopt(update) as Change),
    );
    // Each table may have a batch's worth waiting, so those of the others go once there are many bytes.
    let bytes = 0;
    for (const row of this.fetched.values()) bytes += row?.length ?? 0;
    if (bytes > BATCH_BYTES) this.fetched.clear();
    rows.forEach((row, index) => this.fetched.set(updates[index], row));
  }
}
