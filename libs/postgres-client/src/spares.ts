/** Short, so that a changed password, role or address soon takes effect, and an idle Millrace holds no connection. */
const REUSE_MS = 2_000;

export interface Spare {
  /** By `performance.now`. */
  readonly openedAt: number;
  close(): void;
}

/** For how much longer it may be used again. */
export const reuseLeftMs = ({ openedAt }: Spare): number => openedAt + REUSE_MS - performance.now();

/** Idle connections that were opened a moment ago. Short tasks come in bursts, and a login costs more than any of them. */
export class Spares<T extends Spare> {
  private readonly idle = new Map<T, { key: string; expiry: NodeJS.Timeout }>();

  keep(key: string, spare: T): void {
    const expire = (): void => {
      this.idle.delete(spare);
      spare.close();
    };
    const leftMs = reuseLeftMs(spare);
    if (leftMs > 0) this.idle.set(spare, { key, expiry: setTimeout(expire, leftMs).unref() });
    else spare.close();
  }

  take(key: string): T | undefined {
    const [spare, entry] = [...this.idle].findLast(([, entry]) => entry.key === key) ?? [];
    clearTimeout(entry?.expiry);
    if (spare) this.idle.delete(spare);
    return spare;
  }
}
