import { MillraceError, messageOf, problemOf, type Change, type CopyRequest } from '@millrace/contracts';
import { decodeChanges } from '@millrace/frames';
import type { Draft } from './draft';
import type { EventBatches } from './event-batches';
import type { FeedLog } from './feed-log';
import { columnsOf, type FeedSession } from './feed-session';
import { LogSearch, type Finding } from './log-search';

const OVERTAKEN = new MillraceError('NOT_REPLAYED', 'A newer event has changed its row, and must not be undone.', {
  fix: 'Discard the dead letter. If the row lacks something that it held, send that again at the source.',
});
const refusal = (message: string, fix?: string): MillraceError => new MillraceError('NOT_REPLAYED', message, { fix });

/** Replays dead letters by reading their events again. One that cannot be sent becomes a new letter, which says why. */
export class EventReplay {
  private readonly letters: readonly Change[];
  private readonly steps: ReturnType<LogSearch['steps']>;
  private findings: ReadonlyMap<string, Finding> = new Map();
  private whyNotFound = refusal('The source no longer retains its event.');

  constructor(
    private readonly log: FeedLog,
    private readonly events: EventBatches,
    open: () => Promise<FeedSession>,
    { letters, guarded }: Extract<CopyRequest, { kind: 'events' }>,
  ) {
    this.letters = decodeChanges(Buffer.from(letters, 'base64')).changes;
    const ids = new Set(this.letters.map(({ transaction }) => transaction.id));
    this.steps = new LogSearch({ ids, guarded, open, sentUpTo: () => log.cursor.feed }).steps();
  }

  /** Takes a step, and gives whether it is ready to `send`, which must then come before any other event. */
  async search(): Promise<boolean> {
    try {
      const step = await this.steps.next();
      if (step.done) this.findings = step.value;
      return step.done === true;
    } catch (error) {
      // A request cannot be taken back, so its failure must be neither the listener's failure nor its gap.
      this.log.context.signal.throwIfAborted();
      this.whyNotFound = refusal(`Its event could not be read again: ${messageOf(error)}`, 'Replay it again.');
      return true;
    }
  }

  /** Gives whether it has added a change. */
  async send(draft: Draft): Promise<boolean> {
    const refused = new Set<string>();
    let hasAdded = false;
    for (const [id, finding] of this.findings) {
      const { event } = finding;
      if (draft.wasSent(id)) continue;
      if (this.faultOf(finding, draft)) refused.add(id);
      else if (event.op === 'undecodable') await draft.setAside(event, true);
      else if (event.op !== 'replaced') hasAdded = this.events.add(draft, event, 'event') || hasAdded;
    }
    for (const [at, letter] of this.letters.entries()) {
      const { id, committedAtMicros } = letter.transaction;
      const finding = this.findings.get(id);
      if ((finding && !refused.has(id)) || draft.wasSent(`letter-${at}`)) continue;
      const [transaction, index] = [draft.transaction(id, committedAtMicros / 1000), draft.nextIndex(`letter-${at}`)];
      const fault = finding ? this.faultOf(finding, draft) : this.whyNotFound;
      await this.log.context.setAside({ ...letter, transaction, index }, problemOf(fault));
    }
    return hasAdded;
  }

  async close(): Promise<void> {
    await this.steps.return(this.findings);
  }

  private faultOf({ event, isOvertaken, doubtedFor }: Finding, { table }: Draft): MillraceError | undefined {
    if (isOvertaken) return OVERTAKEN;
    if (doubtedFor !== undefined) {
      return refusal(
        `The newer event ${doubtedFor} cannot be decoded, and may have changed its row.`,
        'Mend the topic so that it reads both. If that event is a dead letter too, replay them together. Or send the row again at the source.',
      );
    }
    if (event.op === 'truncate' || event.op === 'replaced') return refusal('Its event concerns the whole table.');
    // The destination would follow an older shape, as if the source had gone back to it.
    const isOutdated = event.op !== 'undecodable' && event.shape && columnsOf(event.shape) !== columnsOf(table);
    return isOutdated ? refusal("The source's columns have changed since its event.") : undefined;
  }
}
