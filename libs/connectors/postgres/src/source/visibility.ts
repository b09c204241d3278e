import type { Change } from '@millrace/contracts';
import type { Session } from '@millrace/postgres-client';

export const WAITING_FOR_VISIBILITY =
  'Waiting for a committed transaction to become visible, which usually means that a synchronous standby is down.';

/** The log has only the low 32 bits of a transaction's id, which wrap around. */
export const shortId = (id: string): number => Number(BigInt.asUintN(32, BigInt(id)));
export const isAtOrAfter = (id: number, other: number): boolean => ((id - other) | 0) >= 0;

/** Of these committed transactions, those that queries cannot see yet: a commit reaches the log first. */
export async function stillInvisible(session: Session, transactionIds: Iterable<string>): Promise<string[]> {
  const { snapshot } = await session.queryOne<{ snapshot: string }>('select pg_current_snapshot()::text as snapshot');
  const [, next, running] = snapshot.split(':');
  const inProgress = new Set(running.split(',').filter(Boolean).map(shortId));
  return [...transactionIds].filter((id) => inProgress.has(Number(id)) || isAtOrAfter(Number(id), shortId(next)));
}

/** A chunk that is read before queries see all that the stream has shown could be older than the destination. */
export class StreamedTransactions {
  private ids = new Set<string>();

  note({ transaction }: Change): void {
    this.ids.add(transaction.id);
  }

  get areVisible(): boolean {
    return this.ids.size === 0;
  }

  async forgetVisible(session: Session): Promise<void> {
    if (this.ids.size > 0) this.ids = new Set(await stillInvisible(session, this.ids));
  }
}
