import { isAlias, isMap, isScalar, type ParsedNode, type Scalar, type YAMLMap } from 'yaml';
import { type FileFault, fileFault, type Place, showKey, showPlace } from './file-fault';
import { isAmbiguous, readPlain } from './plain-scalars';
import { type Environment, fillVariables } from './variables';

/** In characters, once aliases are counted as what they stand for. */
const MAX_EXPANDED = 16 * 1024 * 1024;
const TEXT_TAG = 'tag:yaml.org,2002:str';

/** A value, with the place of each of its parts. */
export interface Tree {
  readonly value: unknown;
  /** Of its key, if it has one. */
  readonly place: Place;
  /** By key, or by index. */
  readonly parts?: ReadonlyMap<string, Tree>;
  readonly isFaulty: boolean;
  readonly size: number;
}

export class TooLarge extends Error {
  constructor(readonly place: Place) {
    super('Its aliases or variables make the config larger than 16 MiB.');
  }
}

/** Turns parsed YAML into values, with variables filled in. An alias shares its anchor's value, and costs nothing. */
export class TreeReader {
  readonly faults: FileFault[] = [];
  private anchors = new Map<string, Tree>();
  private placeAt!: (offset: number) => Place;
  private expanded = 0;

  constructor(private readonly environment: Environment) {}

  readDocument(root: ParsedNode | null, placeAt: (offset: number) => Place): Tree {
    this.anchors = new Map();
    this.placeAt = placeAt;
    return this.read(root, [], placeAt(0));
  }

  private read(node: ParsedNode | null, keys: readonly string[], otherwise: Place): Tree {
    if (!node) return { value: null, place: otherwise, isFaulty: false, size: 4 };
    const place = this.placeAt(node.range[0]);
    if (isAlias(node)) return this.counted(this.anchors.get(node.source) ?? this.unknownAlias(place), place);
    if (node.tag && node.tag !== TEXT_TAG)
      return this.faulty(place, 'A value begins with "!", which makes a YAML tag.', 'Put it in quotes.');
    const tree = isScalar(node)
      ? this.counted(this.readScalar(node, keys, place), place)
      : isMap(node)
        ? this.readMap(node, keys, place)
        : this.readList(node.items, keys, place);
    if (node.anchor) this.anchors.set(node.anchor, tree);
    return tree;
  }

  private readScalar({ source, type, tag, anchor }: Scalar.Parsed, keys: readonly string[], place: Place): Tree {
    const isPlain = type === 'PLAIN' && !tag;
    if (isPlain && anchor && source === '')
      return this.faulty(place, 'A value begins with "&", which makes a YAML anchor.', 'Put it in quotes.');
    const value = isPlain ? readPlain(source) : source;
    if (typeof value !== 'string') return { value, place, isFaulty: false, size: 4 };
    if (isPlain && isAmbiguous(value, keys)) {
      const fix =
        'For a number, write its shortest form, such as 1.5 or 1000. For text, put it in quotes. Or give the whole field as text.';
      return this.faulty(place, 'This number cannot be kept as it is written.', fix);
    }
    return this.readText(value, place);
  }

  private readText(text: string, place: Place): Tree & { value: string } {
    const known = this.faults.length;
    const value = fillVariables(text, this.environment, (message, fix) => this.faulty(place, message, fix));
    return { value, place, isFaulty: this.faults.length > known, size: value.length + 3 };
  }

  private readList(items: readonly ParsedNode[], keys: readonly string[], place: Place): Tree {
    const parts = new Map(items.map((item, at) => [`${at}`, this.read(item, [...keys, `${at}`], place)]));
    return { ...summed(parts), value: [...parts.values()].map(({ value }) => value), place };
  }

  private readMap({ items }: YAMLMap.Parsed, keys: readonly string[], place: Place): Tree {
    const [own, merged] = [new Map<string, Tree>(), new Map<string, Tree>()];
    let isFaulty = false;
    for (const { key: keyNode, value: node } of items) {
      const keyPlace = keyNode ? this.placeAt(keyNode.range[0]) : place;
      if (!isScalar(keyNode)) {
        isFaulty = this.faulty(keyPlace, 'A key must be text.', 'Put a value that begins with "{" in quotes.').isFaulty;
        continue;
      }
      if (keyNode.source === '<<' && keyNode.type === 'PLAIN') {
        isFaulty = !this.merge(this.read(node, keys, keyPlace), merged, keyPlace) || isFaulty;
        continue;
      }
      const key = this.counted(this.readText(keyNode.source, keyPlace), keyPlace);
      const [tree, first] = [this.read(node, [...keys, key.value], keyPlace), own.get(key.value)];
      if (first) this.faults.push(repeated(key.value, keyPlace, first.place));
      const part = first ?? { ...tree, place: keyPlace, size: tree.size + key.size };
      own.set(key.value, first || key.isFaulty ? { ...part, isFaulty: true } : part);
    }
    const parts = merged.size > 0 ? new Map([...merged, ...own]) : own;
    const value = Object.fromEntries([...parts].map(([key, part]) => [key, part.value]));
    const sums = summed(parts);
    return { ...sums, value, place, isFaulty: isFaulty || sums.isFaulty };
  }

  /** Of several maps, the first that has a key gives it. False if they are no maps. */
  private merge(given: Tree, into: Map<string, Tree>, place: Place): boolean {
    for (const { parts, value, isFaulty } of Array.isArray(given.value) ? given.parts!.values() : [given]) {
      if (!parts || Array.isArray(value)) {
        if (!isFaulty)
          this.faulty(place, '"<<" takes a map, or a list of maps.', 'Give it an alias, such as *defaults.');
        return false;
      }
      for (const [key, part] of parts) if (!into.has(key)) into.set(key, part);
    }
    return !given.isFaulty;
  }

  private counted<Counted extends Tree>(tree: Counted, place: Place): Counted {
    this.expanded += tree.size;
    if (this.expanded > MAX_EXPANDED) throw new TooLarge(place);
    return tree;
  }

  private unknownAlias(place: Place): Tree {
    const fix = 'Put the anchor before it, in the same file. If the value is text, put it in quotes.';
    return this.faulty(place, 'A value begins with "*", and names no anchor.', fix);
  }

  private faulty(place: Place, message: string, fix: string): Tree {
    this.faults.push(fileFault(place, message, fix));
    return { value: null, place, isFaulty: true, size: 4 };
  }
}

export function repeated(key: string, place: Place, first: Place): FileFault {
  const message = `There is a second entry for ${showKey(key)}. The first is at ${showPlace(first)}.`;
  return fileFault(place, message, 'Remove one of the two, or give it another name.');
}

function summed(parts: ReadonlyMap<string, Tree>): Pick<Tree, 'parts' | 'isFaulty' | 'size'> {
  const all = [...parts.values()];
  return { parts, isFaulty: all.some((part) => part.isFaulty), size: all.reduce((sum, part) => sum + part.size, 2) };
}
