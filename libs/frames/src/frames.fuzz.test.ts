import { afterEach, expect, jest, test } from '@jest/globals';
import { ERROR_CODES, FORMAT_VERSIONS, MillraceError, problemOf } from '@millrace/contracts';
import {
  FUZZ_RUNS,
  changeOf,
  damage,
  damagedSequence,
  isSound,
  noise,
  textTable,
  unlessRefused,
} from '@millrace/testing';
import { ByteWriter, rowOf } from '@millrace/values';
import fc from 'fast-check';
import { compressSync } from 'lz4-napi';
import { BODY_SIZE_AT, PIECE_AT, PIECE_BYTES, START_AT } from './frame-records';
import { FrameAssembler, decodeChanges, encodeChanges } from './index';

const [table, other] = [textTable('t', ['a', 'b', 'c'], 2), textTable('other', ['id'])];
const range = { after: 'a', through: 'b', gap: problemOf(new MillraceError('SLOT_LOST', 'It was dropped.')) };
const changes = [
  changeOf(table, 1, { op: 'insert', after: ['a', 'é', null] }),
  changeOf(other, 2, { op: 'truncate' }),
  {
    ...changeOf(table, 3, { op: 'update', before: ['a', 'b', undefined], after: ['a', 'c', 'x'] }),
    supplied: rowOf(['a', 'c', undefined]),
    half: 'new',
  },
  changeOf(other, 4, { op: 'delete', before: ['1'] }),
];
const body = encodeChanges({ ...range, changes });

function recordOf(piece, start, bodySize) {
  const header = Buffer.alloc(PIECE_AT);
  header[0] = FORMAT_VERSIONS.frames;
  header.writeUInt32BE(start, START_AT);
  header.writeUInt32BE(bodySize, BODY_SIZE_AT);
  return Buffer.concat([header, piece]);
}

/** A body in three records. */
function split(bytes) {
  const size = Math.ceil(bytes.length / 3);
  return [0, size, 2 * size].map((at) => recordOf(compressSync(bytes.subarray(at, at + size)), at, bytes.length));
}

function assemble(records) {
  const assembler = new FrameAssembler(0);
  return records.flatMap((record) => assembler.add(record) ?? []);
}

const isSoundFrame = ({ after, through, gap, changes }) =>
  [after, through].every((position) => typeof position === 'string') &&
  (gap === undefined || (gap.code in ERROR_CODES && typeof gap.message === 'string')) &&
  changes.every(isSound);

/** Both outcomes must occur, or the inputs would show little. */
function fuzz(inputs, decode) {
  const outcomes = new Set();
  fc.assert(
    fc.property(inputs, (input) => {
      const frames = unlessRefused(['FRAME_UNREADABLE', 'FORMAT_TOO_NEW'], () => decode(input));
      if (frames?.length !== 0) outcomes.add(frames ? 'read' : 'refused');
      return (frames ?? []).every(isSoundFrame);
    }),
    FUZZ_RUNS,
  );
  expect(outcomes).toEqual(new Set(['read', 'refused']));
}

const refusal = (text) => expect.objectContaining({ code: 'FRAME_UNREADABLE', message: expect.stringContaining(text) });

afterEach(() => jest.restoreAllMocks());

test('a random or damaged body gives sound changes or a clean error', () => {
  const head = encodeChanges({ ...range, changes: changes.slice(0, 1) });
  fuzz(
    fc.oneof(
      { weight: 6, arbitrary: damage.map((apply) => apply(body)) },
      noise.map((rest) => Buffer.concat([head, rest])),
      noise,
    ),
    (bytes) => [decodeChanges(bytes)],
  );
});

test('JSON of any other form, as a range or a shape or a part of one, gives sound changes or a clean error', () => {
  const anyJson = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.integer({ min: -1, max: 3 }), fc.constant(undefined));
  const withOnePartReplaced = (value) =>
    typeof value !== 'object'
      ? anyJson
      : fc.oneof(
          anyJson,
          ...Object.keys(value).map((key) =>
            withOnePartReplaced(value[key]).map((part) =>
              Object.assign(Array.isArray(value) ? [] : {}, value, { [key]: part }),
            ),
          ),
        );
  const shapeAt = body.indexOf(JSON.stringify(table));
  const transaction = body.subarray(4 + body.readUInt32BE(0), shapeAt - 4);
  const rest = body.subarray(shapeAt + JSON.stringify(table).length);
  const parts = fc.oneof(
    fc.tuple(withOnePartReplaced(range), fc.constant(table)),
    fc.tuple(fc.constant(range), withOnePartReplaced(table)),
  );
  fuzz(parts, ([someRange, someShape]) => {
    const writer = new ByteWriter();
    writer.sizedText(JSON.stringify(someRange) ?? '');
    writer.bytes(transaction);
    writer.sizedText(JSON.stringify(someShape) ?? '');
    writer.bytes(rest);
    return [decodeChanges(writer.finish())];
  });
});

test('random, damaged, missing or repeated records give sound changes or a clean error, in memory that their size bounds', () => {
  const valid = [...split(body), recordOf(compressSync(body), 0, body.length)];
  expect(assemble(valid)).toMatchObject([range, range]);
  const allocate = jest.spyOn(Buffer, 'allocUnsafe');
  fuzz(fc.oneof({ weight: 6, arbitrary: damagedSequence(valid) }, fc.array(noise)), (records) => {
    allocate.mockClear();
    try {
      return assemble(records);
    } finally {
      const given = records.reduce((bytes, { length }) => bytes + length, 0);
      expect(allocate.mock.calls.filter(([bytes]) => bytes > 255 * given)).toEqual([]);
    }
  });
});

test.each([
  ['claim far more than they hold', Buffer.of(0, 0, 7, 0, 0), 2 ** 30],
  ['hold nothing, and so would pile up for ever', compressSync(Buffer.alloc(0)), 10],
  ['are far longer than what they hold', Buffer.concat([compressSync(Buffer.of(1)), Buffer.alloc(500_000)]), 2 ** 20],
  ['belong to a frame of 4 GB', compressSync(Buffer.alloc(PIECE_BYTES)), 2 ** 32 - 1],
])('records that %s are refused at the first', (_, piece, bodySize) => {
  expect(() => assemble([recordOf(piece, 0, bodySize)])).toThrow(refusal('impossible size'));
});

test('a record that understates the size of its frame does not cut the frame short', () => {
  const rangeBytes = 4 + body.readUInt32BE(0);
  const piece = (start, end) => compressSync(body.subarray(start, end));
  const records = [recordOf(piece(0, 10), 0, body.length), recordOf(piece(10, rangeBytes), 10, rangeBytes)];
  expect(() => assemble(records)).toThrow(refusal('do not add up'));
});

test('a few bytes cannot unfold into millions of objects', () => {
  const one = encodeChanges({ ...range, changes: [changes[1]] });
  const many = Buffer.concat([one, Buffer.alloc(5 * 2_000_000, one.subarray(-5))]);
  expect(() => decodeChanges(many)).toThrow(refusal('too many changes'));
  const nested = encodeChanges({ ...range, after: Array(2_000_000).fill([]), changes: [] });
  expect(() => decodeChanges(nested)).toThrow(refusal('too long'));
});
