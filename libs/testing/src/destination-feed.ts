import { Readable } from 'node:stream';
import {
  DEFAULT_RULES,
  changesAfter,
  positionOf,
  type Change,
  type ConnectionAttributes,
  type Destination,
  type DestinationConnector,
  type DestinationContext,
  type Origin,
  type Problem,
  type SyncConfig,
  type TableShape,
} from '@millrace/contracts';
import { Pump, resumePoint } from '@millrace/pipeline';
import { changeOf, type ChangeSketch } from './changes';

export type Sketch = readonly [TableShape, ChangeSketch];

export interface FeedOptions {
  readonly sync?: Partial<SyncConfig>;
  readonly origin?: Partial<Origin>;
  readonly spreadByKey?: boolean;
}

/** Feeds a destination through a real pump, from a log that is sent again from the mark after each failure. */
export class DestinationFeed {
  readonly deadLetters: Change[] = [];
  readonly problems: Problem[] = [];
  readonly warnings: Record<string, string | null> = {};
  readonly context: Omit<DestinationContext, 'writer'>;
  private readonly log: Change[] = [];
  private destination: Destination | undefined;
  private mark = '';
  private token = 0;

  constructor(
    private readonly connector: DestinationConnector,
    connection: string | ConnectionAttributes,
    readonly writerId: string,
    { sync, origin, spreadByKey = false }: FeedOptions = {},
  ) {
    this.context = {
      connection: typeof connection === 'string' ? { url: connection } : connection,
      signal: new AbortController().signal,
      report: ({ warnings }) => void Object.assign(this.warnings, warnings),
      origin: { wholeTables: () => Promise.resolve([]), reads: () => false, definitions: undefined, ...origin },
      sync: { destination: {}, triggers: 'skip', sweep: false, rules: DEFAULT_RULES, ...sync } as SyncConfig,
      listenerName: writerId,
      spreadByKey,
    };
  }

  /** Each sketch is a transaction, and so is each list of them. They arrive as one batch, with any that are still owed. */
  async send(...transactions: (Sketch | Sketch[])[]): Promise<void> {
    for (const transaction of transactions) {
      const sketches = (Array.isArray(transaction[0]) ? transaction : [transaction]) as Sketch[];
      const number = this.log.length + 1;
      this.log.push(...sketches.map(([table, sketch], at) => changeOf(table, number, sketch, at + 1)));
    }
    await this.deliver().catch(async (error: unknown) => {
      await this.close();
      throw error;
    });
  }

  /** The next `send` opens it anew. */
  async close(): Promise<void> {
    await this.destination?.close();
    this.destination = undefined;
  }

  private async deliver(): Promise<void> {
    if (!this.destination) {
      const writer = { id: this.writerId, generation: 1, pumpId: 'pump', token: ++this.token };
      this.destination = await this.connector.open({ ...this.context, writer });
      this.mark = (await resumePoint(null, this.destination)).written;
    }
    const through = positionOf(this.log[this.log.length - 1]);
    const batches = [{ changes: changesAfter(this.log, this.mark), through, cursor: null }];
    const pump = new Pump({
      source: { batches: Readable.from(batches), acknowledge: () => undefined, close: () => Promise.resolve() },
      destination: this.destination,
      start: { position: this.mark, written: this.mark, cursor: null },
      reading: new AbortController(),
      save: () => Promise.resolve(),
      setAside: (change, problem) => {
        this.deadLetters.push(change);
        this.problems.push(problem);
        return Promise.resolve();
      },
      onWritten: () => undefined,
    });
    await pump.run();
    this.mark = pump.checkpoint.written;
  }
}
