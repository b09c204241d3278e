import { MillraceError, carriesRow, type Change, type Row, type TableShape } from '@millrace/contracts';
import { compileCondition, parseExpression, type Filter } from '@millrace/filter-language';
import { NULL_CELL, TEXT_CELL, cellAt, lacksAny } from '@millrace/values';
import { syncScope, type Carried } from './carried-columns';
import { hidingOf } from './hidden-columns';
import { mappableOf } from './lookups/mappable';
import { keyOfMapped, mappedColumns } from './mapped-columns';
import type { Masking } from './masking';
import { MessageKey } from './message-key';
import { Projection } from './projection';
import type { ShapingConfig } from './shaping-config';

/** What a listener passes on of one shape. */
interface Selected {
  readonly input: TableShape;
  readonly masking: Masking;
  readonly carried: readonly Carried[];
  readonly filter: Filter | undefined;
}

function inputsOf(input: TableShape, columns: readonly Carried[], others: readonly number[] = []): number[] {
  const all = columns.flatMap(({ from, calculation }) => calculation?.reads.after ?? from ?? []);
  return [...new Set([...all, ...others])].filter((column) => column < input.columns.length).sort((a, b) => a - b);
}

/** A sync's mappings and key, compiled for one shape. */
export class Mapping {
  readonly output: TableShape;
  /** For each column of the output, the input's column that it is an unmasked copy of. */
  readonly origins: readonly (number | undefined)[];
  /** The output's columns that depend on the event or the clock, and so cannot be calculated again. */
  readonly unstable: readonly number[];
  /** The output's columns that depend on the lookup. */
  readonly lookedUp: readonly number[];
  /** The input's columns that the lookup asks with. */
  readonly lookupReads: readonly number[];
  /** The source's columns that reach the destination. */
  readonly inputs: number[];
  /** Those of them that a mirror's key is made of. */
  readonly keyInputs: number[];
  readonly when: Filter | undefined;
  readonly messageKey: MessageKey | undefined;
  readonly columns: readonly Carried[];
  readonly projection: Projection;

  constructor(
    { input, masking, carried, filter }: Selected,
    private readonly config: ShapingConfig,
  ) {
    const { selection, rules, lookup } = config;
    const masked = masking.output;
    const takesEvents = rules.mode === 'events';
    const messageKey = MessageKey.of(masked, carried, selection);
    if (takesEvents) this.messageKey = messageKey;
    const mappable = mappableOf(masked, carried, lookup);
    this.lookupReads = lookup?.readsIn(syncScope(masked, carried)) ?? [];
    if (typeof rules.onChanged === 'object') {
      this.when = compileCondition(parseExpression(rules.onChanged.when, 'onChanged.when'), mappable.scope);
    }

    this.columns = mappedColumns(mappable, rules);
    this.inputs = inputsOf(input, this.columns, this.lookupReads);
    this.lookedUp = this.columns.flatMap((column, at) => (mappable.isLookedUp(column) ? at : []));
    const deletes = filter?.canMatchDelete ?? true;
    const needsNoKey =
      rules.mode === 'append' || (takesEvents && (!deletes || messageKey !== undefined || !!input.unmapped));
    const key = keyOfMapped(input, this.columns, rules, needsNoKey);
    const ownKey = key.filter((column) => !this.lookedUp.includes(column));
    const keyColumns = ownKey.map((index) => this.columns[index]);
    this.keyInputs = rules.mode === 'mirror' || takesEvents ? inputsOf(input, keyColumns) : [];
    const output = {
      ...input,
      columns: this.columns.map(({ column }) => (column.sourceName ? { ...column, sourceName: undefined } : column)),
      key,
      group: rules.mode === 'mirror' && ownKey.length < key.length ? ownKey : undefined,
      unmapped: undefined,
      outdated: undefined,
      hiding: hidingOf(selection),
      events: filter?.kind === 'event' || (input.unmapped && input.events) || undefined,
    };
    this.output = JSON.stringify(output) === JSON.stringify(input) ? input : output;
    this.projection = new Projection(mappable.table, this.columns, this.output, rules.mode === 'append');
    this.origins = this.columns.map(({ from }) =>
      from === undefined || from >= input.columns.length || masking.masks.has(from) ? undefined : from,
    );
    this.unstable = this.columns.flatMap(({ calculation }, at) =>
      calculation?.isVolatile || calculation?.selectsEvents ? at : [],
    );
  }

  /** For a change that has been selected and masked, and whose rows have the lookup's columns if there is one. */
  apply(change: Change): Change | null {
    let selected = change;
    if (selected.op === 'sweep' && lacksAny(selected.before as Row, this.keyInputs)) return null;
    if (this.messageKey && selected.op === 'sweep')
      return this.messageKey.onSweep(this.projection.apply(selected), selected);
    if (!carriesRow(selected)) return this.projection.apply(selected);

    if (selected.uncertain && (this.config.keepsAuditTrail || ['append', 'events'].includes(this.config.rules.mode))) {
      throw new MillraceError(
        'VALUES_MISSING',
        'The filter needs the old row, which the source did not send, to tell whether this change belongs in the record.',
      );
    }
    // A copied row has no old values for a condition to compare with, and must be able to mend a stale one.
    const when = selected.op === 'copy' && this.when?.kind === 'event' ? undefined : this.when;
    if (when && selected.after && !when.matches(selected)) selected = { ...selected, insertOnly: true };
    const { mode, onChanged, key } = this.config.rules;
    if (
      mode === 'append' &&
      selected.op === 'update' &&
      onChanged !== 'ignore' &&
      lacksAny(selected.after as Row, this.inputs)
    ) {
      throw new MillraceError(
        'VALUES_MISSING',
        'The source left out a large value that the update did not change, and an appended row needs it.',
      );
    }
    const projected = this.projection.apply(selected);
    if (key && mode === 'mirror') requireKey(projected);
    return this.messageKey ? this.messageKey.addTo(projected, selected) : projected;
  }
}

/** The source's own key is never NULL or missing, but one that a sync chooses can be. */
function requireKey({ table, before, after }: Change): void {
  for (const column of table.key) {
    const old = before ? before[cellAt(before, column)] : TEXT_CELL;
    const current = after ? after[cellAt(after, column)] : TEXT_CELL;
    const { name } = table.columns[column];
    if (current === NULL_CELL) throw new MillraceError('ROW_REJECTED', `The key column ${name} is NULL.`);
    if (current !== TEXT_CELL || (old !== TEXT_CELL && old !== NULL_CELL)) {
      throw new MillraceError('VALUES_MISSING', `The source did not send the key column ${name}.`);
    }
  }
}
