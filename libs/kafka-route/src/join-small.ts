import type { Batch, Change } from '@millrace/contracts';

const FEW_CHANGES = 128;

/**
 * Makes one batch of each run of small ones. A batch costs each reader as much as hundreds of changes do, so a crowd that
 * falls behind a stream of small transactions would otherwise never catch up.
 */
export function* joinSmall(batches: Iterable<Batch>): Generator<Batch> {
  let changes: Change[] = [];
  let last: Batch | undefined;
  function* endRun(): Generator<Batch> {
    if (last) yield { ...last, changes };
    [changes, last] = [[], undefined];
  }
  try {
    for (const batch of batches) {
      if (batch.gap || changes.length + batch.changes.length > FEW_CHANGES) yield* endRun();
      if (batch.gap || batch.changes.length > FEW_CHANGES) {
        yield batch;
        continue;
      }
      changes.push(...batch.changes);
      last = batch;
    }
  } catch (error) {
    // What came before the failure is still good.
    yield* endRun();
    throw error;
  }
  yield* endRun();
}
