const WINDOW_MS = 20;
const BACKLOG_MESSAGES_PER_MS = 15;
const SHORT_READ_BYTES = 16 * 1024;
/** One alone may be just the end of what the network has brought so far. */
const SHORT_READS_IN_A_ROW = 2;
const [SHORTEST_REST_MS, LONGEST_REST_MS] = [8, 80];
/** A rest grows only with what the last one brought, so that small socket buffers cannot hold a backlog under this. */
const MESSAGES_PER_RESTED_MS = 120;
/** Within Linux's default limit for a socket's send buffer. */
const BYTES_PER_REST = 3 * 1024 * 1024;

/** What has been read since a moment. */
class Tally {
  messages = 0;
  bytes = 0;

  constructor(readonly since: number) {}
}

/**
 * A WAL sender makes one small write per row. While its reader keeps up, each is a packet, and both spend most of their
 * time in the kernel. So in a backlog a reader that has caught up rests, and the writes join into large packets.
 */
export class ReadPace {
  private window = new Tally(0);
  private turn = new Tally(0);
  private isBacklog = false;
  private shortReads = 0;

  /** Told of each read. Gives the milliseconds to rest after it, which are mostly 0. */
  restAfter(messages: number, bytes: number, now = performance.now()): number {
    const { window, turn } = this;
    window.messages += messages;
    turn.messages += messages;
    turn.bytes += bytes;
    this.shortReads = bytes < SHORT_READ_BYTES ? this.shortReads + 1 : 0;
    if (this.shortReads < SHORT_READS_IN_A_ROW) return 0;

    this.turn = new Tally(now);
    if (now - window.since >= WINDOW_MS) {
      this.isBacklog = window.messages >= BACKLOG_MESSAGES_PER_MS * (now - window.since);
      this.window = new Tally(now);
    }
    if (!this.isBacklog) return 0;
    this.shortReads = 0;
    const untilFullMs = (BYTES_PER_REST / turn.bytes) * (now - turn.since);
    return Math.max(SHORTEST_REST_MS, Math.min(turn.messages / MESSAGES_PER_RESTED_MS, untilFullMs, LONGEST_REST_MS));
  }
}
