import type { Database } from '@millrace/testing';
import type { Arena } from '../arena';
import { startMeter, type Usage } from '../meter';
import { freezeWalSender } from '../wal-sender';
import type { Race } from './load';

/** Where there is an audit table, `drain` must leave a row in it for each change that is no fence. */
export async function checkingAuditTrail(
  target: Database,
  table: string | undefined,
  changes: number,
  drain: () => Promise<Usage>,
): Promise<Usage> {
  if (!table) return drain();
  await target.query(`truncate ${table}`);
  const usage = await drain();
  const [{ rows }] = await target.query<{ rows: number }>(
    `select count(*)::int as rows from ${table} where (key ->> 'id')::bigint > 0`,
  );
  if (rows !== changes) throw new Error(`The audit table has ${rows} rows for ${changes} changes`);
  return usage;
}

/** Holds the source's WAL sender while `write` runs, and starts the clock as it lets go. */
export async function whileBacklogPilesUp<Result>(
  arena: Arena,
  pids: readonly number[],
  write: () => Promise<Result>,
): Promise<{ stopMeter: (changes: number) => Usage; result: Result }> {
  const sender = await freezeWalSender(arena.source);
  try {
    const [result] = await Promise.all([write(), arena.target.query('checkpoint')]);
    await arena.source.query('checkpoint');
    const others = await arena.source.query('select from pg_stat_replication where pid <> $1', [sender]);
    if (others.length > 0) throw new Error('The contender reconnected while capture was frozen');
    return { stopMeter: startMeter(pids), result };
  } finally {
    process.kill(sender, 'SIGCONT');
  }
}

/** The wait for a fence to reach the target. */
type Arrival = () => Promise<unknown>;

/** Times a backlog until the fence that `write` ends it with has arrived. */
export async function timeBacklog(
  arena: Arena,
  pids: readonly number[],
  changes: number,
  write: () => Promise<Arrival>,
): Promise<Usage> {
  const { stopMeter, result: arrival } = await whileBacklogPilesUp(arena, pids, write);
  await arrival();
  return stopMeter(changes);
}

/** Lets `sql` pile up its changes in the source's WAL, then times the contender until the target has the last one. */
export async function drainBacklog({ arena, contender, pids }: Race, sql: string, changes: number): Promise<Usage> {
  await arena.onBoth('vacuum analyze orders');
  const write = (): Promise<Arrival> => arena.generate(sql).then(() => arena.fence());
  return checkingAuditTrail(arena.target, contender.auditTable, changes, () =>
    timeBacklog(arena, pids, changes, write),
  );
}
