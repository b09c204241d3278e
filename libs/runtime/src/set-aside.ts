import { BEFORE_ALL, ERROR_CODES, isRenumbered, positionOf, tableNameOf, type RowOp } from '@millrace/contracts';
import { encodeChanges } from '@millrace/frames';
import type { SetAside } from '@millrace/pipeline';
import type { Attempt, AttemptStore } from './attempt';

/** The usual fix is PostgreSQL's. */
const WHOLE_ROWS = 'Have the source send whole rows, old and new, or let the filter and the mappings do without them.';

export function setAsideIn(store: AttemptStore, { spec, token }: Attempt): SetAside {
  return (change, problem) => {
    if (spec.kind === 'capture') throw new Error('A capture rejects no rows.');
    const position = positionOf(change);
    return store.saveDeadLetter({
      listenerId: spec.listener.id,
      generation: spec.listener.generation,
      position,
      op: change.op as RowOp,
      table: tableNameOf(change.table),
      problem:
        change.table.fromFeed && problem.fix === ERROR_CODES.VALUES_MISSING.fix
          ? { ...problem, fix: WHOLE_ROWS }
          : problem,
      change: encodeChanges({ after: BEFORE_ALL, through: position, changes: [change] }),
      // A lane's changes keep their positions.
      copiedBy: spec.kind !== 'deliver' && isRenumbered(change) ? { pumpId: spec.id, token } : undefined,
    });
  };
}
