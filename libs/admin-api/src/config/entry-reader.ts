import { haveSameContent } from '@millrace/config-store';
import { type ConfigMap, isObject, type JsonObject, MillraceError, type Problem, problemOf } from '@millrace/contracts';
import { Faults, pathTo, quotable, Refusal } from '../input/faults';
import { guessesIn } from '../input/guesses';
import { refuseHazards } from '../input/hazards';
import { byName } from '../input/row-index';
import type { AdminApiOptions } from '../options';
import { checkName } from '../resources/names';
import type { Named } from '../resources/resource';
import type { Findings } from '../rules/findings';
import type { ConfigRequest } from './config-request';

export const MAX_CONFIG_FAULTS = 500;

type Read<Row> = (name: string, body: JsonObject, faults: Faults) => Row;

export interface MapRows<Row> {
  /** All that later entries may name. One that stays as it is, is the stored row itself. */
  readonly usable: readonly Row[];
  /** The stored rows of entries that could not be read. */
  readonly stale: readonly Row[];
}

export const within = (map: ConfigMap, name: string, problem: Problem): Problem => ({
  ...problem,
  path: pathTo(`${map}.${name.slice(0, 300)}`, problem.path ?? ''),
});

class EntryFaults extends Faults {
  /** Fields that name an entry which has faults of its own. */
  readonly excused = new Set<string | undefined>();

  constructor(private readonly request: ConfigRequest) {
    super();
  }

  override addMissing(path: string, kind: string, name: string, known: () => readonly string[]): void {
    if (!this.request.maps[`${kind}s` as ConfigMap].has(name)) return super.addMissing(path, kind, name, known);
    this.excused.add(path);
    this.add(path, `names the faulty ${kind} "${quotable(name)}"`);
  }

  protected override howToCreate(kind: string): string {
    return `Add it under ${kind}s${this.request.prune ? ': pruning keeps only what the config has' : ''}.`;
  }
}

/** Reads the entries of a config, and gathers the faults of them all. */
export class EntryReader {
  readonly problems: Problem[] = [];

  constructor(
    private readonly options: AdminApiOptions,
    private readonly request: ConfigRequest,
    private readonly findings: Findings,
  ) {}

  readMap<Row extends Named>(map: ConfigMap, stored: readonly Row[], read: Read<Row>): MapRows<Row> {
    const entries = this.request.maps[map];
    const usable = stored.filter(({ name }) => name === null || !(this.request.prune || entries.has(name)));
    const stale: Row[] = [];
    for (const [name, body] of entries) {
      const [old, row] = [byName(stored, name), this.readEntry(map, name, body, read)];
      if (row) usable.push(old && guessesIn(row).length === 0 && haveSameContent(row, old) ? old : row);
      else if (old) stale.push(old);
    }
    return { usable, stale };
  }

  /** Undefined if it has faults, or waits for the word of a connector app. */
  private readEntry<Row>(map: ConfigMap, name: string, body: unknown, read: Read<Row>): Row | undefined {
    if (this.problems.length >= MAX_CONFIG_FAULTS) return undefined;
    const faults = new EntryFaults(this.request);
    try {
      if (!isObject(body)) {
        const fix = 'Give its fields, indented under its name.';
        throw new MillraceError('INVALID_CONFIG', `"${quotable(name)}" must be a map of fields.`, { fix });
      }
      refuseHazards(body);
      checkName(name, faults);
      return this.options.apps.consulting(this.findings, () => read(name, body, faults));
    } catch (error) {
      if (!(error instanceof MillraceError)) throw error;
      if (error.code === 'FORBIDDEN') throw MillraceError.from(within(map, name, problemOf(error)));
      for (const problem of error instanceof Refusal ? error.problems : [problemOf(error)])
        if (!faults.excused.has(problem.path)) this.problems.push(within(map, name, problem));
      return undefined;
    }
  }
}
