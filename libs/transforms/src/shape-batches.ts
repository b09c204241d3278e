import {
  actionOf,
  isOfCopy,
  positionOf,
  problemOf,
  type Batch,
  type Change,
  type Cursor,
  type TableShape,
} from '@millrace/contracts';
import { DeadLetterRun, type SetAside } from '@millrace/pipeline';
import type { Shaper } from './shaper';
import type { TableShaper } from './table-shaper';

/** A row on which an expression fails is set aside before its batch goes on, and so before any cursor passes it. */
export async function* shapeBatches(
  batches: AsyncIterable<Batch>,
  shaper: Shaper,
  setAside: SetAside,
  onShaped?: (read: readonly Change[], sent: readonly Change[]) => void,
): AsyncGenerator<Batch> {
  const deadLetters = new DeadLetterRun(setAside);
  let current: { table: TableShape; shaper: TableShaper } | undefined;
  let cursorBefore: Cursor = null;
  for await (const batch of batches) {
    const changes: Change[] = [];
    let previous: Change | undefined;
    for (const change of batch.changes) {
      try {
        if (change.requested === 'shaped') {
          changes.push(change);
        } else {
          if (change.table !== current?.table) current = { table: change.table, shaper: shaper.of(change.table) };
          const shaped = current.shaper.isIdle ? change : current.shaper.apply(change);
          if (shaped) changes.push(shaped);
        }
        deadLetters.end(change);
      } catch (error) {
        const rowIsAtFault = actionOf(error) === 'dead-letter';
        // Once it is mended, the listener goes on from here. A chunk of a copy is read anew instead.
        if ((!rowIsAtFault || deadLetters.refuses(change)) && previous && !batch.changes.some(isOfCopy)) {
          const [{ cursorAt }, through] = [batch, positionOf(previous)];
          yield { changes, through, cursor: cursorAt?.(through) ?? cursorBefore, cursorAt };
        }
        if (!rowIsAtFault) throw error;
        const failed = shaper.of(change.table);
        await deadLetters.add(failed.asCarried(change), problemOf(error));
        const seen = failed.asSeen(change);
        if (seen) changes.push(seen);
      }
      previous = change;
    }
    onShaped?.(batch.changes, changes);
    yield { ...batch, changes };
    cursorBefore = batch.cursor;
  }
}
