import {
  MillraceError,
  carriesRow,
  isOfCopy,
  rulesFor,
  type Change,
  type Row,
  type TableShape,
} from '@millrace/contracts';
import { compileFilter, parseExpression, type Filter } from '@millrace/filter-language';
import { onlyKeyOf, TEXT_CELL, cellAt, hasUnchanged } from '@millrace/values';
import { carriedColumns, listenerScope } from './carried-columns';
import { hiddenColumns } from './hidden-columns';
import { Letters } from './letters';
import { unmappedShape, widened } from './lookups/mappable';
import { requireWorkable } from './lookups/workable';
import { Mapping } from './mapping';
import { Masking } from './masking';
import { oldValueNeeds, type OldValueNeed } from './old-values';
import { Projection } from './projection';
import { SetMembership } from './set-membership';
import type { ShapingConfig } from './shaping-config';
import { WholeRows } from './whole-rows';
import { Witnesses } from './witnesses';

const TAKING_AWAY: readonly Change['op'][] = ['delete', 'truncate', 'sweep'];

/**
 * A listener's selection and its sync's mappings, compiled for one shape. Throws if they do not fit it. Where the sync
 * has a lookup, `apply` stops short of the mappings, and the `mapping` for the shape that it gives does the rest.
 */
export class TableShaper {
  readonly config: ShapingConfig;
  readonly mapping: Mapping;
  readonly output: TableShape;
  /** Whether every change would come out as it went in. */
  readonly isIdle: boolean;
  readonly letters: Letters;
  readonly masking: Masking;
  readonly filterPath: string;
  readonly filter: Filter | undefined;
  readonly needOldValues: readonly OldValueNeed[];
  private readonly set: SetMembership | undefined;
  private readonly witnesses: Witnesses | undefined;
  private readonly wholeRows: WholeRows;
  private readonly carriedProjection: Projection;
  private readonly oldRowReader: string | undefined;

  constructor(input: TableShape, config: ShapingConfig) {
    this.config = { ...config, rules: rulesFor(input, config.rules) };
    const { selection, constants, rules, maskKey, lookup, writerId } = this.config;
    this.masking = new Masking(input, selection, maskKey);
    const masked = this.masking.output;
    const carried = carriedColumns(masked, selection, constants);
    const path = (this.filterPath = selection.filterPath ?? 'topic.filter');
    if (selection.filter)
      this.filter = compileFilter(parseExpression(selection.filter, path), listenerScope(input, carried));
    if (this.filter?.kind === 'set') {
      if (this.filter.isVolatile) {
        throw new MillraceError(
          'INVALID_EXPRESSION',
          'The filter reads the clock, so rows would leave its set with no change to say so.',
          {
            path,
            fix: 'Compare with a fixed date, or select events instead, with @Op.',
          },
        );
      }
      this.set = new SetMembership(this.filter, input, rules.onDropped === 'ignore');
    }

    const mapping = (this.mapping = new Mapping(
      { input, masking: this.masking, carried, filter: this.filter },
      this.config,
    ));
    this.output = mapping.output;
    const orderKey = rules.key && mapping.keyInputs.length > 0 ? mapping.keyInputs : input.key;
    const unmapped = unmappedShape(input, carried, lookup ? orderKey : []);
    const { hiding, events: selectsEvents } = this.output;
    this.carriedProjection = new Projection(masked, carried, { ...unmapped, hiding, events: selectsEvents });
    if (lookup || rules.mode === 'enrich') requireWorkable(this.config, this.output, unmapped, mapping.lookedUp);
    if (rules.mode === 'enrich' && writerId) {
      const [{ output, filter }, { inputs, origins }, hidden] = [this, mapping, hiddenColumns(input, selection)];
      this.witnesses = new Witnesses({ input, output, filter, inputs, origins, hidden, writerId });
    }
    const isPlain = rules.mode === 'mirror' || (rules.mode === 'events' && !mapping.messageKey);
    const testsRows = this.filter || mapping.when || lookup || (input.unlisted && config.eventTerms?.wantsWholeRows);
    this.isIdle = this.output === input && masked === input && !testsRows && isPlain;
    this.letters = new Letters({
      input,
      carried,
      mapped: mapping.columns,
      output: this.output,
      isMasked: (column) => this.masking.masks.has(column),
      filterReads: this.filter ? [...this.filter.reads.after, ...this.filter.reads.before] : [],
      shapeMasked: (change) => {
        const selected = this.select(change);
        return selected && this.passOn(selected);
      },
    });

    this.needOldValues = oldValueNeeds(input, this);
    this.wholeRows = new WholeRows(this.config, mapping, this.filter, this.set, this.witnesses);
    this.oldRowReader = this.needOldValues.find(({ onUpdate }) => onUpdate)?.path;
  }

  /** Null if the change is filtered out. Throws a `dead-letter` error for one that cannot be judged or mapped. */
  apply(change: Change): Change | null {
    if (this.witnesses?.isEcho(change)) return null;
    if (
      change.table.unlisted &&
      change.op === 'update' &&
      hasUnchanged(change.after as Row) &&
      this.wantsWholeRow(change, false)
    )
      throw new MillraceError(
        'VALUES_MISSING',
        'The whole row is needed, and the source left a value out of this update.',
      );
    if (this.oldRowReader && change.op === 'update' && change.before === null) {
      throw new MillraceError(
        'VALUES_MISSING',
        `${this.oldRowReader} needs the old row, which the source did not send.`,
      );
    }
    const selected = this.select(change) ?? this.witnesses?.moveIn(change);
    if (!selected || (this.config.rules.mode === 'enrich' && TAKING_AWAY.includes(selected.op))) return null;
    const witness = selected.after && selected.op !== 'seen' && this.witnesses?.of(selected.after);
    return this.passOn(this.masking.apply(witness ? { ...selected, witness } : selected));
  }

  /** The row that a copied one becomes, with NULL in place of what a lookup would find. */
  foresee(copy: Change): Row | null {
    const selected = this.select(copy);
    if (!selected) return null;
    const masked = this.masking.apply(selected);
    const blanks = this.config.lookup?.columns.map(() => null);
    return (
      this.mapping.apply(blanks ? { ...masked, after: widened(masked.after as Row, blanks) } : masked)?.after ?? null
    );
  }

  private passOn(masked: Change): Change | null {
    if (!this.config.lookup) return this.mapping.apply(masked);
    const carried = this.carriedProjection.apply(masked);
    if (this.mapping.messageKey && masked.op === 'sweep') return this.mapping.messageKey.onSweep(carried, masked);
    return this.mapping.messageKey && carriesRow(masked) ? this.mapping.messageKey.addTo(carried, masked) : carried;
  }

  /** A change as a dead letter may keep it: masked, and without the columns that the listener leaves out. */
  asCarried(change: Change): Change {
    return this.carriedProjection.apply(this.masking.apply(change));
  }

  /** What a mirror is told of a row that was set aside. Null if there is no row left, or its key cannot be had. */
  asSeen({ table, transaction, index, after, requested }: Change): Change | null {
    if (!after || this.config.rules.mode !== 'mirror' || this.output.events || this.output.key.length === 0)
      return null;
    const before = onlyKeyOf(after, { ...table, key: this.mapping.keyInputs });
    const seen = (this.config.lookup ? this.carriedProjection : this.mapping.projection).apply(
      this.masking.apply({ op: 'seen', table, transaction, index, before, after: null, requested }),
    );
    const key = seen.before as Row;
    return seen.table.key.every((column) => key[cellAt(key, column)] === TEXT_CELL) ? seen : null;
  }

  wantsWholeRow(update: Change, destinationMayLackRow: boolean): boolean {
    return this.wholeRows.areWanted(update, destinationMayLackRow);
  }

  private select(change: Change): Change | null {
    const { op, table, after, requested } = change;
    if (requested === 'event') {
      const selected = this.select({ ...change, requested: undefined });
      return selected && { ...selected, requested };
    }
    // A row that is absent or outside the set may never have been sent as an event.
    const sweeps = !this.config.eventTerms;
    if (!this.filter || (op === 'sweep' && sweeps) || op === 'shape') return change;
    if (op === 'sweep') return null;
    // Under an event filter, a row is asked for only in the place of an event that has passed.
    if (!this.set) return requested || (!isOfCopy(change) && this.filter.matches(change)) ? change : null;
    const selected = this.set.select(change);
    if (selected || !requested || !sweeps) return selected;
    return {
      ...change,
      op: 'sweep',
      before: onlyKeyOf(after as Row, { ...table, key: this.mapping.keyInputs }),
      after: null,
    };
  }
}
