import type { Delivery, DestinationContext } from '@millrace/contracts';
import { applyRows, type Method } from './apply-rows';
import type { AuditTrail } from './audit-trail';
import { advanceMark, requireNoTriggers } from './bookkeeping';
import { isStillExclusive, notAlone } from './claims';
import type { Draft } from './draft';
import type { Enrichment } from './enrichment';
import { indexesFallDue } from './source-indexes';
import type { Step } from './steps';
import type { TableWide } from './table-wide';

export interface Order {
  readonly delivery: Delivery;
  readonly steps: readonly Step[];
  /** Needed if any step is not of rows. */
  readonly tableWide?: TableWide;
}

export const endsCopy = ({ kind }: Step): boolean => kind === 'copy-end' || kind === 'copy-end-unproven';

/** SQL for whether the tables are still those that were opened, and still ours where a delete depends on that. */
function areAsOpened({ writer, sync }: DestinationContext, steps: readonly Step[]): string {
  const conditions = new Set(steps.map(({ binding }) => binding.isSameTable));
  for (const { binding, changes } of sync.sweep ? [] : steps) {
    if (!changes.some(({ uncertain }) => uncertain)) continue;
    const fix =
      "If its rows are the listener's, set sweep to true on the sync. Otherwise set the source's table to REPLICA IDENTITY FULL, and reset the listener.";
    if (!binding.target.exclusive) throw notAlone('DESTINATION_MISMATCH', binding.target, fix);
    conditions.add(isStillExclusive(writer.id, binding.target));
  }
  return [...conditions].join(' and ') || 'true';
}

/** SQL, or none, that fails if a table whose triggers are to be skipped has got its first since it was opened. */
export function triggerCheck({ sync }: DestinationContext, steps: readonly Step[]): string {
  const targets = new Set(sync.triggers === 'skip' ? steps.map(({ binding }) => binding.target) : []);
  const unguarded = [...targets].filter(({ skipsTriggers }) => !skipsTriggers);
  return unguarded.length > 0 ? requireNoTriggers(unguarded) : '';
}

/** Fills a draft with all that a delivery does, from the move of the mark on. */
export function draftDelivery(
  draft: Draft,
  context: DestinationContext,
  { audit, enrichment }: { readonly audit?: AuditTrail; readonly enrichment?: Enrichment },
  { delivery, steps, tableWide }: Order,
  method: Method,
): void {
  const { script } = draft;
  script.sql(advanceMark(context.writer, delivery, areAsOpened(context, steps)));
  enrichment?.begin(script, delivery.changes);
  audit?.add(script, delivery.changes);
  // The source may have deferred them, and its changes do not say.
  if (steps.some(({ binding }) => binding.target.hasDeferrable)) script.sql('set constraints all deferred;');

  let truncates: Step[] = [];
  for (const [at, step] of steps.entries()) {
    const { kind, binding, changes } = step;
    if (kind === 'truncate') {
      truncates.push(step);
      if (steps[at + 1]?.kind === 'truncate') continue;
      tableWide?.truncate(draft, truncates);
      truncates = [];
      continue;
    }
    draft.actAsFor(binding.target);
    if (kind === 'rows' && enrichment) enrichment.add(script, step);
    else if (kind === 'rows') applyRows(draft, binding, changes, method);
    else if (kind === 'sweep') tableWide?.sweepKeys(draft, step);
    else if (kind === 'seen' && enrichment) enrichment.follow(script, step);
    else if (kind === 'seen') tableWide?.spareKeys(draft, step);
    else if (kind === 'copy-start') tableWide?.startCopy(draft, binding);
    else tableWide?.endCopy(draft, step);
  }
  enrichment?.end(script, delivery.changes);
  // Last, since no trigger can be added to a table between our write to it and the commit.
  script.sql(triggerCheck(context, steps));
  const copied = steps.filter(endsCopy).map(({ binding }) => binding.target);
  if (copied.length > 0) script.sql(indexesFallDue(context.writer.id, copied));
}
