const WINDOW_MS = 20;
const BACKLOG_MESSAGES_PER_MS = 15;
const SHORT_READ_BYTES = 16 * 1024;
/** One alone may be just the end of what the network has brought so far. */
const SHORT_READS_IN_A_ROW = 2;
const [SHORTEST_REST_MS, LONGEST_REST_MS] = [8, 40];
/** A rest grows only with what the last one brought, so that small socket buffers cannot hold a backlog under this. */
const MESSAGES_PER_RESTED_MS = 120;

/**
 * A WAL sender makes one small write per row. While its reader keeps up, each is a packet, and both spend most of their
 * time in the kernel. So in a backlog a reader that has caught up rests, and the writes join into large packets.
 */
export class ReadPace {
  private messages = 0;
  private window = { startedAt: 0, messages: 0 };
  private messagesAtRest = 0;
  private isBacklog = false;
  private shortReads = 0;

  countMessage(): void {
    this.messages++;
  }

  /** Asked after each read. Gives milliseconds, and mostly 0. */
  restAfter(bytesRead: number, now = performance.now()): number {
    this.shortReads = bytesRead < SHORT_READ_BYTES ? this.shortReads + 1 : 0;
    if (this.shortReads < SHORT_READS_IN_A_ROW) return 0;
    const { messages } = this;
    const elapsedMs = now - this.window.startedAt;
    if (elapsedMs >= WINDOW_MS) {
      this.isBacklog = messages - this.window.messages >= BACKLOG_MESSAGES_PER_MS * elapsedMs;
      this.window = { startedAt: now, messages };
    }
    const sinceRest = messages - this.messagesAtRest;
    this.messagesAtRest = messages;
    if (!this.isBacklog) return 0;
    this.shortReads = 0;
    return Math.min(Math.max(sinceRest / MESSAGES_PER_RESTED_MS, SHORTEST_REST_MS), LONGEST_REST_MS);
  }
}
