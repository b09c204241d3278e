import {
  dottedName,
  MillraceError,
  type LookupRules,
  type SourceTableFacts,
  type TableShape,
} from '@millrace/contracts';
import { lookupRulesOf } from './lookups/workable';
import type { Shaper } from './shaper';

export interface ShapingFacts {
  readonly input: TableShape;
  readonly output: TableShape;
  readonly mirrors: boolean;
  readonly filterKind: 'none' | 'set' | 'event';
  /** Null if no change will be `uncertain`; otherwise what would make none be. */
  readonly uncertaintyFix: string | null;
  /** The columns that the sync's lookup asks with, those that depend on its answer, and its rules in force. */
  readonly lookup?: Required<LookupRules> & { readonly reads: readonly string[]; readonly fills: readonly string[] };
}

const EVENTS_FIX = "Or select events that need no old row, as with the filter @Op = 'insert' AND ...";

/** Throws unless the config fits the table, and the table gives all the values that the config needs. */
export function checkShaping(
  shaper: Shaper,
  { shape, uniqueKeys, oldValuesFix, omitsLargeValues, lacks = [] }: SourceTableFacts,
): ShapingFacts {
  const { config, output, filter, filterPath, masking, needOldValues, mapping } = shaper.of(shape);
  const { inputs, keyInputs, lookupReads, lookedUp } = mapping;
  const facts = {
    input: shape,
    output,
    mirrors: shaper.mirrors(shape),
    filterKind: filter?.kind ?? 'none',
    uncertaintyFix: null,
    lookup: config.lookup && {
      ...lookupRulesOf(config, output, lookedUp),
      reads: lookupReads.map((column) => shape.columns[column].name),
      fills: lookedUp.map((column) => output.columns[column].name),
    },
  } as const;
  const keyNeedsOld = oldValuesFix !== null && needOldValues.length > 0;
  const isUnique = uniqueKeys.some((unique) =>
    unique.every((column) => keyInputs.includes(column) && (masking.masks.get(column) ?? 'hash') === 'hash'),
  );
  if (output.group && !isUnique && config.rules.onDropped !== 'ignore') {
    throw new MillraceError(
      'INVALID_CONFIG',
      `The sync's key comes from its lookup, so nothing says which rows go with a row of ${dottedName(shape)}.`,
      { path: 'key', fix: "Take the source's key into the sync's key too, or set onDropped to ignore." },
    );
  }
  if (config.rules.mode === 'mirror' && !output.group && !isUnique && !keyNeedsOld) {
    const names = keyInputs.map((column) => shape.columns[column].name).join(', ');
    throw new MillraceError(
      'INVALID_CONFIG',
      `Nothing makes (${names}) unique in ${dottedName(shape)}, so one row could overwrite or delete another.`,
      {
        path: 'key',
        fix: "Add a unique constraint that is not deferrable at the source, or take the source's key into the sync's key.",
      },
    );
  }
  if (oldValuesFix === null || shape.key.length === 0) return facts;

  const ignoring = config.rules.mode === 'append' && lacks.includes('updates') && needOldValues.length === 0;
  const otherFix =
    config.rules.mode === 'events' ? EVENTS_FIX : ignoring ? "Or set the sync's onDropped to ignore." : '';
  const refusal = (path: string, why: string): MillraceError =>
    new MillraceError(
      'OLD_VALUES_NEEDED',
      `${why}, and ${shape.fromFeed ? 'the source' : 'the log'} of ${dottedName(shape)} has only the key of an old row.`,
      { path, fix: [oldValuesFix, otherFix].join(' ').trim() },
    );
  const need = needOldValues.find(({ onUpdate }) => onUpdate || !lacks.includes('deletes'));
  if (need)
    throw refusal(need.path, `${need.path} needs the old values of ${need.onUpdate ? 'an updated' : 'a deleted'} row`);

  const { mode, onChanged, onDropped } = config.rules;
  const beyondKey = (columns: readonly number[]): boolean => columns.some((column) => !shape.key.includes(column));
  if (mode === 'append' && onChanged !== 'ignore' && omitsLargeValues && beyondKey(inputs)) {
    throw refusal('mode', 'An appended row needs the large values that an update left unchanged');
  }
  if (filter?.kind !== 'set' || !beyondKey(filter.reads.after)) return facts;
  // Outside a mirror, such a source's rows are all inserts.
  if (mode !== 'mirror' && lacks.includes('updates') && (lacks.includes('deletes') || onDropped === 'ignore'))
    return facts;

  if (mode === 'enrich' && !config.keepsAuditTrail) return facts;

  const asker =
    mode === 'events'
      ? 'A destination that takes events'
      : config.keepsAuditTrail
        ? 'An audit trail'
        : mode === 'append'
          ? 'An appended table'
          : typeof onDropped === 'object' && onChanged !== 'update'
            ? 'Reviving an expired row'
            : undefined;
  if (asker) throw refusal(filterPath, `${asker} needs to know whether a row passed the filter before it changed`);
  return { ...facts, uncertaintyFix: onDropped === 'ignore' ? null : oldValuesFix };
}
