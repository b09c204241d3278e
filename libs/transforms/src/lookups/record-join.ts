import { changesKey, deleteOfOldKey } from '@millrace/conflation';
import {
  MillraceError,
  carriesRow,
  type Change,
  type LookupRecord,
  type LookupRules,
  type ParameterScope,
  type Row,
  type TableShape,
} from '@millrace/contracts';
import { digestOf, lacksAny, type Value } from '@millrace/values';
import { carriedColumns, syncScope } from '../carried-columns';
import type { ShapingConfig } from '../shaping-config';
import { TableShaper } from '../table-shaper';
import { widened } from './mappable';
import { lookupRulesOf } from './workable';

export type JoinConfig = Omit<ShapingConfig, 'selection' | 'constants' | 'maskKey' | 'writerId'>;

/** Each record repeats its change's row. */
const MAX_JOINED_BYTES = 64 * 1024 * 1024;

const rejected = (message: string, fix?: string): MillraceError =>
  new MillraceError('LOOKUP_REJECTED', message, { fix });

function namesOf(records: readonly LookupRecord[]): string[] {
  const counts = new Map<string, number>();
  return records
    .map(digestOf)
    .map((digest) => `${digest}-${counts.set(digest, (counts.get(digest) ?? 0) + 1).get(digest)}`);
}

/** Makes, of the changes of one unmapped shape and the records that were found for them, what the destination gets. */
export class RecordJoin {
  readonly scope: ParameterScope;
  private readonly shaper: TableShaper;
  private readonly rules: Required<LookupRules>;
  private readonly nulls: readonly null[];
  private readonly unknowns: readonly undefined[];

  constructor(table: TableShape, config: JoinConfig) {
    this.shaper = new TableShaper(table, { ...config, selection: {}, constants: {}, maskKey: '' });
    this.scope = syncScope(table, carriedColumns(table, {}, {}));
    this.rules = lookupRulesOf(this.shaper.config, this.shaper.output, this.shaper.mapping.lookedUp);
    this.nulls = config.lookup?.columns.map(() => null) ?? [];
    this.unknowns = this.nulls.map(() => undefined);
  }

  private get mode(): ShapingConfig['rules']['mode'] {
    return this.shaper.config.rules.mode;
  }

  asksAbout({ op, after, half }: Change): boolean {
    if (!this.shaper.config.lookup || op === 'seen') return false;
    if (op === 'delete') return this.rules.onDelete === 'call' && !half;
    // Values are still missing only if the row has gone since, and that change is yet to come.
    const isOvertaken = op === 'update' && lacksAny(after as Row, this.shaper.mapping.lookupReads);
    return after !== null && !(isOvertaken && (this.mode === 'mirror' || this.mode === 'enrich'));
  }

  /** For a change that is not asked about. */
  alone(change: Change): Change[] {
    const { op } = change;
    if (!this.shaper.config.lookup) return this.mapped(change, [], []);
    if (this.mode === 'enrich' && carriesRow(change)) return [];
    if (!this.shaper.output.group || !(change.before || change.after))
      return this.mapped(change, this.mode === 'append' ? this.nulls : this.unknowns, this.unknowns);
    if (op === 'update') return this.leftBehind(change);
    return this.ofGroup(change, op === 'seen' ? 'seen' : 'delete', change.before as Row);
  }

  /** Throws a `dead-letter` error for records that the rules refuse, or that cannot be mapped. */
  with(change: Change, found: readonly LookupRecord[]): Change[] {
    const { onNoRecord, onManyRecords } = this.rules;
    if (found.length === 0 && onNoRecord === 'fail') throw rejected('The lookup found no record.');
    if (found.length === 0 && onNoRecord === 'skip') return this.skipped(change);
    if (found.length > 1 && onManyRecords === 'fail') {
      const fix = 'Ask more narrowly, or set onManyRecords to first; and replay the dead letter.';
      throw rejected(`The lookup found ${found.length} records, where one row is to be written.`, fix);
    }
    const chosen = onManyRecords === 'first' ? found.slice(0, 1) : found;
    if (chosen.length * ((change.before?.length ?? 0) + (change.after?.length ?? 0)) > MAX_JOINED_BYTES)
      throw rejected(`The lookup found ${chosen.length} records, which are too many for a row so large.`);

    const { group } = this.shaper.output;
    const records: readonly LookupRecord[] = chosen.length > 0 || group ? chosen : [this.nulls];
    const names = records.length > 1 ? namesOf(records) : [];
    const rows = records.flatMap((values, at) => {
      const old = group || change.op === 'delete' ? values : this.unknowns;
      // Only the first of them moves the row.
      const isNew = group !== undefined || (at > 0 && changesKey(change));
      return this.mapped(change, old, values).map((row): Change => ({
        ...row,
        record: names[at],
        ...(isNew && { before: null, op: !group && this.mode === 'events' ? 'insert' : row.op }),
      }));
    });
    if (!group) return rows;
    const isKept = this.shaper.config.rules.onChanged === 'ignore' || rows.some(({ insertOnly }) => insertOnly);
    const clearing = isKept ? [] : this.ofGroup({ ...change, half: 'old' }, 'delete', change.after as Row);
    return [...this.leftBehind(change), ...clearing, ...rows];
  }

  /** The destination keeps what it has, but no later change will name the key that the row has left. */
  private skipped(change: Change): Change[] {
    if (this.mode === 'enrich' || this.mode === 'append' || !change.after) return [];
    const seen = this.alone({ ...change, op: 'seen', before: change.after, after: null, supplied: undefined });
    return [...this.leftBehind(change), ...seen];
  }

  private leftBehind(change: Change): Change[] {
    if (!changesKey(change)) return [];
    return this.alone(deleteOfOldKey(change));
  }

  /** Mapped as a signal, since it lacks the part of the key that only a record has. */
  private ofGroup(change: Change, op: 'delete' | 'seen', before: Row): Change[] {
    const signal: Change = { ...change, op: 'seen', before, after: null, supplied: undefined };
    return this.mapped(signal, this.unknowns, this.unknowns).map((mapped) => ({ ...mapped, op }));
  }

  private mapped(change: Change, old: readonly Value[], values: readonly Value[]): Change[] {
    const { before, after, supplied } = change;
    const mapped = this.shaper.mapping.apply({
      ...change,
      before: before && widened(before, old),
      after: after && widened(after, values),
      supplied: supplied && widened(supplied, values),
    });
    return mapped ? [mapped] : [];
  }
}
