import { MillraceError, type Change, type ErrorCode } from '@millrace/contracts';
import { rowEnd } from '@millrace/values';
import fc from 'fast-check';
import { FULL_SIZE, TEST_SEED } from './seeded';

export const FUZZ_RUNS = { seed: TEST_SEED, numRuns: FULL_SIZE ? 200_000 : 1500 };

export const noise = fc.uint8Array({ maxLength: 64, size: 'max' }).map((bytes) => Buffer.from(bytes));

const lyingLength = fc
  .tuple(fc.oneof(fc.nat(64), fc.constantFrom(0xffff, 0x70000, 0x7fffffff, 0x80000000, 0xffffffff)), fc.boolean())
  .map(([length, littleEndian]) => {
    const bytes = Buffer.alloc(4);
    bytes.writeUInt32BE(length);
    return littleEndian ? bytes.reverse() : bytes;
  });

type Edit = (bytes: Buffer, at: number) => Buffer;

const splice =
  (removed: number, added: Buffer): Edit =>
  (bytes, at) =>
    Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + removed)]);

const edit: fc.Arbitrary<Edit> = fc.oneof(
  fc.nat(255).map((byte) => splice(1, Buffer.of(byte))),
  fc.nat(7).map(
    (bit): Edit =>
      (bytes, at) =>
        splice(1, Buffer.of(bytes[at] ^ (1 << bit)))(bytes, at),
  ),
  lyingLength.map((length) => splice(4, length)),
  fc.tuple(fc.nat(16), noise).map(([removed, added]) => splice(removed, added)),
  fc.constant<Edit>((bytes, at) => bytes.subarray(0, at)),
  fc.nat(32).map(
    (length): Edit =>
      (bytes, at) =>
        splice(0, bytes.subarray(at, at + length))(bytes, at),
  ),
);

/** Ways to damage a copy of some bytes: flipped bits, lying lengths, and pieces cut out, put in or repeated. */
export const damage: fc.Arbitrary<(bytes: Buffer) => Buffer> = fc
  .array(fc.tuple(edit, fc.noBias(fc.nat())), { minLength: 1, maxLength: 3 })
  .map(
    (edits) => (valid) =>
      edits.reduce<Buffer>((bytes, [apply, at]) => apply(bytes, at % (bytes.length + 1)), Buffer.from(valid)),
  );

/** Valid messages, of which one is damaged, replaced by noise, dropped or repeated. */
export function damagedSequence(valid: readonly Buffer[]): fc.Arbitrary<Buffer[]> {
  const replacement = fc.oneof(
    { weight: 8, arbitrary: damage.map((apply) => (message: Buffer) => [apply(message)]) },
    noise.map((rest) => (message: Buffer) => [Buffer.concat([message.subarray(0, 1), rest])]),
    fc.constantFrom(
      (): Buffer[] => [],
      (message: Buffer) => [message, message],
    ),
  );
  return fc
    .tuple(fc.noBias(fc.nat(valid.length - 1)), replacement)
    .map(([index, replace]) => valid.toSpliced(index, 1, ...replace(valid[index])));
}

/** Gives null if `decode` refuses with that code. Any other error is thrown. */
export function unlessRefused<Result>(codes: ErrorCode | ErrorCode[], decode: () => Result): Result | null {
  try {
    return decode();
  } catch (error) {
    if (error instanceof MillraceError && [codes].flat().includes(error.code)) return null;
    throw error;
  }
}

/** Whether the rest of the pipeline could handle it: it has the row that its op needs, and its rows fit its table. */
export function isSound({ op, table, before, after, supplied }: Change): boolean {
  const needed = op === 'delete' ? [before] : ['insert', 'update', 'copy'].includes(op) ? [after] : [];
  const names = [table.id, table.schema, table.name, ...table.columns.flatMap(({ name, type }) => [name, type])];
  return (
    !needed.includes(null) &&
    names.every((name) => typeof name === 'string') &&
    table.key.every((index) => typeof index === 'number' && index in table.columns) &&
    [before, after, supplied].every((row) => !row || rowEnd(row, 0, row.length, table.columns.length) === row.length)
  );
}
