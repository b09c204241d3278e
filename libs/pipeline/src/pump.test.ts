import { expect, test } from '@jest/globals';
import { MillraceError, positionOf, sizeOf } from '@millrace/contracts';
import { changeOf, textTable, waitFor } from '@millrace/testing';
import { readValue } from '@millrace/values';
import { BatchQueue, DELIVERY_BYTES } from './batch-queue';
import { Pump, resumePoint } from './index';

const table = textTable('t', ['id', 'v']);
const insert = (id, value = 'ok', transaction = id, index = 1) =>
  changeOf(table, transaction, { op: 'insert', after: [String(id), value] }, index);
const batchOf = (...changes) => ({ changes, through: positionOf(changes.at(-1)), cursor: positionOf(changes.at(-1)) });
const idsOf = (changes) => changes.flatMap(({ after }) => (after ? Number(readValue(after, 0)) : []));
const rejected = new MillraceError('ROW_REJECTED', 'bad');

function pumpOf(batches, overrides: any = {}) {
  const events: any[] = [];
  const reading = new AbortController();
  const pump = new Pump({
    source: {
      batches: (async function* () {
        yield* batches;
      })(),
      acknowledge: (cursor) => events.push(['acknowledge', cursor]),
      close: async () => undefined,
    },
    destination: {
      write: async (delivery) => {
        await overrides.write?.(delivery);
        events.push(['write', delivery]);
      },
      receipts: overrides.receipts,
      breakIn: overrides.breakIn,
      prepare: (delivery) => void overrides.prepare?.(delivery),
      close: async () => undefined,
    },
    start: overrides.start ?? { position: '', written: '', cursor: null },
    reading,
    save: async (checkpoint) => {
      await overrides.save?.();
      events.push(['save', checkpoint]);
    },
    setAside: async (change) => void events.push(['set aside', change]),
    onWritten: () => undefined,
    pace: overrides.pace,
  });
  const of = (kind) => events.filter(([name]) => name === kind).map(([, detail]) => detail);
  return { done: pump.run(), events, of, reading, written: () => idsOf(of('write').flatMap(({ changes }) => changes)) };
}

const failOnBadRows = ({ changes }) => {
  if (changes.some(({ after }) => after && readValue(after, 1) === 'bad')) throw rejected;
};

test('a change is written, then its cursor is saved, then the source is acknowledged', async () => {
  const { done, events } = pumpOf([batchOf(insert(1))], {
    write: () => new Promise(setImmediate),
    save: () => new Promise(setImmediate),
  });
  await done;
  expect(events.map(([name]) => name)).toEqual(['write', 'save', 'acknowledge']);
});

test('a pump that is told to rest takes nothing more, but saves what it has written and can be stopped', async () => {
  const large = insert(1, 'x'.repeat(DELIVERY_BYTES));
  const sizes: number[] = [];
  const { done, of, reading, written } = pumpOf([batchOf(large), batchOf(insert(2))], {
    pace: (bytes) => (sizes.push(bytes), 3_600_000),
  });
  await waitFor('the first delivery to be acknowledged', () => of('acknowledge').length > 0);
  reading.abort();
  await done;
  expect([written(), sizes]).toEqual([[1], [sizeOf(large)]]);
});

test('nothing is saved after a failed write, and nothing acknowledged after a failed save', async () => {
  const down = () => Promise.reject(new MillraceError('DATABASE_UNREACHABLE', 'down'));
  const unwritten = pumpOf([batchOf(insert(1))], { write: down });
  await expect(unwritten.done).rejects.toThrow('down');
  expect(unwritten.events).toEqual([]);
  const unsaved = pumpOf([batchOf(insert(1))], { save: down });
  await expect(unsaved.done).rejects.toThrow('down');
  expect(unsaved.of('acknowledge')).toEqual([]);
});

test('an empty batch moves the cursor without a write, and leaves no hole between deliveries', async () => {
  const { done, of } = pumpOf([{ changes: [], through: '000000005', cursor: 'idle' }], {
    start: { position: '000000001', written: '000000001', cursor: 'old' },
  });
  await done;
  expect(of('write')).toEqual([]);
  expect(of('save')).toEqual([{ position: '000000005', written: '000000001', cursor: 'idle' }]);
});

test('what a resumed source repeats is dropped, even within a transaction', async () => {
  const [first, second, third] = [1, 2, 3].map((index) => insert(10 + index, 'ok', 5, index));
  const start = { position: positionOf(second), written: positionOf(second), cursor: null };
  const { done, written } = pumpOf([batchOf(insert(4)), batchOf(first, second, third), batchOf(insert(6))], { start });
  await done;
  expect(written()).toEqual([13, 6]);
});

test('a blocked destination stops the reading after a few deliveries, and then gets larger batches', async () => {
  let readBytes = 0;
  function* endless() {
    for (let id = 1; ; id++) {
      const change = insert(id, 'x'.repeat(10_000));
      readBytes += sizeOf(change);
      yield batchOf(change);
    }
  }
  let unblock;
  const blocked = new Promise((resolve) => (unblock = resolve));
  const { done, reading, of } = pumpOf(endless(), { write: ({ after }) => (after === '' ? blocked : reading.abort()) });
  await waitFor('the queue to fill', () => readBytes > DELIVERY_BYTES);
  expect(readBytes).toBeLessThan(4 * DELIVERY_BYTES);
  unblock();
  await done;
  expect(of('write')[1].changes.length).toBeGreaterThan(100);
});

test('in a backlog, each write has begun before the next is prepared', async () => {
  const calls: string[] = [];
  const large = [1, 2, 3, 4].map((id) => batchOf(insert(id, 'x'.repeat(DELIVERY_BYTES))));
  await pumpOf(large, {
    breakIn: async () => undefined,
    prepare: ({ changes }) => calls.push(`prepare ${idsOf(changes)}`),
    write: async ({ changes }) => {
      const [id] = idsOf(changes);
      calls.push(`write ${id}`);
      await waitFor('the next to be prepared', () => id === 4 || calls.includes(`prepare ${id + 1}`));
    },
  }).done;
  expect(calls.join()).toBe('write 1,prepare 2,write 2,prepare 3,write 3,prepare 4,write 4');
});

test('a bad row is set aside before the mark passes it, and the rest flow on in order', async () => {
  const changes = [1, 2, 3, 4, 5, 6, 7].map((id) => insert(id, id === 3 ? 'bad' : 'ok'));
  const { done, events, of, written } = pumpOf([batchOf(...changes)], { write: failOnBadRows });
  await done;
  expect(written()).toEqual([1, 2, 4, 5, 6, 7]);
  expect(idsOf(of('set aside'))).toEqual([3]);
  const passing = events.findIndex(([name, detail]) => name === 'write' && detail.through >= positionOf(changes[2]));
  expect(events.findIndex(([name]) => name === 'set aside')).toBeLessThan(passing);
  const deliveries = of('write');
  expect(deliveries.slice(1).map(({ after }) => after)).toEqual(deliveries.slice(0, -1).map(({ through }) => through));
  expect(deliveries.slice(0, -1).every(({ cursor }) => cursor === null)).toBe(true);
});

test('a good transaction beside a bad one is not split', async () => {
  const good = [1, 2, 3, 4, 5].map((index) => insert(index, 'ok', 1, index));
  const { done, of } = pumpOf([batchOf(...good, insert(6, 'bad'))], { write: failOnBadRows });
  await done;
  expect(idsOf(of('write')[0].changes)).toEqual([1, 2, 3, 4, 5]);
});

test('a long run of bad rows stops the pump', async () => {
  const { done, of } = pumpOf([batchOf(...Array.from({ length: 500 }, (_, id) => insert(id + 1, 'bad')))], {
    write: failOnBadRows,
  });
  await expect(done).rejects.toMatchObject({ code: 'TOO_MANY_DEAD_LETTERS' });
  expect(of('set aside')).toHaveLength(100);
});

test('a gap is delivered even with no changes, and never merged into the changes before it', async () => {
  const gap = { code: 'SLOT_LOST', message: 'lost', fix: '' };
  const { done, of } = pumpOf([
    batchOf(insert(1)),
    batchOf(insert(2)),
    { changes: [], through: '000000003', cursor: null, gap },
  ]);
  await done;
  expect(of('write').at(-1)).toMatchObject({ gap, changes: [] });
});

test("the destination's mark decides where to resume, and one that went back is a gap", async () => {
  const saved = { position: '5', written: '3', cursor: 'store' };
  expect(await resumePoint(saved, { mark: { position: '7', cursor: 'mark' } })).toEqual({
    position: '7',
    written: '7',
    cursor: 'mark',
  });
  expect(await resumePoint(saved, { mark: { position: '3', cursor: 'mark' } })).toEqual(saved);
  await expect(resumePoint(saved, { mark: { position: '2', cursor: 'mark' } })).rejects.toThrow(/lacks changes/);
  await expect(resumePoint(saved, { mark: null })).rejects.toThrow(/lacks changes/);
});

test('copied rows that arrived just before a crash are not copied again', async () => {
  const receiptsOf = (arrived) => ({
    issue: async () => 'receipt',
    arrived: async (receipt) => arrived && receipt === 'receipt',
  });
  const batch = batchOf({ ...insert(1), op: 'copy' });
  const { done, of } = pumpOf([batch], { receipts: receiptsOf(true), write: () => Promise.reject(new Error('crash')) });
  await expect(done).rejects.toThrow('crash');
  const saved = of('save').at(-1);
  expect((await resumePoint(saved, { receipts: receiptsOf(true) })).cursor).toBe(batch.cursor);
  expect((await resumePoint(saved, { receipts: receiptsOf(false) })).cursor).toBeNull();
});

test('a slow destination gets larger deliveries, up to a limit, and smaller ones once it is quick again', () => {
  const queue = new BatchQueue();
  const batch = batchOf(insert(1, 'x'.repeat(DELIVERY_BYTES)));
  const sizes = [500, 500, 500, 500, 60_000, 10, 10, 10].map((writeMs) => {
    queue.adaptTo(writeMs);
    while (queue.accepts(batch)) queue.push(batch);
    return queue.take().batch.changes.length;
  });
  expect(sizes).toEqual([2, 4, 8, 8, 4, 2, 1, 1]);
});

test('a key change that is set aside still takes the row away from its old key', async () => {
  const move = changeOf(table, 1, { op: 'update', before: ['1', undefined], after: ['2', 'bad'] });
  const { done, of } = pumpOf([batchOf(move)], {
    write: ({ changes }) => changes[0]?.op === 'update' && Promise.reject(rejected),
  });
  await done;
  expect(of('write').flatMap(({ changes }) => changes)).toMatchObject([
    { op: 'delete', before: move.before },
    { op: 'seen', before: move.after },
  ]);
});

test("a run of bad rows is counted by table, and a replay's are not counted", async () => {
  const other = { ...table, id: 'other' };
  const changesOf = (notes) =>
    Array.from({ length: 300 }, (_, id) =>
      id % 2 ? { ...insert(id + 1), table: other } : { ...insert(id + 1, 'bad'), ...notes },
    );
  await expect(pumpOf([batchOf(...changesOf({}))], { write: failOnBadRows }).done).rejects.toThrow('public.t');
  const replay = pumpOf([batchOf(...changesOf({ requested: 'row' }))], { write: failOnBadRows });
  await replay.done;
  expect(replay.of('set aside')).toHaveLength(150);
});

test('a delivery is cut where the destination asks, and a part resumes after the last batch that it holds whole', async () => {
  const batches = [batchOf(insert(1)), batchOf(insert(2)), batchOf(insert(3), insert(4))];
  const { done, of } = pumpOf(batches, {
    write: () => new Promise(setImmediate),
    breakIn: (changes) => Math.max(0, idsOf(changes).indexOf(4)) || undefined,
  });
  await done;
  expect(of('write').slice(-2)).toMatchObject([
    { through: positionOf(insert(3)), cursor: batches[1].cursor },
    { after: positionOf(insert(3)), cursor: batches[2].cursor },
  ]);
});

test('a delivery of many tables grows larger', () => {
  const queue = new BatchQueue();
  const tables = Array.from({ length: 500 }, () => ({ ...table }));
  const batch = batchOf(...tables.map((table) => ({ ...insert(1, 'x'.repeat(1000)), table })));
  while (queue.accepts(batch)) queue.push(batch);
  expect(queue.take().batch.changes.length * 1000).toBeGreaterThan(3 * DELIVERY_BYTES);
});
