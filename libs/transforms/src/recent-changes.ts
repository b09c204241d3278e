import {
  RECENT_CHANGES,
  carriesRow,
  type Change,
  type SeenChanges,
  type TableShape,
  type TailTable,
  type TailWindow,
} from '@millrace/contracts';
import type { Shaper } from './shaper';
import { TailView, type Sighting } from './tail-view';

interface Limits {
  readonly count: number;
  readonly bytes: number;
}

/** For each of the two kinds. */
const UNWATCHED: Limits = { count: RECENT_CHANGES, bytes: 64 * 1024 };
const WATCHED: Limits = { count: 500, bytes: 384 * 1024 };
const CHANGE_BYTES = 160;
const COLUMN_BYTES = 96;

const isShown = (change: Change): boolean => carriesRow(change) || change.op === 'truncate';

/** Without old values, every update outside a set is sent as a delete, in case the row was in it. */
const isOutsideSet = (read: Change, sent: Change): boolean =>
  read.op === 'update' && sent.op === 'delete' && !!sent.uncertain;

/** A table's description is counted wherever the table changes, which is never less than it takes. */
function bytesOf({ before, after, table }: Sighting, neighbour: Sighting | undefined): number {
  const described = table === neighbour?.table ? 0 : table.columns.length * COLUMN_BYTES;
  return CHANGE_BYTES + (before?.length ?? 0) + (after?.length ?? 0) + described;
}

class Latest {
  total = 0;
  newestFirst: Sighting[] = [];

  /** Only those that will be kept are looked at. */
  add(changes: readonly Change[], limits: Limits, sight: (change: Change) => Sighting): void {
    if (changes.length === 0) return;
    this.total += changes.length;
    const kept: Sighting[] = [];
    const count = Math.min(limits.count, changes.length + this.newestFirst.length);
    for (let [age, bytes] = [0, 0]; age < count; age++) {
      const next =
        age < changes.length ? sight(changes[changes.length - 1 - age]) : this.newestFirst[age - changes.length];
      bytes += bytesOf(next, kept[age - 1]);
      if (bytes > limits.bytes && age > 0) break;
      kept.push(next);
    }
    this.newestFirst = kept;
  }
}

/** A listener's last few changes, for its tail. */
export class RecentChanges {
  /** It then keeps more. */
  isWatched = false;
  private readonly passed = new Latest();
  private readonly dropped = new Latest();
  private readonly views = new WeakMap<TableShape, TailView>();

  constructor(private readonly shaper: Shaper) {}

  get total(): number {
    return this.passed.total + this.dropped.total;
  }

  /** `sent` is what became of those that were `read`, in the same order. */
  readonly see = (read: readonly Change[], sent: readonly Change[]): void => {
    const [passed, dropped]: Change[][] = [[], []];
    let next = 0;
    for (const change of read) {
      const outcome = next < sent.length ? sent[next] : undefined;
      const isSent = outcome?.index === change.index && outcome.transaction === change.transaction;
      if (isSent) next++;
      if (isShown(change) && change.requested !== 'shaped')
        (isSent && isShown(outcome) && !isOutsideSet(change, outcome) ? passed : dropped).push(change);
    }
    const limits = this.isWatched ? WATCHED : UNWATCHED;
    this.passed.add(passed, limits, this.sight);
    this.dropped.add(dropped, limits, this.sight);
  };

  window(): Pick<TailWindow, 'tables' | 'passed' | 'dropped'> {
    const all = [...this.passed.newestFirst, ...this.dropped.newestFirst];
    const tables: TailTable[] = [...new Set(all.map(({ table }) => table))];
    const numbered = ({ total, newestFirst }: Latest): SeenChanges => ({
      total,
      changes: newestFirst.map((change) => ({ ...change, table: tables.indexOf(change.table) })).reverse(),
    });
    return { tables, passed: numbered(this.passed), dropped: numbered(this.dropped) };
  }

  private readonly sight = (change: Change): Sighting => {
    const { table } = change;
    let view = this.views.get(table);
    if (!view) this.views.set(table, (view = new TailView(table, this.shaper.of(table))));
    return view.of(change);
  };
}
