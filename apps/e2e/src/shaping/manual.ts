import { expect } from '@jest/globals';
import { blocksOf } from '@millrace/testing';
import { Listener } from '../support/listener';
import type { Rig } from '../support/rig';
import { PLAIN_TABLE } from '../support/scene';
import { arrives } from './outcomes';
import { draftShaped } from './shaped';

export function manualCases(rig: Rig) {
  rig.test("the manual's examples run as written, and explain describes them", async (scene) => {
    const { api, source, target } = scene;
    const examples = blocksOf('docs/shaping.md').map(({ code }) => code);
    expect(examples).toHaveLength(2);
    await source.query(`
      create table orders (id int primary key, status text, amount numeric(10, 2), card text);
      insert into orders values (1, 'paid', 10.05, '4111'), (2, 'draft', 1, '4222'), (3, 'paid', 5, '4333')`);
    await api.put('/v1/connections/shop', { type: 'postgres', url: source.url });
    await api.put('/v1/connections/warehouse', { type: 'postgres', url: target.url });
    await api.put('/v1/syncs/orders', examples[1]);
    const ends = { source, table: 'orders', target, into: 'sales.orders' };
    const listener = new Listener(api, 'orders', ends, JSON.parse(examples[0]));
    await listener.save();
    scene.repair(() => api.delete(listener.path));
    await listener.copied();

    await source.query(`update orders set status = 'new' where id = 2; delete from orders where id = 3`);
    const columns = 'order_id, state, gross, region, deleted_at is not null';
    await arrives(listener, `select ${columns} from sales.orders order by 1`, [
      [1, 'paid', '12.06', 'eu', false],
      [2, 'new', '1.20', 'eu', false],
      [3, 'paid', '6.00', 'eu', true],
    ]);
    const why = expect.any(String);
    expect(await api.get(`${listener.path}/explain`)).toMatchObject({
      route: { route: rig.route, why },
      ordering: { ordering: 'total', why },
      tables: [
        {
          filter: { kind: 'set', why: expect.stringContaining('no old values') },
          apply: { strategy: 'conflated', why },
          columns: ['order_id', 'state', 'gross', 'region'].map((name) => ({ name })),
          key: ['order_id', 'region'],
        },
      ],
      problem: null,
    });
  });

  rig.test('explain follows the config, and says what stands in the way', async (scene) => {
    await scene.source.query(PLAIN_TABLE);
    const listener = await draftShaped(scene, { listener: { status: 'Disabled' } });
    await listener.save();
    const explains = async (expected: Record<string, unknown>) =>
      expect(await scene.api.get(`${listener.path}/explain`)).toMatchObject(expected);
    await explains({
      tables: [{ filter: { kind: 'none' }, apply: { strategy: 'conflated' }, key: ['id'] }],
      notes: [],
    });

    await listener.patch({ topic: { filter: `@Op = 'insert'`, messageKeyExpression: 'CONCAT(id, v)' } });
    const notes = [expect.stringContaining('messageKeyExpression')];
    await explains({ tables: [{ filter: { kind: 'event' }, apply: { strategy: 'unconflated' } }], notes });
    await scene.api.patch(`/v1/syncs/${listener.name}`, { mode: 'append', paused: true });
    await explains({
      tables: [{ apply: { strategy: 'append' } }],
      notes: [expect.stringContaining('paused'), ...notes],
    });
    await scene.source.query('alter table t drop v');
    await explains({ route: { route: rig.route }, tables: null, problem: expect.stringContaining('no such column') });
  });
}
