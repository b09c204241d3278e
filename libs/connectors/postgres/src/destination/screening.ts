import { randomBytes } from 'node:crypto';
import { mayUpdate } from '@millrace/conflation';
import { problemOf, type Change, type Problem, type Row } from '@millrace/contracts';
import { MAX_IN_A_ROW } from '@millrace/pipeline';
import { Script, quoteName, sqlStateOf, writeCopyLine, type Session } from '@millrace/postgres-client';
import { ByteWriter, hasUnchanged, keyOf } from '@millrace/values';
import type { Binding } from './binding';
import { bytesOf } from './set-statements';
import type { Step } from './steps';
import { isUnknownLabel, rowRejected } from './write-errors';

/** Among fewer changes of a table, halving finds a bad one as soon. */
export const FEW_TO_SCREEN = 200;
/** What follows a bad line has to be sent again. */
const BYTES_AT_ONCE = 256 * 1024;
/** Bad data, NOT NULL and CHECK. */
const VALUE_FAULTS = /^(22|23502|23514)/;

// A trigger may mend a row, and a check may ask which table it is in, or read rows that an earlier change writes.
// The table may have got either since it was opened.
const ONLY_A_WRITE_CAN_TELL = `
  select from pg_catalog.pg_trigger
  where (tgrelid = $1 or tgrelid in (select relid from pg_catalog.pg_partition_tree($1::oid)))
    and not tgisinternal and tgenabled <> 'D' and not (tgenabled = 'O' and $2)
  union all select from pg_catalog.pg_constraint where contype = 'c' and conrelid = $1 and 0 > any(conkey)
  union all select from pg_catalog.pg_constraint k
  join pg_catalog.pg_depend on (classid, objid) = (k.tableoid, k.oid)
  join pg_catalog.pg_proc p on (refclassid, refobjid) = (p.tableoid, p.oid)
  where contype = 'c' and (conrelid = $1 or contypid <> 0) and provolatile <> 'i' limit 1`;

const COLUMNS = `
  select attname as name from pg_catalog.pg_attribute where attrelid = $1::regclass and attnum > 0 and not attisdropped`;

type Rejection = [Change, Problem];

/** Those that would be tried as a whole row even by themselves, and whose key has no other change to merge with. */
function loneRowsOf({ shape, rules }: Binding, changes: readonly Change[]): Change[] {
  const byKey = new Map<string, Change | null>();
  for (const change of changes) {
    const { op, before, after, half } = change;
    const key = keyOf((after ?? before) as Row, shape.key);
    const oldKey = before ? keyOf(before, shape.key) : key;
    const isTried = after && !half && !hasUnchanged(after) && (op !== 'update' || mayUpdate(change, rules));
    const moves = oldKey !== key;
    if (moves) byKey.set(oldKey, null);
    byKey.set(key, isTried && !moves && !byKey.has(key) ? change : null);
  }
  return [...byKey.values()].filter((change) => change !== null);
}

/** A temporary table with the types and checks of a table's written columns, and no index, trigger or log to pay for. */
class Sieve {
  /** No value can hold it, so it shows where an error's own words are, in any language. */
  private readonly name = `sieve_${randomBytes(12).toString('hex')}`;

  constructor(
    private readonly session: Session,
    private readonly binding: Binding,
  ) {}

  async sift(changes: readonly Change[]): Promise<Rejection[]> {
    await this.define(`create temp table ${this.name} (like ${this.binding.table} including constraints)`);
    try {
      await this.dropUnwritten();
      return await this.pour(changes);
    } finally {
      await this.define(`drop table pg_temp.${this.name}`);
    }
  }

  /** Their checks go with them. The table may have got more of them since it was opened. */
  private async dropUnwritten(): Promise<void> {
    const kept = new Set(this.binding.written.columns.map(({ quoted }) => quoted));
    const columns = await this.session.query<{ name: string }>(COLUMNS, [`pg_temp.${this.name}`]);
    const unwritten = columns.map(({ name }) => quoteName(name)).filter((quoted) => !kept.has(quoted));
    if (unwritten.length > 0) await this.define(`alter table pg_temp.${this.name} drop ${unwritten.join(', drop ')}`);
  }

  private define(sql: string): Promise<unknown> {
    return this.session.query(`set local synchronous_commit = off; ${sql}`);
  }

  /** A `COPY` names its first bad line, and the next goes on from there. So each row is read once. */
  private async pour(changes: readonly Change[]): Promise<Rejection[]> {
    const { written, target } = this.binding;
    const rows = changes.map(({ after }) => after as Row);
    const lines = new ByteWriter(bytesOf(rows));
    const starts = [0];
    const encodeUpTo = (bytes: number): void => {
      for (; starts.length <= rows.length && lines.length < bytes; starts.push(lines.length))
        writeCopyLine(lines, rows[starts.length - 1], written.mask);
    };
    const rejections: Rejection[] = [];
    for (let from = 0, to = 0, inARow = 0; from < rows.length && inARow <= MAX_IN_A_ROW;) {
      encodeUpTo(starts[from] + BYTES_AT_ONCE);
      while (to < rows.length && starts[to] - starts[from] < BYTES_AT_ONCE) to++;
      const script = new Script();
      script
        .copyInto(`pg_temp.${this.name} (${written.list})`, starts[to] - starts[from])
        .range(lines.buffer, starts[from], starts[to]);
      try {
        const poured = this.session.run(script);
        encodeUpTo(starts[to] + BYTES_AT_ONCE);
        await poured;
        [from, inARow] = [to, 0];
      } catch (error) {
        const line = this.badLineOf(error);
        if (!line) throw error;
        const problem = problemOf(rowRejected(error));
        const message = problem.message.replaceAll(this.name, () => target.name);
        rejections.push([changes[from + line - 1], { ...problem, message }]);
        [from, inARow] = [from + line, line === 1 ? inARow + 1 : 1];
      }
    }
    return rejections;
  }

  /** From 1. An unknown label is no fault, since it may yet be added. */
  private badLineOf(error: unknown): number | undefined {
    if (!VALUE_FAULTS.test(sqlStateOf(error) ?? '') || isUnknownLabel(error)) return undefined;
    const { where = '' } = (error as { cause: { where?: string } }).cause;
    return Number(new RegExp(`${this.name}\\D+(\\d+)`).exec(where)?.[1]) || undefined;
  }
}

async function screenTable(session: Session, binding: Binding, changes: readonly Change[]): Promise<Rejection[]> {
  const { target, rules } = binding;
  // The sync may be held short of a row that was screened out, and take it later. Its replay would append it again.
  if (changes.length <= FEW_TO_SCREEN || rules.mode !== 'mirror' || rules.onNew !== 'insert') return [];
  if ((await session.query(ONLY_A_WRITE_CAN_TELL, [target.id, target.skipsTriggers])).length > 0) return [];
  return new Sieve(session, binding).sift(loneRowsOf(binding, changes)).catch((error: unknown) => {
    // Whatever else the server objects to, the writes themselves will show.
    if (sqlStateOf(error) === undefined) throw error;
    return [];
  });
}

/** Finds, in one pass, the changes whose values their tables would reject. */
export async function screenSteps(session: Session, steps: readonly Step[]): Promise<Map<Change, Problem>> {
  const byTable = new Map<Binding, Change[][]>();
  for (const { kind, binding, changes } of steps) {
    if (kind !== 'rows') continue;
    if (!byTable.has(binding)) byTable.set(binding, []);
    byTable.get(binding)?.push(changes);
  }
  const rejections: Rejection[][] = [];
  for (const [binding, runs] of byTable) rejections.push(await screenTable(session, binding, runs.flat()));
  return new Map(rejections.flat());
}
