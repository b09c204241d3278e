import { expect } from '@jest/globals';
import { POSTGRES, polledTest, type Kind } from './polled';

const SHOP = `
  create table customers (id int primary key, name text, at int not null);
  create table orders (id int primary key, customer int, at int not null);
  insert into customers values (1, 'Ann', 1), (2, 'Bob', 1);
  insert into orders values (10, 1, 2), (11, 1, 2), (12, 2, 3);`;
const JOIN = { fromClause: 'orders o join customers c on c.id = o.customer', columns: ['o.id', 'c.name'] };

export function joins(kind: Kind) {
  polledTest(kind, "a join's rows have the key of the cursor's table", async (database, open) => {
    await database.query(SHOP);
    const polled = await open({
      ...JOIN,
      cursorColumn: 'o.at',
      filterCondition: `c.name = 'Ann' or o.id = 0 -- why not`,
    });
    expect((await polled.feed.describe()).shape.key).toEqual([0]);
    expect(await polled.poll()).toEqual(['10 Ann', '11 Ann']);
  });

  polledTest(kind, "a cursor of both tables takes the topic's key or the sync's", async (database, open) => {
    await database.query(SHOP);
    const both = { ...JOIN, cursorColumn: 'greatest(o.at, c.at)' };
    await expect(open(both)).rejects.toMatchObject({
      code: 'TABLE_HAS_NO_KEY',
      fix: expect.stringContaining('topic.key'),
    });
    const sync = { key: ['order_id'], mappings: [{ source: 'id', target: 'order_id' }] };
    const feeds = [await (await open(both, { key: ['ID'] })).toHead(), await (await open(both, {}, sync)).toHead()];
    await database.query(`update customers set name = 'Anna', at = 4 where id = 1`);
    for (const polled of feeds) expect(await polled.poll()).toEqual(['10 Anna', '11 Anna']);
  });

  polledTest(
    kind,
    'keys that are equal only to the database all arrive, wherever a page ends',
    async (database, open) => {
      const [type, spell] =
        kind === POSTGRES
          ? ['numeric', (n) => `1.${'0'.repeat(n + 1)}`]
          : ['varchar(40) character set latin1', (n) => (n % 2 ? 'ü' : 'Ü') + ' '.repeat(n >> 1)];
      const keys = Array.from({ length: 40 }, (_, n) => spell(n));
      await database.query(`
      create table t (id ${type} not null, v text, at int not null);
      insert into t values ${keys.map((key) => `('${key}', 'old', 1), ('${key}', 'new', 2)`)}`);
      const polled = await open({ batchSize: 3 }, { key: ['id'] });
      await polled.batch();
      await (await polled.restart()).poll();
      expect(polled.arrived.sort()).toEqual(keys.flatMap((key) => [`${key} old`, `${key} new`]).sort());
      expect((await polled.copy()).sort()).toEqual(keys.map((key) => [key, 'new']).sort());
    },
  );

  polledTest(kind, 'a key that different rows share is refused, even at the edge of a page', async (database, open) => {
    await database.query(`${SHOP} insert into customers values (0, 'Al', 1); insert into orders values (9, 0, 1)`);
    const polled = await open({ ...JOIN, columns: ['c.id', 'o.id as number'], cursorColumn: 'c.at', batchSize: 2 });
    const refusal = {
      code: 'TABLE_HAS_NO_KEY',
      message: expect.stringContaining('Different rows have the same key (id)'),
    };
    await expect(polled.copy()).rejects.toMatchObject(refusal);
    await expect(polled.poll()).rejects.toMatchObject(refusal);
  });
}
