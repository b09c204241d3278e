import type { Change, Delivery, Destination, DestinationContext, Mark, Problem } from '@millrace/contracts';
import { UNCROWDED, crowdTurnstile, isCrowd } from '@millrace/pipeline';
import { endpointOf } from '@millrace/postgres-client';
import { TableWriter } from './table-writer';
import { isAboutRows } from './write-errors';

const turns = crowdTurnstile();
const crowds = new Map<string, Set<RestingWriter>>();

/** In a crowd, a writer has a connection only during its turn, so that a thousand syncs can share a server. */
export class RestingWriter implements Destination {
  readonly mark: Mark | null;
  private readonly server: string;
  private readonly crowd: Set<RestingWriter>;
  /** It stays busy after any other failure than of rows, which may have left its connection unfit for others. */
  private phase: 'idle' | 'busy' | 'resting' = 'idle';

  private constructor(
    private readonly context: DestinationContext,
    private readonly writer: TableWriter,
  ) {
    const { host, port } = endpointOf(context.connection);
    this.mark = writer.mark;
    this.server = `${host} ${port}`;
    this.crowd = (crowds.get(this.server) ?? new Set()).add(this);
    crowds.set(this.server, this.crowd);
    for (const each of this.crowd.size === UNCROWDED + 1 ? this.crowd : [this]) each.restInCrowd();
  }

  /** One that enriches remembers its own writes, and so never rests. */
  static async open(context: DestinationContext): Promise<Destination> {
    const writer = await TableWriter.open(context);
    return context.sync.rules.mode === 'enrich' ? writer : new RestingWriter(context, writer);
  }

  breakIn(changes: readonly Change[]): number | undefined {
    return this.writer.breakIn(changes);
  }

  prepare(delivery: Delivery): void {
    if (!isCrowd(this.crowd.size)) this.writer.prepare(delivery);
  }

  write(delivery: Delivery): Promise<void> {
    return this.inTurn(() => this.writer.write(delivery));
  }

  screen(changes: readonly Change[]): Promise<Map<Change, Problem>> {
    return this.inTurn(() => this.writer.screen(changes));
  }

  close(): Promise<void> {
    if (this.crowd.delete(this) && this.crowd.size === 0) crowds.delete(this.server);
    return this.writer.close();
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const connected = async (): Promise<T> => {
      if (this.phase === 'resting') await this.writer.wake();
      this.phase = 'busy';
      const result = await work().catch((error: unknown) => {
        if (isAboutRows(error)) this.finish();
        throw error;
      });
      this.finish();
      return result;
    };
    return isCrowd(this.crowd.size) ? turns.during(this.server, this.context.signal, connected) : connected();
  }

  private finish(): void {
    this.phase = 'idle';
    this.restInCrowd();
  }

  private restInCrowd(): void {
    if (this.phase !== 'idle' || !isCrowd(this.crowd.size)) return;
    this.phase = 'resting';
    this.writer.rest();
  }
}
