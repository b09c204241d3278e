import { hash } from 'node:crypto';
import {
  VALUE_DIGEST_LENGTH,
  type Change,
  type Row,
  type TableShape,
  type ValueDigests,
  type Witness,
} from '@millrace/contracts';
import type { Filter } from '@millrace/filter-language';
import { keyOf, lacksAny, onlyKeyOf, readValue } from '@millrace/values';

/** Of the columns that a write depends on, those whose next change would pass the filter, and so bring a newer one. */
function watchedBy(filter: Filter | undefined, inputs: readonly number[]): readonly number[] {
  return filter?.kind === 'event' ? inputs.filter(filter.firesAgainOn) : inputs;
}

export interface WitnessConfig {
  readonly input: TableShape;
  readonly output: TableShape;
  readonly filter: Filter | undefined;
  readonly inputs: readonly number[];
  /** For each column of the output, the input's column that it is a copy of. */
  readonly origins: readonly (number | undefined)[];
  /** Masked and excluded columns, of which not even a digest may be passed on. */
  readonly hidden: readonly number[];
  readonly writerId: string;
}

/** Keeps a sync that enriches its own source from answering itself, and from undoing what was written since. */
export class Witnesses {
  /** In ascending order. */
  readonly reads: number[];
  private readonly inputs: readonly number[];
  private readonly targets: readonly number[];

  constructor(private readonly config: WitnessConfig) {
    const { input, output, filter, inputs, hidden } = config;
    const isOpen = (column: number): boolean => column >= 0 && !hidden.includes(column) && !input.key.includes(column);
    this.inputs = watchedBy(filter, inputs).filter(isOpen);
    this.targets = output.columns.map(({ name }) => input.columns.findIndex((own) => own.name === name)).filter(isOpen);
    this.reads = [...new Set([...this.inputs, ...this.targets])].sort((a, b) => a - b);
  }

  isEcho({ transaction: { writers } }: Change): boolean {
    return writers !== undefined && writers.split(' ').includes(this.config.writerId);
  }

  /** For a change that the filter left out. If it changes the key, an answer that is on its way has to follow. */
  moveIn({ op, table, transaction, index, before, after }: Change): Change | null {
    const { output, origins, filter } = this.config;
    if (op !== 'update' || !before || !after || filter?.kind !== 'event') return null;
    const key = output.key.flatMap((column) => origins[column] ?? []);
    if (key.length < output.key.length || lacksAny(before, key) || lacksAny(after, key)) return null;
    if (keyOf(before, key) === keyOf(after, key)) return null;
    const [from, to] = [before, after].map((row) => onlyKeyOf(row, { ...table, key }));
    return { op: 'seen', table, transaction, index, before: from, after: to };
  }

  of(row: Row): Witness {
    return { inputs: this.digestsOf(row, this.inputs), targets: this.digestsOf(row, this.targets) };
  }

  private digestsOf(row: Row, columns: readonly number[]): ValueDigests {
    const entries = columns.flatMap((column) => {
      const value = readValue(row, column);
      if (value === undefined) return [];
      const digest = value === null ? null : hash('sha256', value).slice(0, VALUE_DIGEST_LENGTH);
      return [[this.config.input.columns[column].name, digest] as const];
    });
    return Object.fromEntries(entries);
  }
}
