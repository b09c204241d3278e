import type { Arena } from '../arena';
import { timeBacklog } from '../loads/backlog';
import { ROWS_EACH } from '../loads/inserts';
import { CHANGES_EACH, mixedTransaction } from '../loads/mix';
import type { Usage } from '../meter';
import { insertOrders } from '../orders';
import { inTransactions } from '../sql';

const TABLES_A_LOOK = 50;

/** Tables like `orders` in the schema `many`, and backlogs in which each transaction goes to the next of them. */
export class Spread {
  readonly names: readonly string[];
  private rowsEach = 0;
  private mixesEach = 0;
  private fences = 0;

  constructor(
    private readonly arena: Arena,
    count: number,
  ) {
    this.names = Array.from({ length: count }, (_, at) => `t${at}`);
  }

  /** At the source, with the rows of one transaction in each. */
  async create(): Promise<void> {
    await this.arena.generate(this.createSql);
    await this.arena.generate(await this.inserting(1));
  }

  get createSql(): string {
    const tables = this.names.map((name) => `create table many.${name} (like orders including all)`);
    return `create schema many; ${tables.join(';')}`;
  }

  async drainInserts(pids: readonly number[], changes: number): Promise<Usage> {
    const turns = this.turnsFor(changes / ROWS_EACH);
    return this.drain(pids, await this.inserting(turns), turns * ROWS_EACH);
  }

  /** Its deletes need as many inserts before them as it has changes, and none may follow. */
  async drainMix(pids: readonly number[], changes: number): Promise<Usage> {
    const turns = this.turnsFor(changes / CHANGES_EACH);
    const sql = await this.inTurns(turns, this.mixesEach, (table) => mixedTransaction(this.rowsEach / 10, table));
    this.mixesEach += turns;
    return this.drain(pids, sql, turns * CHANGES_EACH);
  }

  /** Commits a row to each table, since none keeps order with the others. Gives the wait for them at the target. */
  async fence(): Promise<() => Promise<void>> {
    const { arena, names } = this;
    const id = -++this.fences;
    await arena.source.query(names.map((name) => insertOrders(`(select ${id}) one (n)`, `many.${name}`)).join(';'));
    const untilIn = (some: readonly string[]): Promise<unknown> => {
      const missing = some.map((name) => `select from many.${name} where id = ${id} having count(*) = 0`);
      const hasArrived = async (): Promise<boolean> =>
        (await arena.target.query(missing.join(' union all '))).length === 0;
      return arena.until('the last change to reach the target', hasArrived, 15 + some.length);
    };
    return async () => {
      await untilIn(names.slice(-1));
      for (let at = 0; at < names.length; at += TABLES_A_LOOK) await untilIn(names.slice(at, at + TABLES_A_LOOK));
    };
  }

  /** Debezium's sink may write a batch's deletes just after its fence. That moment is not held against it. */
  private async check(): Promise<void> {
    for (const name of this.names) await this.arena.untilEqual(`many.${name}`);
  }

  private turnsFor(transactions: number): number {
    return Math.ceil(transactions / this.names.length);
  }

  private async inserting(turns: number): Promise<string> {
    const ids = `generate_series(t * ${ROWS_EACH} + 1, (t + 1) * ${ROWS_EACH}) as n`;
    const sql = await this.inTurns(turns, this.rowsEach / ROWS_EACH, (table) => insertOrders(ids, table));
    this.rowsEach += turns * ROWS_EACH;
    return sql;
  }

  /** A function for each table keeps its plans, which SQL that names the table anew would not. */
  private async inTurns(turns: number, first: number, bodyOf: (table: string) => string): Promise<string> {
    const { length } = this.names;
    const functions = this.names.map(
      (name) => `create or replace function many.write_${name}(t bigint) returns void language plpgsql
                 as $$ begin ${bodyOf(`many.${name}`)}; end $$`,
    );
    await this.arena.generate(functions.join(';'));
    const call = `execute format('select many.write_t%s($1)', t % ${length}) using ${first} + t / ${length}`;
    return inTransactions(turns * length, call);
  }

  private async drain(pids: readonly number[], sql: string, changesEach: number): Promise<Usage> {
    const { arena } = this;
    const usage = await timeBacklog(arena, pids, changesEach * this.names.length, async () => {
      await arena.generate(sql);
      return this.fence();
    });
    await this.check();
    return usage;
  }
}
