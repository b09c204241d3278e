import { sizeOf, type Change } from '@millrace/contracts';
import { FEW_CHANGES } from '@millrace/pipeline';

// The listeners of a thread get each large batch of a shared log as one and the same array. What is worked out here serves them all.

interface Contents {
  readonly bytes: number;
  readonly markers: readonly number[];
  readonly byTable: ReadonlyMap<string, readonly number[]>;
}

const contents = new WeakMap<readonly Change[], Contents>();

function contentsOf(changes: readonly Change[]): Contents {
  let found = contents.get(changes);
  if (found) return found;
  const [markers, byTable] = [[] as number[], new Map<string, number[]>()];
  let bytes = 0;
  changes.forEach((change, at) => {
    bytes += sizeOf(change);
    if (change.op === 'marker') markers.push(at);
    else if (!byTable.get(change.table.id)?.push(at)) byTable.set(change.table.id, [at]);
  });
  contents.set(changes, (found = { bytes, markers, byTable }));
  return found;
}

export const bytesOf = (changes: readonly Change[]): number => contentsOf(changes).bytes;

/** In order: the indexes of the markers and of the tables' changes. Undefined if looking at them all is no slower. */
export function placesOfTables(changes: readonly Change[], tableIds: readonly string[]): Uint32Array | undefined {
  if (changes.length <= Math.max(FEW_CHANGES, tableIds.length)) return undefined;
  const { markers, byTable } = contentsOf(changes);
  return Uint32Array.from(markers.concat(...tableIds.map((id) => byTable.get(id) ?? []))).sort();
}
