import type { ApplyStrategy, SyncRules, TableShape } from '@millrace/contracts';
import type { Conduct } from './conduct';

/** In words, for `explain`. */
export function strategyOf(
  shape: TableShape,
  rules: SyncRules,
  conduct: Conduct | undefined,
): Pick<ApplyStrategy, 'strategy' | 'why'> {
  if (rules.mode === 'append') return { strategy: 'append', why: 'Each change adds a row, in source order.' };
  if (rules.mode === 'enrich')
    return {
      strategy: 'enrich',
      why: 'Each change updates the mapped columns of a row that is there, if they differ. The listener ignores these writes.',
    };
  if (conduct?.keepsRowOrder)
    return {
      strategy: 'row-by-row',
      why: "The table's triggers or foreign keys could tell if changes were merged or reordered.",
    };
  if (shape.events)
    return { strategy: 'unconflated', why: 'Events are never merged. Those of different rows are written as sets.' };
  const unwatched = conduct?.skipsTriggers
    ? "The table's triggers and foreign keys are skipped"
    : conduct?.enforcesForeignKeys
      ? "The table's foreign keys cannot tell in what order its own rows are written"
      : 'The table has no triggers or foreign keys';
  return {
    strategy: 'conflated',
    why: `${unwatched}, so each batch is merged to one write per row, and written as sets.`,
  };
}
