import type { Database } from '@millrace/testing';
import type { Arena } from '../arena';
import { startMeter, type Usage } from '../meter';
import { freezeWalSender } from '../wal-sender';
import type { Race } from './load';

async function checkAuditTrail(target: Database, table: string, changes: number): Promise<void> {
  const [{ rows }] = await target.query<{ rows: number }>(
    `select count(*)::int as rows from ${table} where key ->> 'id' <> '0'`,
  );
  if (rows !== changes) throw new Error(`The audit table has ${rows} rows for ${changes} changes`);
}

/** Holds the source's WAL sender while `write` runs, and starts the clock as it lets go. */
export async function whileBacklogPilesUp<Result>(
  arena: Arena,
  pids: readonly number[],
  write: () => Promise<Result>,
): Promise<{ stopMeter: (changes: number) => Usage; result: Result }> {
  const sender = await freezeWalSender(arena.source);
  try {
    const result = await write();
    await arena.onBoth('checkpoint');
    const others = await arena.source.query('select from pg_stat_replication where pid <> $1', [sender]);
    if (others.length > 0) throw new Error('The contender reconnected while capture was frozen');
    return { stopMeter: startMeter(pids), result };
  } finally {
    process.kill(sender, 'SIGCONT');
  }
}

/** Lets `sql` pile up its changes in the source's WAL, then times the contender until the target has the last one. */
export async function drainBacklog({ arena, contender, pids }: Race, sql: string, changes: number): Promise<Usage> {
  const { auditTable } = contender;
  if (auditTable) await arena.target.query(`truncate ${auditTable}`);
  await arena.onBoth('vacuum analyze orders');
  const { stopMeter, result: arrival } = await whileBacklogPilesUp(arena, pids, async () => {
    await arena.generate(sql);
    return arena.fence();
  });
  await arrival();
  const usage = stopMeter(changes);
  if (auditTable) await checkAuditTrail(arena.target, auditTable, changes);
  return usage;
}
