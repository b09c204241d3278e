import { expect } from '@jest/globals';
import { FULL_SIZE } from '@millrace/testing';
import { PLAIN_TABLE } from '../support/scene';
import { idsOf } from '../support/table-contents';
import { takesLanes, type Fleet } from './fleet';

const OUTAGE_MS = FULL_SIZE ? 60_000 : 3_000;
/** For one change, also while a worker starts on a busy machine. */
const FLOWING_MS = 5_000;

export function neighbourCases(fleet: Fleet) {
  fleet.test(
    'a locked and a dead destination hold up no other sync on their partition as a worker joins',
    async (scene) => {
      scene.repair(() => fleet.revive());
      const [, latecomer] = fleet.replicas('worker-manager');
      latecomer.kill('SIGTERM');
      await latecomer.exited;

      await scene.source.query(PLAIN_TABLE);
      await fleet.putTopic('shared', 'Small');
      const listener = { assignedTopic: 'shared' };
      const proxy = await scene.proxy(scene.target);
      const healthy = await scene.mirror('t', { into: 'healthy', listener });
      const locked = await scene.mirror('t', { into: 'locked', listener });
      const dead = await scene.mirror('t', { into: 'dead', targetUrl: proxy.url, listener });
      for (const each of [healthy, locked, dead]) await takesLanes(each, 'shared', 'total');

      const lock = await scene.begin(scene.target, 'lock table locked');
      proxy.cut();
      let id = 0;
      const flowsUntil = async (isOver: () => boolean) => {
        do {
          await scene.source.query(`insert into t values (${++id}, repeat('x', 1000))`);
          await healthy.delivers(`id = ${id}`, { timeoutMs: FLOWING_MS });
        } while (!isOver());
      };
      const endsAt = Date.now() + OUTAGE_MS;
      await flowsUntil(() => id >= 20);
      let joined = false;
      await Promise.all([
        fleet.revive().finally(() => (joined = true)),
        flowsUntil(() => joined && Date.now() > endsAt),
      ]);
      await dead.shows({ state: 'Failed' });
      await fleet.topicShows('shared', { starved: false, lag: { changes: 2 * id } });

      await lock.commit();
      proxy.resume();
      for (const each of [healthy, locked, dead]) {
        await each.converges({ timeoutMs: 90_000 });
        await each.isUnscathed();
      }
    },
  );

  fleet.test('a topic that is left without a thread is reported as starved, and loses nothing', async (scene) => {
    await scene.source.query(PLAIN_TABLE);
    await fleet.putTopic('hungry', 'Small');
    const starved = await scene.mirror('t', { into: 'starved', listener: { assignedTopic: 'hungry' } });
    const fed = await scene.mirror('t', { into: 'fed' });

    const [small, other] = fleet.replicas('worker-manager');
    scene.repair(() => small.restart({ MILLRACE_WORKER_THREADS: undefined }).then(() => fleet.revive()));
    other.kill('SIGTERM');
    await Promise.all([other.exited, small.restart({ MILLRACE_WORKER_THREADS: '1' })]);
    await fleet.topicShows('hungry', { threads: 0, starved: true });
    await fed.follows(`insert into t select g, 'waits' from generate_series(1, 100) g`);
    await fleet.topicShows('hungry', { starved: true, lag: { changes: 100 } });
    expect(await idsOf(scene.target, 'starved')).toEqual([]);

    await fleet.putTopic('one too many', 'Small');
    const refused = await scene.draft('t', { into: 'refused', listener: { assignedTopic: 'one too many' } });
    expect(await refused.refusal()).toMatchObject({ code: 'TOO_FEW_THREADS' });

    await fleet.revive();
    await starved.converges();
    await fleet.topicShows('hungry', { threads: 1, starved: false, lag: { changes: 0 } });
    await starved.isUnscathed();
  });
}
