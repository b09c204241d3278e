import type { Config } from '@millrace/api-client';
import { CONFIG_MAPS, type ConfigMap } from '@millrace/contracts';
import { type FileFault, fileFault, inFileOrder, showKey } from './file-fault';
import { loadSources, type Source, type Surroundings } from './load-sources';
import { parseSource } from './parse-source';
import { repeated, TooLarge, type Tree, TreeReader } from './read-tree';
import type { Environment } from './variables';

const IGNORED = /^(x-|\$schema$)/i;
const MAX_FAULTS = 500;
const USE_THE_MAPS = `A config has the maps ${CONFIG_MAPS.join(', ')}, each from a name to its fields.`;

const isMapOfKeys = ({ parts, value }: Tree): boolean => parts !== undefined && !Array.isArray(value);

/** The config that some files make together, and where each part of it is written. */
export class ConfigFiles {
  /** What is wrong, as far as the files alone show it. */
  readonly faults: FileFault[] = [];
  private readonly maps = new Map<ConfigMap, Map<string, Tree>>();
  private isWhole = true;

  constructor(sources: readonly Source[], environment: Environment, unread: readonly FileFault[] = []) {
    const reader = new TreeReader(environment);
    for (const fault of unread) this.refuse(fault);
    try {
      for (const { roots, faults, placeAt } of sources.map(parseSource)) {
        for (const fault of faults) this.refuse(fault);
        for (const root of roots) this.take(reader.readDocument(root, placeAt));
      }
    } catch (error) {
      if (!(error instanceof TooLarge)) throw error;
      this.refuse(fileFault(error.place, error.message, 'Use fewer aliases within aliases.'));
    }
    this.faults = [...this.faults, ...reader.faults].sort(inFileOrder).slice(0, MAX_FAULTS);
  }

  static async read(
    paths: readonly string[],
    surroundings: Surroundings,
    environment: Environment,
  ): Promise<ConfigFiles> {
    const { sources, faults } = await loadSources(paths, surroundings);
    const files = new ConfigFiles(sources, environment, faults);
    // Such as the output of a command that failed. Pruning would take it at its word.
    if (files.maps.size === 0 && files.faults.length === 0)
      files.refuse(fileFault({ file: paths.join(', ') }, 'There is no config in it.', USE_THE_MAPS));
    return files;
  }

  /**
   * Undefined if not even its names are known. An entry with `faults` is null, which the API refuses: so a value that
   * is half filled in reaches no server, and the API still finds the faults of the rest.
   */
  get config(): Config | undefined {
    const bodies = (entries: Map<string, Tree>): object =>
      Object.fromEntries([...entries].map(([name, { value, isFaulty }]) => [name, isFaulty ? null : value]));
    return this.isWhole
      ? Object.fromEntries([...this.maps].map(([map, entries]) => [map, bodies(entries)]))
      : undefined;
  }

  /** Its own faults, and those that the API has found in `config`, each with its place. */
  withFaults(found: readonly FileFault[]): FileFault[] {
    return [...this.faults, ...found.flatMap((fault) => this.placed(fault) ?? [])].sort(inFileOrder);
  }

  private placed(fault: FileFault): FileFault | undefined {
    const [map, ...steps] = (fault.path ?? '').split('.');
    const [entry, ...fields] = follow(this.maps.get(map as ConfigMap), steps, false);
    if (!entry) return fault.path ? { ...fault, message: `At ${fault.path}: ${fault.message}` } : fault;
    if (entry.tree.isFaulty) return undefined;
    const { place, value } = (fields.at(-1) ?? entry).tree;
    const lacksQuotes = ['number', 'boolean'].includes(typeof value) && /must be .*string/.test(fault.message);
    const message = `In the ${map.slice(0, -1)} "${entry.key}": ${fault.message}`;
    return { ...fault, message, place, ...(lacksQuotes && { fix: 'Put it in quotes.' }) };
  }

  private take(document: Tree): void {
    if (document.value === null) this.isWhole &&= !document.isFaulty;
    else if (!isMapOfKeys(document)) this.refuse(fileFault(document.place, 'This is no config.', USE_THE_MAPS));
    else for (const [key, tree] of document.parts!) if (!IGNORED.test(key)) this.takeMap(key, tree);
  }

  private takeMap(key: string, tree: Tree): void {
    const map = CONFIG_MAPS.find((name) => name === key.toLowerCase());
    if (!map || (tree.value !== null && !isMapOfKeys(tree))) {
      const message = map
        ? `${map} must be a map, and not a list or a value.`
        : `A config has no ${showKey(key)} at its top.`;
      return this.refuse(fileFault(tree.place, message, USE_THE_MAPS));
    }
    const entries = this.maps.get(map) ?? new Map<string, Tree>();
    this.maps.set(map, entries);
    for (const [name, entry] of tree.parts ?? []) {
      const first = entries.get(name);
      if (first) this.faults.push(repeated(name, entry.place, first.place));
      entries.set(name, first ? { ...first, isFaulty: true } : entry);
    }
  }

  private refuse(fault: FileFault): void {
    this.faults.push(fault);
    this.isWhole = false;
  }
}

/** As far as the path leads. A key may hold dots, so of several readings the one that leads furthest wins. */
function follow(
  parts: ReadonlyMap<string, Tree> | undefined,
  steps: readonly string[],
  inAnyCase = true,
): { key: string; tree: Tree; steps: number }[] {
  let best: ReturnType<typeof follow> = [];
  const reach = (way: typeof best): number => way.reduce((sum, step) => sum + step.steps, 0);
  for (let taken = 1; parts && taken <= steps.length; taken++) {
    const wanted = steps.slice(0, taken).join('.');
    const key =
      parts.has(wanted) || !inAnyCase
        ? wanted
        : [...parts.keys()].find((each) => each.toLowerCase() === wanted.toLowerCase());
    const tree = key === undefined ? undefined : parts.get(key);
    const way = tree ? [{ key: key!, tree, steps: taken }, ...follow(tree.parts, steps.slice(taken))] : [];
    if (reach(way) > reach(best)) best = way;
  }
  return best;
}
