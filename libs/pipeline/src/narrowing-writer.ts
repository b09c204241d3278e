import { changesKey, deleteOfOldKey } from '@millrace/conflation';
import {
  actionOf,
  carriesRow,
  hasTrait,
  positionOf,
  problemOf,
  type Change,
  type Cursor,
  type Delivery,
  type Destination,
  type Problem,
} from '@millrace/contracts';
import type { Stop } from './batch-queue';
import type { DeadLetterRun } from './dead-letter-run';

/** The boundary between transactions nearest the middle, or else the middle. */
function splitPoint(changes: readonly Change[]): number {
  const middle = changes.length >> 1;
  for (let distance = 0; distance < changes.length; distance++) {
    for (const at of [middle - distance, middle + distance]) {
      if (at > 0 && at < changes.length && changes[at].transaction.position !== changes[at - 1].transaction.position)
        return at;
    }
  }
  return middle;
}

/** What all the parts of a delivery share. */
interface Whole {
  /** The last delivery's cursor. */
  readonly before: Cursor;
  /** The ends of the batches in this one. */
  readonly stops: readonly Stop[];
  /** Once it has been screened, the changes that have been set aside for that. */
  readonly screenedOut?: ReadonlySet<Change>;
}

function cut(delivery: Delivery, at: number, { before, stops }: Whole): [Delivery, Delivery] {
  const { changes } = delivery;
  const middle = positionOf(changes[at - 1]);
  // After the first part, the source resumes at the end of the last batch that is wholly in it, or closer.
  const stop = stops.findLast(({ last }) => last <= middle);
  const within = stop?.last === middle ? undefined : stops.find(({ last }) => last > middle);
  const through = stop?.last === middle ? stop.through : middle;
  const cursor = within?.cursorAt?.(middle) ?? (stop ? stop.cursor : before);
  return [
    { ...delivery, changes: changes.slice(0, at), through, cursor },
    { ...delivery, changes: changes.slice(at), after: through, gap: undefined },
  ];
}

/** Stands in for a change that was set aside, since the source still has its row. */
function seenOf(change: Change): Change {
  return { ...change, op: 'seen', before: change.after, after: null, supplied: undefined, half: undefined };
}

function without(delivery: Delivery, setAside: ReadonlySet<Change> | undefined): Delivery {
  if (!setAside?.size) return delivery;
  return { ...delivery, changes: delivery.changes.map((change) => (setAside.has(change) ? seenOf(change) : change)) };
}

/**
 * Writes deliveries. One that rows spoil is written without those that the destination can point out, and then halved
 * until each of the others stands alone. The rest flow on.
 */
export class NarrowingWriter {
  constructor(
    private readonly destination: Destination,
    private readonly deadLetters: DeadLetterRun,
    /** Told of each delivery, or of each of its parts in turn. */
    private readonly onDurable: (part: Delivery) => void,
  ) {}

  write(delivery: Delivery, before: Cursor, stops: readonly Stop[] = []): Promise<void> {
    return this.writePart(delivery, { before, stops });
  }

  private async writePart(delivery: Delivery, whole: Whole): Promise<void> {
    let rest = delivery;
    for (let at; (at = await this.destination.breakIn?.(rest.changes));) {
      const [first, second] = cut(rest, at, whole);
      await this.writePart(first, whole);
      rest = second;
    }
    await this.narrow(rest, whole);
  }

  private async narrow(delivery: Delivery, whole: Whole): Promise<void> {
    const { changes } = delivery;
    const written = without(delivery, whole.screenedOut);
    try {
      await this.destination.write(written);
      this.deadLetters.pass(changes, whole.screenedOut);
    } catch (error) {
      const rowIsAtFault = actionOf(error) === 'dead-letter';
      if (changes.length > 1 && (rowIsAtFault || hasTrait(problemOf(error).code, 'waitsForOthers'))) {
        return rowIsAtFault && !whole.screenedOut ? this.screen(delivery, whole) : this.halve(delivery, whole);
      } else if (rowIsAtFault && changes.length === 1 && written.changes[0].op === 'seen') {
        // The destination could hold no row with that key.
        await this.destination.write({ ...delivery, changes: [] });
        this.deadLetters.pass(changes, whole.screenedOut);
      } else if (rowIsAtFault && changes.length === 1 && carriesRow(changes[0])) {
        await this.skip(delivery, problemOf(error));
      } else if (rowIsAtFault && changes.length === 1 && changes[0].op === 'sweep') {
        await this.skip(
          { ...delivery, changes: [{ ...changes[0], op: 'delete', requested: 'row' }] },
          problemOf(error),
        );
      } else {
        throw error;
      }
    }
    this.onDurable(delivery);
  }

  private async screen(delivery: Delivery, whole: Whole): Promise<void> {
    const rejected = (await this.destination.screen?.(delivery.changes)) ?? new Map<Change, Problem>();
    // The letters are saved before the mark passes their changes.
    const screened = { ...whole, screenedOut: await this.deadLetters.addAhead(delivery.changes, rejected) };
    await (screened.screenedOut.size > 0 ? this.narrow(delivery, screened) : this.halve(delivery, screened));
  }

  private async halve(delivery: Delivery, whole: Whole): Promise<void> {
    for (const half of cut(delivery, splitPoint(delivery.changes), whole)) await this.writePart(half, whole);
  }

  private async skip(delivery: Delivery, problem: Problem): Promise<void> {
    // The letter is saved before the mark passes its change.
    const [change] = delivery.changes;
    await this.deadLetters.add(change, problem);
    // No later change will name the key that the row has left.
    const leaving: Change[] = changesKey(change) && !change.half ? [deleteOfOldKey(change)] : [];
    const seen: Change[] = change.after ? [seenOf(change)] : [];
    // Either may be rejected in its turn.
    const choices = leaving.length > 0 ? [[...leaving, ...seen], seen, leaving] : [seen];
    for (const changes of choices.filter(({ length }) => length > 0)) {
      try {
        return await this.destination.write({ ...delivery, changes });
      } catch (error) {
        if (actionOf(error) !== 'dead-letter') throw error;
      }
    }
    await this.destination.write({ ...delivery, changes: [] });
  }
}
