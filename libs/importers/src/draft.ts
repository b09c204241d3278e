import {
  type FileFault,
  fileFault,
  type Place,
  showPlace,
  toYaml,
  variable,
  type WithVariables,
} from '@millrace/config-file';
import type { ConfigMap } from '@millrace/contracts';
import { ImportRefusal } from './refusal';

/** A setting that is not carried over, or not with the same meaning. */
export interface Omission {
  /** `blocking`: without it other rows, values or formats would arrive. `unneeded`: it has nothing to do here. */
  readonly kind: 'blocking' | 'differs' | 'unneeded';
  readonly where: string;
  /** The connector or listener that has it. */
  readonly owner: string;
  readonly setting: string;
  readonly advice: string;
}

type PlacedOmission = Omit<Omission, 'where'> & { readonly place: Place };

export interface Variable {
  readonly name: string;
  readonly meaning: string;
}

export interface Imported {
  readonly yaml: string;
  readonly listeners: readonly string[];
  readonly variables: readonly Variable[];
  readonly omissions: readonly Omission[];
}

export type Body = Record<string, unknown>;

/** The config that an import builds, and all that it has to tell. */
export class Draft {
  private readonly maps: Record<ConfigMap, Map<string, Body>> = {
    connections: new Map(),
    topics: new Map(),
    syncs: new Map(),
    listeners: new Map(),
  };
  private readonly ownersOfListener = new Map<string, readonly string[]>();
  private readonly variables = new Map<string, string>();
  private readonly omissions = new Map<string, PlacedOmission>();
  private readonly faults: FileFault[] = [];

  /** Gives the name that it got, which is another if a different one has this name. */
  add(resource: ConfigMap, name: string, body: Body): string {
    const map = this.maps[resource];
    const free = firstFree(name, '-', (taken) => !map.has(taken) || isSame(map.get(taken), body));
    map.set(free, body);
    return free;
  }

  addListener(name: string, body: Body, owners: readonly string[]): void {
    this.ownersOfListener.set(this.add('listeners', name, body), owners);
  }

  /** Stands for a secret, or for what the files do not say. One meaning gets one variable. */
  variable(words: string, meaning: string): WithVariables {
    const wanted = words
      .toUpperCase()
      .replace(/\W+/g, '_')
      .replace(/^(?=\d)/, '_');
    const name = firstFree(wanted, '_', (taken) => (this.variables.get(taken) ?? meaning) === meaning);
    return this.knownVariable(name, meaning);
  }

  knownVariable(name: string, meaning: string): WithVariables {
    this.variables.set(name, meaning);
    return variable(name);
  }

  omit(omission: PlacedOmission): void {
    this.omissions.set(JSON.stringify(omission), omission);
  }

  refuse(place: Place, message: string, fix: string): void {
    this.faults.push(fileFault(place, message, fix));
  }

  finish(): Imported {
    const placed = [...this.omissions.values()];
    // With nothing to write, the reasons are the errors.
    if (this.maps.listeners.size === 0 && this.faults.length === 0) {
      for (const { place, owner, setting, advice } of placed.filter(({ kind }) => kind === 'blocking'))
        this.refuse(place, `${owner} cannot be imported, because of ${setting}.`, advice);
    }
    if (this.faults.length > 0) throw new ImportRefusal(this.faults);
    this.markBlocked();
    const variables = [...this.variables].map(([name, meaning]) => ({ name, meaning }));
    const config = Object.entries(this.maps).filter(([, map]) => map.size > 0);
    const header = variables.map(({ name, meaning }) => `${name}: ${meaning}`);
    const yaml = toYaml(Object.fromEntries(config.map(([key, map]) => [key, Object.fromEntries(map)])), {
      header: header.length > 0 ? ['Set these variables for "millrace apply":', ...header] : [],
    });
    const omissions = placed.map(({ kind, place, ...rest }) => ({ kind, where: showPlace(place), ...rest }));
    return { yaml, listeners: [...this.maps.listeners.keys()], variables, omissions };
  }

  /** The API knows no such field, so a listener that would send too much cannot be applied by an oversight. */
  private markBlocked(): void {
    const notes = new Map<string, string[]>();
    for (const { kind, owner, setting, advice } of this.omissions.values())
      if (kind === 'blocking') notes.set(owner, [...(notes.get(owner) ?? []), `${setting}: ${advice}`]);
    for (const [name, body] of this.maps.listeners) {
      const settleFirst = this.ownersOfListener.get(name)?.flatMap((owner) => notes.get(owner) ?? []) ?? [];
      if (settleFirst.length > 0) this.maps.listeners.set(name, { settleFirst, ...body });
    }
  }
}

const isSame = (first: unknown, second: unknown): boolean => JSON.stringify(first) === JSON.stringify(second);

function firstFree(name: string, separator: string, isFree: (name: string) => boolean): string {
  let candidate = name;
  for (let number = 2; !isFree(candidate); number++) candidate = `${name}${separator}${number}`;
  return candidate;
}
