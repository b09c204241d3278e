import { someOf, type Change, positionOf } from '@millrace/contracts';
import { Fault } from '../faults';
import { nearest } from '../nearest';
import type { Scope } from '../public-types';
import { bracketed } from '../syntax/tokens';
import { isOp, type Node } from '../syntax/tree';
import type { Kind, Value } from '../values/kinds';

const MAX_LISTED_NAMES = 12;

/** What a name stands for. */
export type Meaning =
  | { readonly is: 'column'; readonly column: number }
  | { readonly is: 'constant'; readonly text: string | null }
  | { readonly is: 'op' }
  | { readonly is: 'parameter'; readonly kind: Kind; readonly read: (change: Change) => Value | null };

type Entry = readonly [name: string, meaning: Meaning];

const commitTime = ({ transaction }: Change): bigint => BigInt(Math.round(transaction.committedAtMicros));
const parameter = (kind: Kind, read: (change: Change) => Value | null): Meaning => ({ is: 'parameter', kind, read });

const EVENT_PARAMETERS: readonly Entry[] = [
  ['Op', { is: 'op' }],
  ['Version', parameter('text', positionOf)],
  ['Modified', parameter('timestamptz', commitTime)],
  ['Deleted', parameter('timestamptz', (change) => (change.op === 'delete' ? commitTime(change) : null))],
  ...['DraftVersion', 'CinchyRecordType', 'ApprovalState', 'ModifiedBy'].map((name): Entry => [
    name,
    parameter('other', () => null),
  ]),
];

/** What every event has, named without their `@`. A column of the same name hides one. */
export const EVENT_PARAMETER_NAMES = EVENT_PARAMETERS.map(([name]) => name);

/** Looks a name up in any letter case. An exact match wins, and of two entries with one name the first does. */
class Dictionary {
  private readonly exact = new Map<string, Meaning>();
  private readonly spellings = new Map<string, string[]>();

  constructor(entries: readonly Entry[]) {
    for (const [name, meaning] of entries) {
      if (this.exact.has(name)) continue;
      this.exact.set(name, meaning);
      this.spellings.set(name.toLowerCase(), [...(this.spellings.get(name.toLowerCase()) ?? []), name]);
    }
  }

  get names(): string[] {
    return [...this.exact.keys()];
  }

  find(name: string): Meaning | undefined {
    const spellings = this.exact.has(name) ? [name] : (this.spellings.get(name.toLowerCase()) ?? []);
    const meanings = spellings.map((spelling) => this.exact.get(spelling));
    if (new Set(meanings).size <= 1) return meanings[0];
    throw new Fault(`the name fits ${spellings.map(bracketed).join(' and ')}`, 'Write it in the letter case of one.');
  }
}

export class Names {
  private readonly columns: Dictionary;
  private readonly columnsAsParameters: Dictionary;
  private readonly eventParameters: Dictionary;

  constructor({ columns, aliases = new Map(), constants = new Map(), parameters = new Map(), ...scope }: Scope) {
    const own = columns.map(({ name }, column): Entry => [name, { is: 'column', column }]);
    const entries = [
      ...own,
      ...[...aliases].map(([name, column]): Entry => [name, own[column][1]]),
      ...[...constants].map(([name, text]): Entry => [name, { is: 'constant', text }]),
    ];
    this.columns = new Dictionary(entries);
    const first = [...(scope.parameterAliases ?? [])].map(([name, column]): Entry => [name, own[column][1]]);
    this.columnsAsParameters = new Dictionary(
      [...first, ...entries].map(([name, meaning]) => [name.replaceAll(' ', ''), meaning]),
    );
    const added = [...parameters].map(([name, read]): Entry => [name, parameter('other', read)]);
    this.eventParameters = new Dictionary([...added, ...EVENT_PARAMETERS]);
  }

  resolve(node: Node): Meaning {
    if (isOp(node)) return { is: 'op' };
    return node.kind === 'parameter' ? this.parameter(node.text) : this.column(node.text);
  }

  private column(name: string): Meaning {
    const meaning = this.columns.find(name);
    if (meaning) return meaning;
    const { names } = this.columns;
    const guess = nearest(name, names);
    const listed = someOf(names.map(bracketed), MAX_LISTED_NAMES);
    const choices = names.length > 0 ? `The columns are ${listed}. ` : '';
    const fix = guess ? `Did you mean ${bracketed(guess)}?` : `${choices}Text goes in single quotes.`;
    throw new Fault('there is no such column', fix);
  }

  private parameter(name: string): Meaning {
    const meaning = this.columnsAsParameters.find(name) ?? this.eventParameters.find(name);
    if (meaning) return meaning;
    const guess = nearest(name, [...this.columnsAsParameters.names, ...this.eventParameters.names]);
    const fix = guess
      ? `Did you mean @${guess}?`
      : `Use a column's name, or @${this.eventParameters.names.join(', @')}.`;
    throw new Fault('there is no such parameter', fix);
  }
}
