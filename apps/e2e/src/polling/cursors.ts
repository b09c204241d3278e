import { expect } from '@jest/globals';
import { readValue } from '@millrace/values';
import { POSTGRES, polledTest, stampedTable, type Kind } from './polled';

const LONG_AGO = '2024-01-02 03:04:05.123456';

export function cursors(kind: Kind) {
  polledTest(kind, 'rows that tie all arrive, though it restarts among them', async (database, open) => {
    await database.query(
      `${stampedTable(kind)} insert into t (v, at) select 'tie', '${LONG_AGO}' from ${kind.numbers(2500)}`,
    );
    const polled = await open({ batchSize: 1000 });
    while (polled.arrived.length < 1000) expect((await polled.batch()).length).toBeLessThanOrEqual(1000);
    await (await polled.restart()).poll();
    await polled.pollUntil('the cursor to pass them', () => polled.cursor.sent.length === 0);
    expect([polled.arrived.length, new Set(polled.arrived).size]).toEqual([2500, 2500]);
    expect(polled.cursor.place).toEqual({ value: expect.stringMatching(/:05\.123456\+00$/), key: { id: '2500' } });
  });

  polledTest(kind, 'a later write under the same cursor value arrives, or its undoing', async (database, open) => {
    await database.query(`${stampedTable(kind)} insert into t values (5, 'a', '${LONG_AGO}')`);
    const polled = await (await open({})).toHead();
    expect(await polled.poll()).toEqual([]);
    await database.query(`insert into t values (1, 'lower key', '${LONG_AGO}')`);
    expect(await polled.poll()).toEqual(['1 lower key']);
    for (const value of ['b', 'a', 'b', 'a']) {
      await database.query(`update t set v = '${value}' where id = 5`);
      const before = polled.cursor;
      expect(await polled.batch()).toEqual([`5 ${value}`]);
      polled.cursor = before;
      await (await polled.restart()).batch();
      expect(polled.ids.pop()).toBe(polled.ids.at(-1));
      await polled.restart();
    }
    expect(new Set(polled.ids).size).toBe(5);
  });

  polledTest(kind, 'a stored cursor that has only the ids of its rows repeats none', async (database, open) => {
    await database.query(`${stampedTable(kind)} insert into t values (1, 'a', '${LONG_AGO}')`);
    const polled = await open({});
    await polled.poll();
    polled.cursor = { ...polled.cursor, sent: [...polled.ids] };
    expect(await (await polled.restart()).poll()).toEqual([]);
  });

  if (kind === POSTGRES) {
    polledTest(kind, 'a write and its undoing arrive while further rows are held back', async (database, open) => {
      await database.query(`${stampedTable(kind)}
        insert into t (v, at) select 'a', now() + interval '1 year' from ${kind.numbers(16_000)}`);
      const polled = await open({});
      await polled.pollUntil('the warning', () => polled.warnings.waiting);
      expect(polled.warnings.waiting).toMatch(/^Further rows wait/);
      for (const value of ['b', 'a']) {
        await database.query(`update t set v = '${value}' where id = 1`);
        expect((await polled.poll()).filter((row) => row.startsWith('1 '))).toEqual([`1 ${value}`]);
      }
    });
  }

  polledTest(
    kind,
    'rows without a date, or dated next year, arrive once and hide no others',
    async (database, open) => {
      await database.query(`create table t (id int primary key, v text, at ${kind.zoned} null)`);
      const polled = await (await open({})).toHead();
      expect((await polled.feed.describe()).warnings).toEqual([expect.stringMatching(/at is nullable.* NOT NULL/)]);
      await database.query(
        `insert into t values (1, 'undated', null), (2, 'early', ${kind.now} + interval '1' year), (3, 'old', '${LONG_AGO}')`,
      );
      await polled.pollUntil('the cursor to move', () => polled.cursor.place);
      await database.query(`insert into t values (4, 'normal', ${kind.now})`);
      await (await polled.restart()).poll();
      expect(polled.arrived).toEqual(['3 old', '2 early', '1 undated', '4 normal']);

      await database.query(`insert into t (id) select n + 10 from ${kind.numbers(1000)}`);
      expect(await polled.poll()).toEqual([]);
      expect(polled.warnings['rows without a cursor']).toMatch(/More than 1000 rows have NULL/);
      expect(await polled.copy()).toHaveLength(1004);
    },
  );

  polledTest(
    kind,
    'a cursor without a zone is warned of, and is read in the zone that is named',
    async (database, open) => {
      await database.query(`create table t (id int primary key, v text, at ${kind.zoneless} not null)`);
      const utc = kind === POSTGRES ? `timezone('UTC', now())` : 'utc_timestamp(6)';
      const timeZone = kind === POSTGRES ? 'Asia/Tokyo' : '+09:00';
      await database.query(
        `insert into t values (1, 'in Tokyo', ${utc} + interval '8' hour), (2, 'later', ${utc} + interval '10' hour)`,
      );
      expect((await (await open({})).feed.describe()).warnings).toEqual([expect.stringContaining('has no time zone')]);
      await expect(open({ timeZone: 'Mars/Olympus' })).rejects.toMatchObject({
        code: 'INVALID_CONFIG',
        message: expect.stringContaining('Mars'),
      });

      const polled = await open({ timeZone });
      expect((await polled.feed.describe()).warnings).toEqual([]);
      await polled.pollUntil('the cursor to move', () => polled.cursor.place);
      await database.query(`insert into t values (3, 'now', ${utc} + interval '9' hour)`);
      await polled.poll();
      expect(polled.arrived).toEqual(['1 in Tokyo', '2 later', '3 now']);
    },
  );

  polledTest(kind, 'a zone that is an offset counts east of Greenwich', async (database, open) => {
    const utc = kind === POSTGRES ? `timezone('UTC', now())` : 'utc_timestamp(6)';
    await database.query(`
      create table t (id int primary key, v text, at ${kind.zoneless} not null);
      insert into t values (1, 'past', ${utc} - interval '6' hour), (2, 'future', ${utc} - interval '4' hour)`);
    const polled = await (await open({ timeZone: '-05:00' })).toHead();
    await database.query(`insert into t values (3, 'now', ${utc} - interval '5' hour)`);
    expect(await polled.poll()).toEqual(['3 now']);
  });

  polledTest(kind, 'deleting the latest rows is no gap, and numbering anew is one', async (database, open) => {
    await database.query(`${stampedTable(kind)} insert into t (v) values ('a'), ('b'), ('c'), ('d')`);
    const polled = await (await open({ cursorColumn: 'id' })).toHead();
    await database.query('delete from t where id > 1');
    expect([await polled.poll(), await polled.poll()]).toEqual([[], []]);
    await database.query(`insert into t (id, v) values (2, 'again')`);
    await expect(polled.poll()).rejects.toMatchObject({ code: 'POSITION_LOST' });
  });

  polledTest(kind, "another database's position is a gap", async (database, open) => {
    await database.query(`${stampedTable(kind)} insert into t (v) values ('a')`);
    const polled = await (await open({ cursorColumn: 'id' })).toHead();
    const other = await kind.create();
    await other.query(stampedTable(kind));
    polled.url = other.url;
    await expect((await polled.restart()).poll()).rejects.toMatchObject({ code: 'HISTORY_CHANGED' });
    await other.drop();
  });

  polledTest(kind, 'pages by a key of several columns, and finds rows by it', async (database, open) => {
    await database.query(`
      create table t (v varchar(20), id int, at int not null, primary key (v, id));
      insert into t values ('a', 2, 1), ('a', 10, 1), ('b''c', 1, 1), ('Ü', 1, 1), ('a', 1, 1)`);
    const polled = await open({ batchSize: 2 });
    expect((await polled.poll()).sort()).toEqual(['1 a', "1 b'c", '1 Ü', '10 a', '2 a']);
    expect(await polled.copy()).toHaveLength(5);
    const keys = [
      ["b'c", '1'],
      ['a', 'no number'],
      ['\0', '1'],
      ['a', '10'],
      ['a', '3'],
    ];
    expect((await polled.feed.rows.find(keys)).rows).toHaveLength(2);
  });

  polledTest(
    kind,
    'finds large rows a few at a time, and answers for just the keys that it counts',
    async (database, open) => {
      await database.query(`${stampedTable(kind)} insert into t (id) select n from ${kind.numbers(20)}`);
      const { rows } = (await open({ columns: ['id', `repeat('x', 1000000) as v`] })).feed;
      const keys = Array.from({ length: 20 }, (_, n) => [String(20 - n)]);
      const found = await rows.find(keys);
      expect(found.count).toBeLessThan(17);
      expect(found.rows.map((row) => [readValue(row, 0)]).reverse()).toEqual(keys.slice(0, found.count));
      expect(found.count).toBeGreaterThan(1);
    },
  );

  polledTest(kind, 'a new column is noticed before the next row is read', async (database, open) => {
    await database.query(stampedTable(kind));
    const polled = await open({ columns: undefined });
    await polled.poll();
    await database.query(`alter table t add more int; insert into t values (1, 'a', '${LONG_AGO}', 7)`);
    await expect(polled.poll()).rejects.toMatchObject({ code: 'SOURCE_UNAVAILABLE' });
    expect(await (await polled.restart()).poll()).toEqual([expect.stringMatching(/^1 a .* 7$/)]);
  });

  if (kind === POSTGRES) {
    polledTest(kind, 'a sequence that sessions cache is warned of', async (database, open) => {
      await database.query(`${stampedTable(kind)} alter sequence t_id_seq cache 20`);
      const { warnings } = await (await open({ cursorColumn: 'id' })).feed.describe();
      expect(warnings).toEqual([expect.stringContaining('ALTER SEQUENCE t_id_seq CACHE 1')]);
    });
  }
}
