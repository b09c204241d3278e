import type { Change, Row } from '@millrace/contracts';
import { hasUnchanged } from '@millrace/values';

const isNewRow = ({ op }: Change): boolean => op === 'insert' || op === 'copy';

/** A feed that cannot tell an insert from an update sends an update without an old row. */
const mayBeNewRow = (change: Change): boolean =>
  isNewRow(change) ||
  (change.op === 'update' && change.table.fromFeed === true && !change.before && !hasUnchanged(change.after as Row));

/** So many changes at once are worth a guess that they are all new, which a wrong one pays for with a second try. */
const BACKLOG = 2000;

/** Whether it is worth trying them as inserts of different rows, without merging them. */
export const seemAllNew = (changes: readonly Change[]): boolean =>
  changes.every(changes.length < BACKLOG ? isNewRow : mayBeNewRow);
