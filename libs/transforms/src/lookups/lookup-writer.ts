import {
  actionOf,
  isOfCopy,
  type Change,
  type Delivery,
  type Destination,
  type Lookup,
  type Problem,
} from '@millrace/contracts';
import { Answers } from './answers';
import { MAX_ANSWER_BYTES, type Outcome } from './call-queue';
import type { JoinConfig } from './record-join';

// How long answered changes wait for those after them: if a transaction ends among them, and if none does.
const BETWEEN_TRANSACTIONS_MS = 200;
const WITHIN_A_TRANSACTION_MS = 5_000;

export interface LookupWriterOptions {
  readonly config: JoinConfig;
  /** Left out, it only maps the changes that were read while the sync still had one. */
  readonly lookup: Lookup | undefined;
  /** Once it is aborted, no call is begun. */
  readonly signal: AbortSignal;
  /** Whether a chunk of a copy that was written in part would add those rows again. */
  readonly keepsChunksWhole: boolean;
}

const isUnmapped = ({ table }: Change): boolean => table.unmapped === true;

/**
 * Makes a sync's lookup and its mappings, on the way to its destination. The pump sees only the changes as the
 * listener gave them, so all the records of one are written together, and what it sets aside can be asked about again.
 */
export class LookupWriter implements Destination {
  readonly mark: Destination['mark'];
  readonly receipts: Destination['receipts'];
  private readonly answers: Answers;

  constructor(
    private readonly destination: Destination,
    private readonly options: LookupWriterOptions,
  ) {
    ({ mark: this.mark, receipts: this.receipts } = destination);
    this.answers = new Answers(options.config, options.lookup, options.signal);
  }

  get state(): Destination['state'] {
    return this.destination.state;
  }

  prepare(delivery: Delivery): void {
    if (delivery.changes.some(isUnmapped)) this.answers.request(delivery.changes);
    else this.destination.prepare?.(delivery);
  }

  /** Waits for the first changes' answers. The calls for the rest go on while those are written. */
  async breakIn(changes: readonly Change[]): Promise<number | undefined> {
    if (!changes.some(isUnmapped)) return this.destination.breakIn?.(changes);
    this.answers.request(changes);
    const answered = changes.slice(0, await this.countAnswered(changes));
    const parts = answered.length > 1 ? answered.map((change) => this.madeOf(change)) : [];
    let within = (await this.destination.breakIn?.(parts.flat())) || Infinity;
    const broken = parts.findIndex(({ length }) => (within -= length) < 0);
    const count = broken < 0 ? answered.length : Math.max(broken, 1);
    return count < changes.length ? count : undefined;
  }

  async write(delivery: Delivery): Promise<void> {
    if (delivery.changes.some(isUnmapped)) {
      this.answers.request(delivery.changes);
      await this.destination.write({ ...delivery, changes: delivery.changes.flatMap((change) => this.madeOf(change)) });
    } else {
      await this.destination.write(delivery);
    }
    this.answers.release(delivery.through);
  }

  async screen(changes: readonly Change[]): Promise<ReadonlyMap<Change, Problem>> {
    return (!changes.some(isUnmapped) && (await this.destination.screen?.(changes))) || new Map();
  }

  async close(): Promise<void> {
    await Promise.all([this.destination.close(), this.options.lookup?.close()]);
  }

  private madeOf(change: Change): readonly Change[] {
    const outcome = this.answers.of(change) as Outcome;
    if ('error' in outcome) throw outcome.error;
    return outcome.changes;
  }

  /** A change that is to be set aside stands alone. Any other failure is thrown once all before it are written. */
  private async countAnswered(changes: readonly Change[]): Promise<number> {
    const startedAt = performance.now();
    let [betweenTransactions, anywhere, bytes] = [0, 0, 0];
    for (const [at, change] of changes.entries()) {
      if (at > 0 && change.transaction.position !== changes[at - 1].transaction.position) betweenTransactions = at;
      if (betweenTransactions === at || !(this.options.keepsChunksWhole && isOfCopy(change))) anywhere = at;

      let outcome: Outcome | undefined;
      while (!(outcome = this.answers.of(change))) {
        const patienceMs = betweenTransactions > 0 ? BETWEEN_TRANSACTIONS_MS : WITHIN_A_TRANSACTION_MS;
        const leftMs = anywhere > 0 ? startedAt + patienceMs - performance.now() : undefined;
        if (leftMs !== undefined && leftMs <= 0) return betweenTransactions || anywhere;
        await this.answers.wait(change, leftMs);
      }
      if ('bytes' in outcome) {
        if (at > 0 && (bytes += outcome.bytes) > MAX_ANSWER_BYTES / 2) return at;
      } else if (actionOf(outcome.error) === 'dead-letter') {
        return Math.max(at, 1);
      } else if (anywhere > 0) {
        return anywhere;
      } else {
        throw outcome.error;
      }
    }
    return changes.length;
  }
}
