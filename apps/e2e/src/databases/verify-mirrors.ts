import { expect } from '@jest/globals';
import { FULL_SIZE } from '@millrace/testing';
import { keepWriting } from '../shaping/writer';
import type { Rig } from '../support/rig';
import { PLAIN_TABLE } from '../support/scene';
import { NO_DIFFERENCE, byTable, keysOf, verify } from './verifying';

const ROWS = FULL_SIZE ? 500_000 : 10_000;

export function verifyMirrorCases(rig: Rig) {
  rig.test('verify finds and mends just what is damaged, while the source is written to', async (scene) => {
    await scene.source.query(`
      create table t (id int primary key, a text, b text, n numeric, doc json, flag bool default false);
      insert into t select n, 'a' || n, '', n, '{"k": 1}' from generate_series(1, ${ROWS}) n`);
    const listener = await scene.mirror();
    const stop = keepWriting(scene, (below) => [
      `update t set n = n + 1 where id = ${2000 + below(ROWS - 3000)}`,
      `update t set flag = not flag where id = ${100 + below(2)}`,
      `insert into t (id) values (${ROWS + 1 + below(5)}) on conflict do nothing`,
      `delete from t where id = ${ROWS + 1 + below(5)}`,
    ]);
    expect(await verify(listener)).toMatchObject({ ...NO_DIFFERENCE, tables: [{ method: 'checksums' }] });

    await scene.target.query(`
      delete from t where id in (1, ${ROWS});
      insert into t (id) values (-1), (${ROWS + 100});
      update t set b = null where id = 1000;
      update t set a = '', b = a where id = 1001;
      update t set n = -n where id = 1002;
      update t set n = n * 1.0 where id = 1003;
      update t set doc = '{"k":1}' where id = 1004;
      update t set a = 'a' || (3011 - id) where id in (1505, 1506)`);
    const damage = { equal: false, missing: 2, extra: 2, different: 7 };
    const found = await verify(listener);
    expect(found).toMatchObject(damage);
    expect(keysOf(found, 'missing')).toEqual([{ id: '1' }, { id: `${ROWS}` }]);
    expect(keysOf(found, 'extra')).toEqual([{ id: '-1' }, { id: `${ROWS + 100}` }]);

    const repaired = await verify(listener, { repair: true });
    expect(repaired).toMatchObject({ missing: 2, extra: 2, different: 7, repair: { remaining: NO_DIFFERENCE } });
    await stop();
    await listener.converges();
    await listener.isUnscathed();
  });

  rig.test('repair copies a table again if very many of its rows differ, and keeps foreign keys', async (scene) => {
    const tables = `
      create table parent (id int primary key); create table many (id int primary key);
      create table child (id int primary key, parent int references parent, code text unique)`;
    await scene.atBothEnds(tables);
    await scene.source.query(`
      insert into many select generate_series(1, 11000);
      insert into parent values (1), (2); insert into child values (1, 1, 'a'), (2, 2, 'b'), (3, 2, 'c')`);
    const topic = { tables: ['public.*'] };
    const listener = await scene.mirror('many', { listener: { topic }, sync: { triggers: 'fire' } });
    await scene.target.query(`
      delete from many where id > 500;
      delete from child where id = 1; delete from parent where id = 1;
      insert into parent values (9); update child set parent = 9 where id = 2; update child set id = 4 where id = 3`);

    expect(await verify(listener, { tables: ['parent'] })).toMatchObject({ rows: 2, missing: 1, extra: 1 });
    const result = await verify(listener, { repair: true });
    expect(result).toMatchObject({ equal: true, repair: { mended: 10_506, remaining: NO_DIFFERENCE } });
    expect(byTable(result)).toMatchObject({
      many: { missing: 10_500 },
      child: { missing: 2, extra: 1, different: 1 },
    });
    expect(keysOf(result, 'missing')).toHaveLength(10);
    expect(await scene.target.query('select id, parent from child order by id')).toEqual(
      await scene.source.query('select id, parent from child order by id'),
    );
    await listener.converges();
    await listener.isUnscathed();
  });

  // The route makes no difference to the rest.
  if (rig.route !== 'direct') return;

  rig.test('a row that never rests and is wrong is not passed over', async (scene) => {
    await scene.source.query(`${PLAIN_TABLE}; insert into t values (1, 'a'), (2, 'b')`);
    await scene.target.query(`${PLAIN_TABLE};
      create function bend() returns trigger language plpgsql as $$ begin new.v = 'bent'; return new; end $$;
      create trigger bend before update on t for each row when (new.id = 1) execute function bend()`);
    const listener = await scene.mirror('t', { sync: { triggers: 'fire' } });
    keepWriting(scene, (below) => [`update t set v = '${below(1e9)}' where id = 1`]);
    await listener.delivers(`v = 'bent'`);
    const result = await verify(listener);
    expect(result).toMatchObject({ equal: false, missing: 0, extra: 0 });
    // On a busy machine the writer may pause for a whole wait.
    expect([...keysOf(result, 'unsettled'), ...keysOf(result, 'different')]).toEqual([{ id: '1' }]);
  });

  rig.test(
    'repair says what remains: rows that are not its own to delete, and rows that are rejected',
    async (scene) => {
      await scene.source.query(`${PLAIN_TABLE}; insert into t values (1, 'a'), (2, 'too long'), (3, 'no'), (4, 'd')`);
      await scene.target.query(`
      create table t (id bigint unique, v varchar(3) check (v <> 'no'));
      insert into t values (9, 'own'), (null, 'nul'), (99999999999, 'big'), (2, 'too')`);
      const listener = await scene.mirror();
      await scene.target.query('delete from t where id = 4');
      const result = await verify(listener, { repair: true });
      expect(result).toMatchObject({
        equal: false,
        missing: 2,
        extra: 3,
        different: 1,
        repair: {
          mended: 1,
          remaining: { missing: 1, extra: 3, different: 1 },
          why: [expect.stringContaining('dead letters'), expect.stringContaining('sweep')],
        },
      });
      expect(keysOf(result.repair.remaining, 'missing')).toEqual([{ id: '3' }]);
      await listener.shows({ state: 'Running' });
    },
  );

  rig.test('a table that cannot be compared is named, and the others still are', async (scene) => {
    await scene.source.query(`${PLAIN_TABLE}; create table u (id int primary key); insert into t values (1, 'a');
      create table narrow (id int primary key, v text); create table loose (id int); alter table loose replica identity full`);
    const tables = ['t', 'u', 'narrow', { name: 'loose', key: ['id'] }];
    const listener = await scene.mirror('t', { listener: { topic: { tables } } });
    await scene.target.query('alter table u drop constraint u_pkey; alter table narrow drop v');
    await scene.source.query('insert into loose values (1), (1)');
    const { failed, ...result } = await verify(listener);
    expect(result).toMatchObject({ equal: false, tables: [{ table: 'public.t', rows: 1, ...NO_DIFFERENCE }] });
    expect(Object.fromEntries(failed.map(({ table, message }) => [table, message]))).toEqual({
      'public.u': expect.stringContaining('no unique key'),
      'public.narrow': expect.stringContaining('lacks v'),
      'public.loose': expect.stringContaining('same or no values'),
    });
  });
}
