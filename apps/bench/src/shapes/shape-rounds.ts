import type { Arena } from '../arena';
import { checkingAuditTrail, timeBacklog } from '../loads/backlog';
import type { Usage } from '../meter';
import { findRow, insertRows } from '../sql';
import type { Shape } from './shape';

/** Enough that every lane gets one. */
const FENCES_OVER_LANES = 64;

/** One shape's rounds, on tables that a contender mirrors. */
export class ShapeRounds {
  private fences = 0;

  constructor(
    private readonly arena: Arena,
    private readonly shape: Shape,
    private readonly pids: readonly number[],
    private readonly deletesLate = false,
  ) {}

  async run(size: number): Promise<Usage> {
    const { arena, shape } = this;
    const names = shape.tables.map(({ name }) => name).join();
    await arena.onBoth(`truncate ${names}`);
    if (shape.fill) await arena.generate(shape.fill(size));
    await this.catchUp();
    await arena.onBoth(`vacuum analyze ${names}`);
    const usage = await checkingAuditTrail(arena.target, shape.feature?.auditTable, size, () => this.drain(size));
    if (this.deletesLate) await this.catchUp();
    await this.checkTables();
    return usage;
  }

  private drain(size: number): Promise<Usage> {
    return timeBacklog(this.arena, this.pids, size, async () => {
      await this.shape.writeBacklog(this.arena, size);
      return this.fence();
    });
  }

  private async checkTables(): Promise<void> {
    const accepted = this.shape.feature?.accepted ?? 'true';
    for (const { name, columns } of this.shape.tables) {
      const names = columns.map((each) => each.name);
      await this.arena.checkTables(`(select * from ${name} where ${accepted})`, names);
    }
  }

  private async catchUp(): Promise<void> {
    const arrival = await this.fence();
    await arrival();
  }

  /** A row in each table, and on each lane: neither Debezium's topics nor lanes keep order among themselves. */
  private async fence(): Promise<() => Promise<unknown>> {
    const { arena, shape } = this;
    const numbers = Array.from({ length: shape.feature?.listener ? FENCES_OVER_LANES : 1 }, () => -++this.fences);
    for (const each of shape.tables)
      await arena.source.query(insertRows(each, `unnest(array[${numbers.join()}]::bigint[]) as n`));
    const found = shape.tables.flatMap((each) => numbers.map((n) => `exists (${findRow(each, n)})`));
    const untilTrue = (condition: string): Promise<unknown> =>
      arena.untilFound('the last change to reach the target', `select where ${condition}`);
    // Asking for them all costs CPU that the contender needs, so that waits until one is there.
    return async () => {
      await untilTrue(found[0]);
      if (found.length > 1) await untilTrue(found.join(' and '));
    };
  }
}
