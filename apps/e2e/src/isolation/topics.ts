import { expect } from '@jest/globals';
import { eventually } from '../support/eventually';
import { PLAIN_TABLE } from '../support/scene';
import { idsOf } from '../support/table-contents';
import { takesLanes, type Fleet } from './fleet';

const HUNDRED_ROWS = `insert into t select g, 'first' from generate_series(1, 100) g`;

export function topicCases(fleet: Fleet) {
  fleet.test('the Kafka topic is made when a listener is enabled, and goes when it is deleted', async (scene) => {
    await scene.source.query(PLAIN_TABLE);
    const kafkaTopic = await fleet.putTopic('brief', 'Extra-Large');
    const listener = await scene.listen('t', { listener: { assignedTopic: 'brief', status: 'Disabled' } });
    await fleet.topicShows('brief', { threads: 0, starved: false, listeners: [listener.name] });
    expect(await fleet.recordCounts(kafkaTopic)).toBeNull();

    await listener.enable();
    await takesLanes(listener, 'brief', 'key', 8);
    await listener.follows(HUNDRED_ROWS);
    expect(await fleet.recordCounts(kafkaTopic)).toHaveLength(8);
    await fleet.topicShows('brief', { partitions: 8, threads: 8, starved: false, lag: { changes: 0 } });
    const shares = (await fleet.workers()).map(
      ({ threads }) => threads.filter(({ topic }) => topic === 'brief').length,
    );
    expect(shares).toEqual([4, 4]);
    expect(await fleet.api.request('DELETE', '/v1/topics/brief')).toMatchObject({
      status: 409,
      body: { code: 'IN_USE' },
    });

    await listener.patch({ assignedTopic: null });
    await takesLanes(listener, 'default', 'total');
    await fleet.topicShows('default', { threads: 24 });
    await fleet.api.delete('/v1/topics/brief');
    await eventually('the Kafka topic to go', async () => expect(await fleet.recordCounts(kafkaTopic)).toBeNull());
    await listener.follows(`update t set v = 'second'`);
  });

  fleet.test('two topics that different workers serve both drain', async (scene) => {
    await scene.source.query(PLAIN_TABLE);
    const names = ['a b', 'a_b'];
    expect(await fleet.putTopic(names[0], 'Small')).not.toBe(await fleet.putTopic(names[1], 'Small'));
    const listeners = [];
    for (const assignedTopic of names) {
      listeners.push(await scene.mirror('t', { into: `t${listeners.length}`, listener: { assignedTopic } }));
    }
    await scene.source.query(HUNDRED_ROWS);
    for (const listener of listeners) await listener.converges();
    for (const name of names) await fleet.topicShows(name, { threads: 1, lag: { changes: 0 } });
    const hosts = await Promise.all(listeners.map((listener) => fleet.hostOf('worker-manager', listener)));
    expect(hosts[0].pid).not.toBe(hosts[1].pid);
  });

  fleet.test('updates on both sides of a resize, while the sync is paused, end with the last values', async (scene) => {
    await scene.source.query(`${PLAIN_TABLE}; ${HUNDRED_ROWS}`);
    await fleet.putTopic('growing', 'Medium');
    const listener = await scene.mirror('t', { listener: { assignedTopic: 'growing' } });
    await takesLanes(listener, 'growing', 'key', 2);
    const pause = (paused: boolean) => fleet.api.patch(`/v1/syncs/${listener.name}`, { paused });

    await pause(true);
    await eventually('the workers to leave the destination', async () =>
      expect(
        await scene.target.query(
          `select from pg_stat_activity where datname = current_database() and application_name like 'millrace\\_%'`,
        ),
      ).toEqual([]),
    );
    await scene.source.query(`update t set v = 'second'`);
    await fleet.topicShows('growing', { lag: { changes: 100 } });
    await fleet.putTopic('growing', 'Large');
    await listener.shows({ lanes: { cutting: true } });
    await scene.source.query(`update t set v = 'last'`);
    expect(await scene.target.query('select distinct v from t')).toEqual([{ v: 'first' }]);

    await pause(false);
    await takesLanes(listener, 'growing', 'key', 4);
    await listener.converges();
    await listener.follows(`insert into t values (0, 'after')`);
    await listener.isUnscathed();
  });

  fleet.test('a changed filter under key ordering copies again, and sweeps what has left the set', async (scene) => {
    const range = (first: number, last: number) => Array.from({ length: last - first + 1 }, (_, step) => first + step);
    await scene.source.query(`${PLAIN_TABLE}; insert into t select g, 'first' from generate_series(1, 2000) g`);
    await fleet.putTopic('filtered', 'Large');
    const topic = { table: 't', filter: 'id <= 1200' };
    const listener = await scene.mirror('t', { listener: { assignedTopic: 'filtered', ordering: 'key', topic } });
    await takesLanes(listener, 'filtered', 'key', 4);
    expect(await idsOf(scene.target)).toEqual(range(1, 1200));

    const read = `select * from t where id > 800 order by id`;
    await scene.source.query(`update t set v = 'before' where id % 2 = 0`);
    await listener.patch({ topic: { filter: 'id > 800' } });
    await scene.source.query(`update t set v = 'during' where id % 3 = 0; delete from t where id > 1900`);
    await eventually('the new set', async () => expect(await idsOf(scene.target)).toEqual(range(801, 1900)));
    await takesLanes(listener, 'filtered', 'key', 4);
    await scene.source.query(`update t set v = 'after' where id % 5 = 0`);
    await eventually('equal rows', async () =>
      expect(await scene.target.query('select * from t order by id')).toEqual(await scene.source.query(read)),
    );
    await listener.isUnscathed();
  });
}
