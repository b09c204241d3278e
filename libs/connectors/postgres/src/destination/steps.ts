import { carriesRow, type Change, type TableShape } from '@millrace/contracts';
import type { Binding } from './binding';

/** Of one table: row changes, or keys to sweep or to spare, or one table-wide change. */
export interface Step {
  readonly binding: Binding;
  readonly kind: 'rows' | Change['op'];
  readonly changes: Change[];
}

/** The copy will bring its row. Until then it could wait for a parent that is behind it, or come to be there twice. */
function isLeftToTheCopy({ early, op }: Change, { target, shape, rules }: Binding): boolean {
  if (!early || (op !== 'insert' && op !== 'update')) return false;
  return shape.key.length === 0 || (target.needsParents && rules.mode === 'mirror');
}

const heedsSeenKeys = ({ target, rules }: Binding): boolean => target.notesSeenKeys || rules.mode === 'enrich';

/**
 * Gathers each table's changes into as few steps as it can. A change joins an earlier step of its table unless a
 * trigger or a foreign key could tell that it had passed the changes between them.
 */
export function stepsOf(
  changes: readonly Change[],
  bindingOf: (change: Change) => Binding | undefined,
): Step[] | undefined {
  const steps: Step[] = [];
  // The steps that can still be joined: of tables with triggers or foreign keys, and of the rest.
  const [tied, free] = [new Map<Binding, Step>(), new Map<Binding, Step>()];
  // A short cut to those that take any ordinary row change.
  const byShape = new Map<TableShape, Step>();
  // Leaves cannot tell each other's order.
  let areTiedLeaves = true;
  let startsCopy = false;
  for (const change of changes) {
    const kind = carriesRow(change) ? 'rows' : change.op;
    const isOrdinary = kind === 'rows' && !change.requested && !change.early && !change.half;
    let step = isOrdinary ? byShape.get(change.table) : undefined;
    if (step) {
      step.changes.push(change);
      continue;
    }

    const binding = bindingOf(change);
    if (!binding) return undefined;
    if (kind === 'shape' || kind === 'marker' || isLeftToTheCopy(change, binding)) continue;
    startsCopy ||= kind === 'copy-start';
    if (kind === 'seen' && !startsCopy && !heedsSeenKeys(binding)) continue;
    const { firesTriggers, hasForeignKeys, keepsSourceOrder, isLeaf } = binding.target;
    const meetsTied = tied.size > (tied.has(binding) ? 1 : 0) && !(isLeaf && areTiedLeaves);
    if (keepsSourceOrder && (meetsTied || (firesTriggers && free.size > 0))) {
      tied.clear();
      areTiedLeaves = true;
      if (firesTriggers) free.clear();
      byShape.clear();
    }
    const open = firesTriggers || hasForeignKeys ? tied : free;
    if (open === tied) areTiedLeaves &&= isLeaf;
    step = open.get(binding);
    if (step?.kind !== kind || (kind !== 'rows' && kind !== 'sweep' && kind !== 'seen')) {
      if (step) byShape.clear();
      steps.push((step = { binding, kind, changes: [] }));
      open.set(binding, step);
    }
    if (isOrdinary && !keepsSourceOrder) byShape.set(change.table, step);
    // The other lane has the delete of its old key.
    step.changes.push(change.half === 'new' ? { ...change, before: null } : change);
  }
  return steps;
}
