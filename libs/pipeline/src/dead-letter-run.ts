import { MillraceError, carriesRow, type Change, type Problem } from '@millrace/contracts';

/** So many bad rows in a row mean that the table or the config is at fault, not the rows. */
export const MAX_IN_A_ROW = 100;

export type SetAside = (change: Change, problem: Problem) => Promise<void>;

/** Sets rows aside, until too many of one table come without a good one of that table between them. */
export class DeadLetterRun {
  constructor(
    private readonly setAside: SetAside,
    private readonly lengths = new Map<string, number>(),
  ) {}

  /** A row that was asked for, as by a replay, may fail again without stopping anything. */
  refuses({ table, requested }: Change): boolean {
    return !requested && (this.lengths.get(table.id) ?? 0) >= MAX_IN_A_ROW;
  }

  async add(change: Change, problem: Problem): Promise<void> {
    const { schema, name } = change.table;
    if (this.refuses(change))
      throw new MillraceError(
        'TOO_MANY_DEAD_LETTERS',
        `${MAX_IN_A_ROW} rows in a row of ${schema}.${name} were set aside.`,
      );
    this.count(change);
    await this.setAside(change, problem);
  }

  /** Sets the rejected among the changes aside, up to the first that it refuses. They count once they are passed. */
  async addAhead(changes: readonly Change[], rejected: ReadonlyMap<Change, Problem>): Promise<Set<Change>> {
    const [ahead, added] = [new DeadLetterRun(this.setAside, new Map(this.lengths)), new Set<Change>()];
    for (const change of changes) {
      const problem = rejected.get(change);
      if (!problem) ahead.end(change);
      else if (ahead.refuses(change)) break;
      else await ahead.add(change, problem).then(() => added.add(change));
    }
    return added;
  }

  /** Call it for changes that were written, but for those among them that `addAhead` gave. */
  pass(changes: readonly Change[], added?: ReadonlySet<Change>): void {
    if (!added && this.lengths.size === 0) return;
    for (const change of changes) {
      if (added?.has(change)) this.count(change);
      else this.end(change);
    }
  }

  /** Call it for each change that got through. */
  end(change: Change): void {
    if (this.lengths.size > 0 && carriesRow(change)) this.lengths.delete(change.table.id);
  }

  private count({ table, requested }: Change): void {
    if (!requested) this.lengths.set(table.id, (this.lengths.get(table.id) ?? 0) + 1);
  }
}
