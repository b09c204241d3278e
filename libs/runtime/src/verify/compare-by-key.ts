import { hash } from 'node:crypto';
import type { Row } from '@millrace/contracts';
import { keyOf } from '@millrace/values';
import { matchRows, strayOf, type Suspect } from './match-rows';
import type { TableFindings } from './table-findings';
import { keyIn } from './table-pair';

const BUCKETS = 2 ** 21;

/** Shows, in fixed memory, which keys were noted an odd number of times, along with the few that share their buckets. */
class KeyTally {
  oddBuckets = 0;
  private readonly buckets = new BigUint64Array(BUCKETS);

  note(key: string): void {
    const { bucket, mark } = KeyTally.placeOf(key);
    const before = this.buckets[bucket];
    this.buckets[bucket] = before ^ mark;
    this.oddBuckets += Number(before === 0n) - Number(before === mark);
  }

  mayBeOdd(key: string): boolean {
    return this.buckets[KeyTally.placeOf(key).bucket] !== 0n;
  }

  private static placeOf(key: string): { bucket: number; mark: bigint } {
    const digest = hash('sha256', key, 'buffer');
    return { bucket: digest.readUInt32BE() % BUCKETS, mark: digest.readBigUInt64BE(4) };
  }
}

/**
 * For keys that sort otherwise at the two ends. Each source row is looked up at the destination, whose keys are then
 * listed: one that no lookup found is extra.
 */
export async function* compareByKey(findings: TableFindings): AsyncGenerator<Suspect[]> {
  const { pair } = findings;
  const { shape } = pair.target;
  const tally = new KeyTally();

  for await (const page of pair.source.scan()) {
    const expected = await findings.expect(page);
    const lookUp = async function* (): AsyncGenerator<Row[]> {
      for await (const found of pair.target.find(expected.map(({ row }) => keyIn(row, shape)))) {
        for (const { row } of found) tally.note(keyOf(row, shape.key));
        yield found.map(({ row }) => row);
      }
    };
    yield* matchRows(pair, expected, lookUp());
  }
  if (pair.allowed.extra) return;

  const keys = pair.mirror.rows(pair.mirror.key);
  const idOf = (row: Row): string => keyOf(row, keys.shape.key);
  for await (const page of keys.scan()) for (const row of page) tally.note(idOf(row));
  if (tally.oddBuckets === 0) return;
  for await (const page of keys.scan())
    yield page.filter((row) => tally.mayBeOdd(idOf(row))).map((row) => strayOf(pair, keyIn(row, keys.shape)));
}
