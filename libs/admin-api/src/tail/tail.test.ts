import { expect, test } from '@jest/globals';
import { DEFAULT_RULES } from '@millrace/contracts';
import { parseExpression } from '@millrace/filter-language';
import { changeOf, Dice, textTable } from '@millrace/testing';
import { RecentChanges, Shaper } from '@millrace/transforms';
import { DraftFilter } from './draft-filter';
import { showChange } from './show-change';
import { cursorOf, newsIn, placeOf } from './tail-cursor';

const TABLE = textTable('t', ['id', 'v', 'secret']);
const insert = (id, v = 'kept', secret = 'hidden') =>
  changeOf(TABLE, id, { op: 'insert', after: [String(id), v, secret] });

function pumpOf(selection = {}, token = 1) {
  const selectionOf = () => ({ filter: `[v] <> 'dropped'`, ...selection });
  const shaper = new Shaper({ selectionOf, constants: {}, rules: DEFAULT_RULES, maskKey: 'a2V5' });
  const recent = new RecentChanges(shaper);
  return {
    recent,
    read: (changes) =>
      recent.see(
        changes,
        changes.flatMap((change) => shaper.of(change.table).apply(change) ?? []),
      ),
    window: () => ({ token, revision: 1, ...recent.window() }),
  };
}

test('each change is shown once and in order, or counted as skipped, and a window stays small', () => {
  const dice = new Dice();
  const pump = pumpOf();
  let cursor = cursorOf(newsIn(pump.window(), 1, undefined, true).place);
  let [sent, accounted, last] = [0, 0, ''];
  for (let round = 0; round < 40; round++) {
    pump.recent.isWatched = round % 10 > 0;
    const value = 'x'.repeat(dice.pick([1, 1, 4_000, 20_000]));
    const count = dice.pick([0, 1, 30, value.length > 1 ? 200 : 1_500]);
    pump.read(Array.from({ length: count }, () => insert(++sent, dice.pick([value, 'dropped']))));
    if (round % 3 === 1) continue;
    expect(JSON.stringify(pump.window()).length).toBeLessThan(800 * 1024);
    const { changes, skipped, place } = newsIn(pump.window(), 1, placeOf(cursor), true);
    const positions = [last, ...changes.map(({ change }) => change.position)];
    expect(positions).toEqual([...new Set(positions)].sort());
    [cursor, accounted, last] = [cursorOf(place), accounted + changes.length + skipped, positions.at(-1)];
    expect(accounted).toBe(sent);
  }
});

test('dropped changes crowd out none that passed, and a pump that starts again repeats nothing', () => {
  const [first, second] = [pumpOf(), pumpOf({}, 2)];
  first.read([insert(1), ...Array.from({ length: 1000 }, (_, at) => insert(at + 2, 'dropped'))]);
  const seen = newsIn(first.window(), 1, undefined, false);
  second.read([insert(1), insert(2000)]);
  const news = [seen, newsIn(second.window(), 1, seen.place, false)];
  expect(news.map(({ changes, skipped }) => [changes.map(({ change }) => change.committedAtMicros), skipped])).toEqual([
    [[1], 0],
    [[2000], 0],
  ]);
});

test('an update outside the filter counts as dropped, unless its old values show that the row has left', () => {
  const pump = pumpOf();
  pump.read([
    changeOf(TABLE, 1, { op: 'update', after: ['1', 'dropped', ''] }),
    changeOf(TABLE, 2, { op: 'update', before: ['2', 'kept', ''], after: ['2', 'dropped', ''] }),
    changeOf(TABLE, 3, { op: 'update', after: ['3', 'kept', ''] }),
  ]);
  expect(newsIn(pump.window(), 1, undefined, true).changes.map(({ passed }) => passed)).toEqual([false, true, true]);
});

test('an excluded value never leaves the pump, and a long one is cut between characters and not judged', () => {
  const pump = pumpOf({ excludeColumns: ['secret'] });
  pump.read([insert(1, '€'.repeat(100_000))]);
  const { tables, passed } = pump.window();
  const [change] = passed.changes;
  expect(Buffer.from(change.after, 'base64').toString()).not.toContain('hidden');
  expect(showChange({ change, passed: true }, tables[0])).toMatchObject({
    after: { id: '1', v: '€'.repeat(341) },
    shortened: ['v'],
  });
  const judge = (filter) => new DraftFilter(parseExpression(filter, 'filter'), tables[0], false).judge(change).matches;
  expect([judge(`[id] = '1'`), judge('LEN([v]) < 500')]).toEqual([true, null]);
});
