import { expect } from '@jest/globals';
import { FULL_SIZE } from '@millrace/testing';
import { streamShaped } from '../shaping/shaped';
import { keepWriting } from '../shaping/writer';
import { directOrLong } from '../support/coverage';
import { eventually } from '../support/eventually';
import { startJob } from '../support/jobs';
import { crashAndRestart } from '../support/processes';
import type { Rig } from '../support/rig';
import { PLAIN_TABLE } from '../support/scene';

const ROWS = FULL_SIZE ? 500_000 : 20_000;

/** For a rig whose cases take turns. */
export function jobCrashCases(rig: Rig) {
  directOrLong(rig)(
    'a backfill under writes and a replay outlive kill -9, and the replay appends each change once',
    async (scene) => {
      await scene.source.query(`
      ${PLAIN_TABLE}; insert into t select g, md5(g::text) from generate_series(1, ${ROWS}) g;
      create table events (id int primary key)`);
      await scene.target.query('create table events (id int constraint picky check (id > 0))');
      const [mirror, appender] = [
        await scene.mirror(),
        await streamShaped(scene, { table: 'events', sync: { mode: 'append' } }),
      ];
      await scene.source.query('insert into events values (-2), (-1), (1)');
      await appender.delivers('id = 1');
      await scene.target.query(`
      alter table events drop constraint picky;
      update t set v = 'bent' where id % 10 = 0; delete from t where id % 10 = 1; insert into t values (-1, 'extra')`);

      // Both jobs come to a stand at the destination, with their requests filed.
      const obstacle = await scene.begin(scene.target, `lock events; select from t where id = ${ROWS - 10} for update`);
      const stopWriting = keepWriting(scene, (below) => [
        `update t set v = v || '!' where id = ${below(ROWS - 20)}`,
        `delete from t where id = ${below(ROWS - 20)}`,
        `insert into t values (${below(ROWS - 20)}, 'new') on conflict do nothing`,
      ]);
      const [backfill, replay] = [await startJob(mirror, 'backfill'), await startJob(appender, 'dead-letters/replay')];
      const blocked = `select from pg_stat_activity where ${obstacle.pid} = any (pg_blocking_pids(pid))`;
      await eventually('both to wait', async () => expect(await scene.target.query(blocked)).toHaveLength(2));
      expect(await backfill.read()).toMatchObject({ state: 'Running' });

      await crashAndRestart(rig.app('listener-manager'), obstacle.commit);
      expect(await replay.result()).toMatchObject({ letters: 2, replayed: 2 });
      expect((await backfill.result()).rows).toBeLessThan(ROWS * 1.01);
      await stopWriting();
      await mirror.converges();
      expect(await scene.target.query('select id from events order by id')).toEqual([
        { id: -2 },
        { id: -1 },
        { id: 1 },
      ]);
      await Promise.all([mirror.isUnscathed(), appender.isUnscathed()]);
    },
  );
}
