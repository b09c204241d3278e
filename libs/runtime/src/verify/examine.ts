import { hash } from 'node:crypto';
import type { Key, Row, VersionedRow } from '@millrace/contracts';
import type { Kind } from './comparable';
import type { Suspect } from './match-rows';
import { keyIn, type TablePair } from './table-pair';

export interface Difference extends Suspect {
  readonly kind: Kind;
  /** The listener would set its row aside. */
  readonly unfit: boolean;
  /** Equal at two looks only if the row was not written in between. */
  readonly state: string;
  /** Stand for the row's values at each end. */
  readonly digests: { readonly source?: string; readonly destination?: string };
}

interface Seen {
  readonly digest: string;
  readonly version: string;
}

interface Wanted extends Seen {
  readonly sourceKey: Key;
  readonly unfit: boolean;
}

export const idOf = (key: Key): string => JSON.stringify(key);

/** Rows may be large, so only this is kept of them. */
const digestOf = (row: Row): string => hash('sha256', row, 'base64');

async function readDestination({ target }: TablePair, suspects: readonly Suspect[]): Promise<Map<string, Seen>> {
  const held = new Map<string, Seen>();
  for await (const page of target.find(suspects.map(({ key }) => key))) {
    for (const { row, version } of page) held.set(idOf(keyIn(row, target.shape)), { digest: digestOf(row), version });
  }
  return held;
}

/** What the source has for these suspects, by their keys at the destination. */
async function readSource(
  pair: TablePair,
  suspects: readonly Suspect[],
  held: ReadonlyMap<string, Seen>,
): Promise<Map<string, Wanted>> {
  const { source, target } = pair;
  const sought = new Set(suspects.map(({ key }) => idOf(key)));
  const wanted = new Map<string, Wanted>();
  const note = async (page: readonly VersionedRow[], conforms?: boolean): Promise<void> => {
    const versions = new Map(page.map(({ row, version }) => [row, version]));
    for (const { source: origin, row, unfit } of (await pair.expect([...versions.keys()], conforms)).expected) {
      const id = idOf(keyIn(row, target.shape));
      if (!sought.delete(id)) continue;
      const version = versions.get(origin) as string;
      wanted.set(id, { digest: digestOf(row), version, sourceKey: keyIn(origin, source.shape), unfit });
    }
  };

  const sourceKeys = suspects.flatMap(({ sourceKey }) => (sourceKey ? [sourceKey] : []));
  for await (const page of source.find(sourceKeys)) await note(page, true);
  // Where a key does not lead back to the source's, only a search of every row shows that none has it.
  if (!pair.keyPlaces && !pair.allowed.extra && [...sought].some((id) => held.has(id))) {
    for await (const page of source.scan()) await note(page.map((row) => ({ row, version: 'unknown' })));
  }
  return wanted;
}

/**
 * Those of the suspects that differ now. The destination is read first: if a later look finds the same state, the
 * source was as it is here for all the time in which the destination could have followed it.
 */
export async function examine(pair: TablePair, suspects: readonly Suspect[]): Promise<Difference[]> {
  const held = await readDestination(pair, suspects);
  const wanted = await readSource(pair, suspects, held);
  return suspects.flatMap(({ key }): Difference[] => {
    const [theirs, ours] = [held.get(idOf(key)), wanted.get(idOf(key))];
    const kind = !theirs ? 'missing' : !ours ? 'extra' : 'different';
    if (theirs?.digest === ours?.digest || pair.allowed[kind]) return [];
    // A row that the source lacks has no version there, so the destination's shows whether it came and went again.
    const state = [ours?.digest, (ours ?? theirs)?.version, theirs?.digest].join();
    const sourceKey = ours?.sourceKey ?? pair.sourceKeyOf(key);
    const digests = { source: ours?.digest, destination: theirs?.digest };
    return [{ key, sourceKey, kind, unfit: ours?.unfit ?? false, state, digests }];
  });
}
