import type { TriedChange } from '@millrace/api-client';
import {
  type Change,
  type Column,
  MillraceError,
  type Row,
  type SeenChange,
  type TailTable,
} from '@millrace/contracts';
import { compileFilter, type Expression, type Filter } from '@millrace/filter-language';
import { DOCUMENT_COLUMN, impliedColumns, JsonColumns } from '@millrace/json-columns';
import { readValues, rowOf, type Value } from '@millrace/values';
import { valuesOf } from './show-change';

type Verdict = Pick<TriedChange, 'matches' | 'why'>;

/** Extended JSON, which its source would unwrap. */
const WRAPPED = /^\{\s*"\$/;

/** A filter that is not the listener's, compiled for one of the tables in its tail. Throws if it does not fit. */
export class DraftFilter {
  private readonly filter: Filter;
  private readonly columns: readonly Column[];
  /** Those of a document that the draft names, and the listener does not. */
  private readonly fields: JsonColumns | undefined;

  constructor(
    expression: Expression,
    private readonly table: TailTable,
    readsDocuments: boolean,
  ) {
    const { columns, aliases, constants } = table;
    const taken = [...columns.map(({ name }) => name), ...[...aliases, ...constants].map(([name]) => name)];
    const implied = readsDocuments ? impliedColumns({ filter: expression.text }, taken) : [];
    if (implied.length > 0) this.fields = new JsonColumns(implied);
    this.columns = [...columns, ...(this.fields?.columns ?? [])];
    const scope = { columns: this.columns, aliases: new Map(aliases), constants: new Map(constants) };
    this.filter = compileFilter(expression, scope);
  }

  get kind(): Filter['kind'] {
    return this.filter.kind;
  }

  judge(seen: SeenChange): Verdict {
    const { reads } = this.filter;
    const isRead = (column: number): boolean => reads.after.includes(column) || reads.before.includes(column);
    const [hidden, cut] = [this.table.hidden.find(isRead), seen.shortened.find(isRead)];
    if (hidden !== undefined) return this.unknown(hidden, 'is masked or excluded, so the tail lacks its value');
    if (cut !== undefined) return this.unknown(cut, 'is too long for the tail to keep');
    try {
      return { matches: this.filter.matches(this.changeOf(seen)), why: null };
    } catch (error) {
      if (error instanceof MillraceError) return { matches: null, why: error.message };
      throw error;
    }
  }

  private unknown(column: number, why: string): Verdict {
    return { matches: null, why: `${this.columns[column].name} ${why}.` };
  }

  private changeOf({ op, position, committedAtMicros, before, after, shortened }: SeenChange): Change {
    const widened = (row: string | null): Row | null => {
      const values = row === null ? null : valuesOf(row);
      return values && rowOf([...values, ...this.fieldsIn(values, shortened)]);
    };
    const index = position.lastIndexOf('-');
    return {
      op,
      table: { id: this.table.name, schema: '', name: this.table.name, columns: this.columns, key: this.table.key },
      transaction: { position: position.slice(0, index), id: '', committedAtMicros },
      index: parseInt(position.slice(index + 1), 16),
      before: widened(before),
      after: widened(after),
    };
  }

  private fieldsIn(values: readonly Value[], shortened: readonly number[]): Value[] {
    if (!this.fields) return [];
    const at = this.table.columns.findIndex(({ name }) => name === DOCUMENT_COLUMN.name);
    const document = shortened.includes(at) ? undefined : values[at];
    if (typeof document !== 'string') return this.fields.columns.map(() => undefined);
    return readValues(this.fields.row(document)).map((value) => (WRAPPED.test(value ?? '') ? undefined : value));
  }
}
