import type { Session } from '@millrace/postgres-client';

/** Names sessions well enough to find them, without their queries, which may hold a row's values. */
export async function describeSessions(session: Session, pids: readonly (number | null)[]): Promise<string> {
  const rows = await session.query<{ text: string }>(
    `select format('process %s (%s%s)', pid, usename, ', open since ' || date_trunc('second', xact_start)) as text
     from pg_stat_activity where pid = any($1) order by xact_start limit 3`,
    [pids],
  );
  return rows.length === 0
    ? 'a prepared transaction'
    : `the transaction of ${rows.map(({ text }) => text).join(' and ')}`;
}

interface Writer {
  readonly id: string;
  readonly pid: number | null;
}

/**
 * The transactions that were writing to some tables at one moment. Their changes may have missed the stream, or reached it
 * before queries could see them. A writer keeps its lock until it is visible, so the tables' locks name them all.
 */
export class EarlierWriters {
  private remaining: Writer[] | undefined;

  /** The moment is that of the first call. Gives what it still waits for, or null once all have ended. */
  async waitingFor(session: Session, tableIds: readonly string[]): Promise<string | null> {
    if (this.remaining?.length === 0) return null;
    // A transaction that is prepared meanwhile changes its id and has no process, so any such counts as earlier.
    const writers = await session.query<Writer>(
      `
       select l.virtualtransaction as id, l.pid from pg_locks l
       where l.granted and l.locktype = 'relation' and l.mode in ('RowExclusiveLock', 'AccessExclusiveLock')
         and l.database = (select oid from pg_database where datname = current_database())
         and l.relation in (select unnest($1::oid[]) union select relid from unnest($1::oid[]) id, pg_partition_tree(id))`,
      [tableIds],
    );
    const earlier = this.remaining;
    this.remaining = writers.filter(
      ({ id, pid }) => !earlier || pid === null || earlier.some((writer) => writer.id === id),
    );
    if (this.remaining.length === 0) return null;
    return `Waiting for ${await describeSessions(
      session,
      this.remaining.map(({ pid }) => pid),
    )} to end.`;
  }
}
