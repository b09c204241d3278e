import type { TailWatches } from '@millrace/contracts';
import { Bell } from '@millrace/pipeline';

/** Which listeners are being tailed, as the store last said. */
export class Watches {
  private current: TailWatches = {};
  private readonly waiting = new Map<Bell, string>();

  update(watches: TailWatches = {}): void {
    this.current = watches;
    if (Object.keys(watches).length === 0) return;
    for (const [bell, listenerId] of this.waiting) if (listenerId in watches) bell.ring();
  }

  /** As `AttemptCalls.nextWatch`. */
  async next(listenerId: string, wasWatched: boolean, ended: AbortSignal): Promise<string | null | undefined> {
    if (!wasWatched && !ended.aborted && !(listenerId in this.current)) {
      const bell = new Bell(ended);
      this.waiting.set(bell, listenerId);
      await bell.wait();
      this.waiting.delete(bell);
      ended.removeEventListener('abort', bell.ring);
    }
    return ended.aborted ? undefined : (this.current[listenerId] ?? null);
  }
}
