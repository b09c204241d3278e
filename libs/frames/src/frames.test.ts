import { randomBytes } from 'node:crypto';
import { expect, test } from '@jest/globals';
import { changeOf, randomHistory, textTable } from '@millrace/testing';
import { readValues } from '@millrace/values';
import fc from 'fast-check';
import { FrameAssembler, decodeChanges, encodeChanges, recordsOf } from './index';

const table = textTable('t', ['a', 'b', 'small', 'large'], 2);
const other = textTable('other', ['id']);
const frameOf = (changes) => ({ after: 'a', through: 'b', changes });
const assemble = (records, assembler = new FrameAssembler(0)) =>
  records.map((record) => assembler.add(record)).filter(Boolean);
const large = frameOf([changeOf(other, 1, { op: 'insert', after: [randomBytes(2_000_000).toString('base64')] })]);

test('a frame comes back as it went in', () => {
  fc.assert(
    fc.property(randomHistory({ partialMoves: true }), ({ changes }) => {
      const frame = frameOf(
        changes.flatMap((sketch, at) => [changeOf(table, at, sketch), changeOf(other, at, { op: 'truncate' }, 2)]),
      );
      expect(encodeChanges(assemble([...recordsOf(frame, 1)])[0]).equals(encodeChanges(frame))).toBe(true);
      expect(decodeChanges(encodeChanges(frame)).changes.slice(0, 6)).toEqual(frame.changes.slice(0, 6));
    }),
    { seed: 2, numRuns: 40 },
  );
});

test('a body comes back the same wherever its pieces end', () => {
  const insert = changeOf(table, 1, { op: 'insert', after: ['1', 'é', null, 'x'.repeat(300)] });
  const noted = { ...insert, index: 1, supplied: insert.after, early: true, messageKey: 'key' };
  const body = encodeChanges(frameOf([insert, noted, changeOf(other, 2, { op: 'delete', before: ['1'] })]));
  for (let cut = 1; cut < body.length - 7; cut++) {
    const later = [body.subarray(cut, cut + 7), body.subarray(cut + 7)];
    const frame = decodeChanges(body.subarray(0, cut), { bytes: body.length - cut, next: () => later.shift() });
    expect(encodeChanges(frame).equals(body)).toBe(true);
  }
});

test('events that share a position keep their own ids and times', () => {
  const changes = ['p', 'p', 'q', 'q'].map((position, at) => ({
    ...changeOf(other, at, { op: 'insert', after: ['a'] }),
    transaction: { position, id: `0:${at}`, committedAtMicros: at },
  }));
  expect(decodeChanges(encodeChanges(frameOf(changes))).changes).toEqual(changes);
});

test('a row larger than a record is split, and no record reaches a broker’s default limit', () => {
  const records = [...recordsOf(large, 1)];
  expect(Math.max(...records.map(({ length }) => length))).toBeLessThan(500_000);
  expect(assemble(records)[0].changes[0].after.equals(large.changes[0].after)).toBe(true);
});

test("a later token fences an earlier writer, even in the middle of each other's frames", () => {
  const [old, current] = [[...recordsOf(large, 1)], [...recordsOf({ ...large, through: 'new' }, 2)]];
  const frames = assemble([old[0], current[0], ...old.slice(1), ...current.slice(1), ...old]);
  expect(frames.map(({ through }) => through)).toEqual(['new']);
});

test('a frame that lacks a record is dropped whole', () => {
  const records = [...recordsOf(large, 1)];
  expect(assemble([...records.slice(1), ...records.toSpliced(2, 1), ...records])).toHaveLength(1);
});

test('a frame arrives whichever run of its records is sent twice', () => {
  const records = [...recordsOf(large, 1)];
  const next = [...recordsOf({ after: 'b', through: 'c', changes: [] }, 1)];
  for (let from = 0; from < records.length; from++) {
    for (let to = from + 1; to <= records.length; to++) {
      const frames = assemble([...records.slice(0, to), ...records.slice(from), ...next]);
      const isWhole = from === 0 && to === records.length;
      expect(frames.map(({ through }) => through).join('')).toBe(isWhole ? 'bbc' : 'bc');
      expect(frames[0].changes[0].after.equals(large.changes[0].after)).toBe(true);
    }
  }
});

test('the end of another frame does not pass for a repeat, nor complete one that has lost its own', () => {
  const twin = frameOf([changeOf(other, 1, { op: 'insert', after: [randomBytes(2_000_000).toString('base64')] })]);
  expect(assemble([...[...recordsOf(large, 1)].slice(0, 3), ...[...recordsOf(twin, 1)].slice(1)])).toEqual([]);
});

test('a record of the first format still opens', () => {
  const [frame] = assemble([
    Buffer.from(
      'AQAAAAAABQAAAAAAAAC5uQAAAPIXAAAAG3siYWZ0ZXIiOiJhIiwidGhyb3VnaCI6ImIifYAAAAAJMDACAJE3AAAAATdAHAABABGBBgD3GQAAYXsiaWQiOiJvdGhlciIsInNjaGVtYSI6InB1YmxpYyIsIm5hbWUhALRjb2x1bW5zIjpbexsAIGlkeQDwEXlwZSI6InRleHQifV0sImtleSI6WzBdfTEAAAADAAF0fwCQMQABdAAAAAEy',
      'base64',
    ),
  ]);
  expect(frame).toMatchObject({
    after: 'a',
    through: 'b',
    changes: [{ op: 'update', table: other, index: 3, transaction: { id: '7' } }],
  });
  expect([readValues(frame.changes[0].before), readValues(frame.changes[0].after)]).toEqual([['1'], ['2']]);
});

test('a record of a later format is refused by name', () => {
  expect(() => assemble([Buffer.alloc(40, 2)])).toThrow(/its format is 2/);
});

test('frames that are passed on whole keep their compressed pieces, and those that are not still come out right', () => {
  const [first, second] = [table, other].map((shape) => {
    const changes = Array.from({ length: 300 }, (_, id) =>
      changeOf(shape, id, { op: 'insert', after: shape.columns.map(() => String(id)) }),
    );
    const records = [...recordsOf(frameOf(changes), 1)];
    return { piece: records[1].subarray(15), changes: assemble(records)[0].changes };
  });
  const passOn = (changes) => {
    const records = [...recordsOf({ after: 'x', through: 'y', changes }, 2)];
    expect(assemble(records)).toEqual([{ after: 'x', through: 'y', changes }]);
    return [first, second].map(({ piece }) => records.some((record) => record.subarray(15).equals(piece)));
  };
  expect(passOn([...first.changes, ...second.changes, first.changes[5]])).toEqual([true, true]);
  expect(passOn([...first.changes, ...second.changes.toSpliced(7, 1)])).toEqual([true, false]);
  expect(passOn(first.changes.slice(0, -1))).toEqual([false, false]);
});
