import { BATCH_BYTES, sizeOf, type Batch, type Change } from '@millrace/contracts';
import { FEW_CHANGES } from '@millrace/pipeline';

/**
 * Makes one batch of each run of small ones. A batch costs each reader as much as hundreds of changes do, so a crowd that
 * falls behind a stream of small transactions would otherwise never catch up.
 */
export function* joinSmall(batches: Iterable<Batch>): Generator<Batch> {
  let changes: Change[] = [];
  let bytes = 0;
  let last: Batch | undefined;
  function* endRun(): Generator<Batch> {
    if (last) yield { ...last, changes };
    [changes, bytes, last] = [[], 0, undefined];
  }
  try {
    for (const batch of batches) {
      if (batch.gap || changes.length + batch.changes.length > FEW_CHANGES) yield* endRun();
      if (batch.gap || batch.changes.length > FEW_CHANGES) {
        yield batch;
        continue;
      }
      changes.push(...batch.changes);
      for (const change of batch.changes) bytes += sizeOf(change);
      last = batch;
      if (bytes >= BATCH_BYTES) yield* endRun();
    }
  } catch (error) {
    // What came before the failure is still good.
    yield* endRun();
    throw error;
  }
  yield* endRun();
}
