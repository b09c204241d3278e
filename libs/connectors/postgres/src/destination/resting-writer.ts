import type { Change, Delivery, Destination, DestinationContext, Mark, Problem } from '@millrace/contracts';
import { Turnstile } from '@millrace/pipeline';
import { endpointOf } from '@millrace/postgres-client';
import { TableWriter } from './table-writer';

/** Up to so many writers of one thread to one server each keep their connection. */
export const UNCROWDED_WRITERS = 32;
const FIRST_PATIENCE_MS = 250;
/** One that is needed again this soon waits twice as long before its next rest, up to as long. */
const MAX_PATIENCE_MS = 8_000;

const wakings = new Turnstile(16, 2_000);
const crowds = new Map<string, Set<RestingWriter>>();

/** In a crowd, a writer gives up its connection while it is idle, so that a thousand syncs can share a server. */
export class RestingWriter implements Destination {
  readonly mark: Mark | null;
  private readonly server: string;
  private readonly crowd: Set<RestingWriter>;
  private patienceMs = FIRST_PATIENCE_MS;
  private restedAt = 0;
  private timer: NodeJS.Timeout | undefined;
  private isBusy = false;

  private constructor(
    private readonly context: DestinationContext,
    private writer: TableWriter | undefined,
  ) {
    const { host, port } = endpointOf(context.connection);
    this.mark = writer?.mark ?? null;
    this.server = `${host} ${port}`;
    this.crowd = (crowds.get(this.server) ?? new Set()).add(this);
    crowds.set(this.server, this.crowd);
    for (const each of this.crowd.size === UNCROWDED_WRITERS + 1 ? this.crowd : [this]) each.restSoon();
  }

  /** One that enriches remembers its own writes, and so never rests. */
  static async open(context: DestinationContext): Promise<Destination> {
    const writer = await TableWriter.open(context);
    return context.sync.rules.mode === 'enrich' ? writer : new RestingWriter(context, writer);
  }

  breakIn(changes: readonly Change[]): number | undefined | Promise<number | undefined> {
    this.isBusy = true;
    return this.writer ? this.writer.breakIn(changes) : this.wake().then((writer) => writer.breakIn(changes));
  }

  prepare(delivery: Delivery): void {
    this.writer?.prepare(delivery);
  }

  async write(delivery: Delivery): Promise<void> {
    this.isBusy = true;
    await (this.writer ?? (await this.wake())).write(delivery);
    this.isBusy = false;
    this.restSoon();
  }

  /** It follows a write that failed, after which there is no rest. */
  screen(changes: readonly Change[]): Promise<Map<Change, Problem>> {
    return (this.writer as TableWriter).screen(changes);
  }

  async close(): Promise<void> {
    clearTimeout(this.timer);
    if (this.crowd.delete(this) && this.crowd.size === 0) crowds.delete(this.server);
    await this.writer?.close();
  }

  private restSoon(): void {
    if (this.crowd.size <= UNCROWDED_WRITERS) return;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      if (this.isBusy || !this.writer) return;
      void this.writer.close();
      this.writer = undefined;
      this.restedAt = performance.now();
    }, this.patienceMs);
  }

  private async wake(): Promise<TableWriter> {
    const wasEarly = performance.now() - this.restedAt < MAX_PATIENCE_MS;
    this.patienceMs = wasEarly ? Math.min(2 * this.patienceMs, MAX_PATIENCE_MS) : FIRST_PATIENCE_MS;
    const leave = await wakings.enter(this.server, this.context.signal);
    // The mark is not taken again: each write checks that it is still this writer's.
    return (this.writer = await TableWriter.open(this.context, () => Promise.resolve(null)).finally(leave));
  }
}
