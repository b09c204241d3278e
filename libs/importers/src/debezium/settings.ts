import { escapeVariables, type Place, WithVariables } from '@millrace/config-file';
import type { Draft, Omission } from '../draft';
import { verdictOn } from './leftovers';

export interface Entry {
  readonly key: string;
  readonly value: string;
  readonly line: number;
}

export const CLASS = 'connector.class';

/** What one of Connect's config providers fills in, such as `${env:HOST}`. */
const PROVIDED = /\$\{(\w+):([^}]*)\}/;

/** One connector's settings. Each that is never taken ends up in the report. */
export class Settings {
  private readonly entries = new Map<string, Entry>();
  private readonly taken = new Set<string>();

  constructor(
    readonly name: string,
    private readonly file: string,
    entries: readonly Entry[],
    readonly draft: Draft,
  ) {
    for (const entry of entries) {
      const [key, value] = [entry.key.toLowerCase(), entry.value.trim()];
      const earlier = this.entries.get(key);
      if (earlier && earlier.value !== value)
        draft.refuse(
          { file, line: entry.line },
          `The setting of line ${earlier.line} has another value here.`,
          'Keep one.',
        );
      if (value !== '') this.entries.set(key, { ...entry, value });
    }
  }

  has(key: string): boolean {
    return this.entries.has(key.toLowerCase());
  }

  keysLike(pattern: RegExp): string[] {
    return [...this.entries.keys()].filter((key) => pattern.test(key));
  }

  /** The first of these spellings that is given. */
  take(...keys: string[]): string | undefined {
    const key = keys.find((spelling) => this.has(spelling))?.toLowerCase() ?? '';
    this.taken.add(key);
    return this.entries.get(key)?.value;
  }

  list(...keys: string[]): string[] | undefined {
    return this.take(...keys)
      ?.split(',')
      .map((item) => item.trim())
      .filter(Boolean);
  }

  /** What the value stands for here. Any other value blocks the import. */
  choice<Meaning>(key: string, meanings: Readonly<Record<string, Meaning>>): Meaning | undefined {
    const value = this.take(key)?.toLowerCase();
    if (value === undefined || Object.hasOwn(meanings, value)) return meanings[value ?? ''];
    this.omit('blocking', key, `Millrace has only these of its values: ${Object.keys(meanings).join(', ')}.`);
    return undefined;
  }

  flag(key: string): boolean | undefined {
    return this.choice(key, { true: true, false: false });
  }

  /** With a variable in the place of whatever a config provider fills in. */
  text(key: string, encode = (literal: string): string => literal): WithVariables | undefined {
    const value = this.take(key);
    if (value === undefined) return undefined;
    if (!PROVIDED.test(value)) return new WithVariables(escapeVariables(encode(value)));
    return this.variableFor(key, value);
  }

  /** Always a variable. */
  secret(key: string): WithVariables | undefined {
    const value = this.take(key);
    return value === undefined ? undefined : this.variableFor(key, value);
  }

  required(key: string): void {
    if (!this.has(key)) this.draft.refuse(this.placeOf(key), `${this.name} has no ${key}.`, 'Add it to the file.');
  }

  omit(kind: Omission['kind'], key: string, advice: string): void {
    this.take(key);
    // A mask's salt is part of its key.
    const setting = (this.entries.get(key.toLowerCase())?.key ?? key).replace(/(\.salt\.).*/i, '$1***');
    this.draft.omit({ kind, place: this.placeOf(key), owner: this.name, setting, advice });
  }

  /** `verdict` may know better than the table of what is commonly left. */
  omitTheRest(verdict: (key: string) => ReturnType<typeof verdictOn> = verdictOn): void {
    for (const key of this.entries.keys()) {
      if (this.taken.has(key) || key === 'name') continue;
      const { kind, advice } = verdict(key);
      this.omit(kind, key, advice);
    }
  }

  placeOf(key: string): Place {
    const [first] = this.entries.values();
    return { file: this.file, line: (this.entries.get(key.toLowerCase()) ?? first).line };
  }

  private variableFor(key: string, value: string): WithVariables {
    const [whole, provider, name] = PROVIDED.exec(value) ?? [];
    return whole === value && provider === 'env' && /^[a-z_]\w*$/i.test(name)
      ? this.draft.knownVariable(name, 'As for Kafka Connect')
      : this.draft.variable(`${this.name} ${key.replace(/^(database|connection)\./, '')}`, `${key} of ${this.name}`);
  }
}
