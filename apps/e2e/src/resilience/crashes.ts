import { expect } from '@jest/globals';
import { FULL_SIZE, waitFor } from '@millrace/testing';
import type { Listener } from '../support/listener';
import { directOrLong, whenLong } from '../support/coverage';
import { crashAndRestart, drainAndRestart, whileFrozen } from '../support/processes';
import { setDefaults, slotReaches } from '../support/replication';
import type { Rig } from '../support/rig';
import { PLAIN_TABLE } from '../support/scene';
import { STILL_ROW, Workload } from './workload';

const COPIED_ROWS = 100_000;
const SMALL_TABLES = { plain: 2000, watched: 2000 };

/** Spoils a row that only a copy would write again. Gives the check that none did, which also mends the row. */
async function watchForCopy({ ends: { target, into } }: Listener) {
  await target.query(`update ${into} set body = body || '!' where ${STILL_ROW}`);
  return async () => {
    const mend = `update ${into} set body = rtrim(body, '!') where ${STILL_ROW} and body like '%!' returning id`;
    expect({ into, untouched: await target.query(mend) }).toEqual({ into, untouched: [{ id: 1 }] });
  };
}

export function crashCases(rig: Rig) {
  // The short chaos run kills processes too, as does the case of the audit trail.
  whenLong(rig)('a random workload survives kill -9 of each process, in mid-copy and in mid-stream', async (scene) => {
    const workload = await Workload.start(scene, { plain: COPIED_ROWS, watched: 10_000 });
    const listeners = [await scene.mirror('watched'), await scene.mirror('plain')];
    const copyChecks = await Promise.all(listeners.map(watchForCopy));
    const rowsAtKills = [];

    // Standalone is one process, which gets two turns.
    const victims = rig.route === 'cluster' ? rig.processes : [...rig.processes, ...rig.processes];
    for (const [round, app] of victims.entries()) {
      const into = `copy_${round}`;
      const copying = await scene.listen('plain', { into });
      await copying.delivers('id > 2000', { intervalMs: 10 });
      await crashAndRestart(app, async () => {
        rowsAtKills.push((await scene.target.query(`select count(*)::int from ${into}`))[0].count);
      });
      await copying.copied();
      listeners.push(copying);
      await workload.flowsThrough(listeners);
      copyChecks.push(await watchForCopy(copying));
    }

    for (const check of copyChecks) await check();
    await workload.finish(listeners);
    expect(Math.min(...rowsAtKills)).toBeLessThan(COPIED_ROWS * 0.9);
  });

  rig.test('a copy goes on from where it was killed', async (scene) => {
    await scene.source.query(`
      create table t (id int primary key, body text);
      insert into t select g, repeat('x', 200) from generate_series(1, ${2 * COPIED_ROWS}) g`);
    const listener = await scene.listen();
    await listener.delivers('id = 1000', { intervalMs: 10 });
    const lock = await scene.begin(scene.source, 'lock table t');
    await waitFor('the copy to have stood at the lock for longer than it takes to save its place', async () => {
      const waits = `select from pg_locks where relation = 't'::regclass and waitstart < now() - interval '1 s'`;
      return (await scene.source.query(waits)).length;
    });
    const checkNoCopy = await watchForCopy(listener);
    await crashAndRestart(rig.app('listener-manager'), lock.commit);
    await listener.copied();
    await checkNoCopy();
    await listener.converges();
    await listener.shows({ copy: { rows: 2 * COPIED_ROWS } });
  });

  directOrLong(rig)('a transaction that was open at a crash arrives, after later ones did', async (scene) => {
    await scene.source.query(PLAIN_TABLE);
    const listener = await scene.mirror();
    const early = await scene.begin(scene.source, `insert into t values (1, 'early')`);
    await listener.follows(`insert into t values (2, 'late')`);
    await crashAndRestart(rig.app('cdc-publisher'), early.commit);
    await listener.converges();
    await listener.isUnscathed();
  });

  rig.test('a random workload survives a clean restart of every process', async (scene) => {
    const workload = await Workload.start(scene, SMALL_TABLES);
    const listeners = [await scene.mirror('watched'), await scene.mirror('plain')];
    await Promise.all(rig.processes.map((app) => drainAndRestart(app)));
    await workload.flowsThrough(listeners);
    await workload.finish(listeners);
  });

  if (rig.route === 'direct') {
    rig.test('a process that was frozen past its lease goes on when it thaws', async (scene) => {
      await setDefaults(scene.source, { wal_sender_timeout: '7s' });
      const workload = await Workload.start(scene, SMALL_TABLES);
      const plain = await scene.mirror('plain');
      await whileFrozen(rig.app('worker-manager').pid, () => slotReaches(scene.source, 'not active'));
      const listeners = [plain, await scene.mirror('watched')];
      await workload.flowsThrough(listeners);
      await workload.finish(listeners);
    });
    return;
  }

  const pumpApps = ['worker-manager', 'listener-manager', 'cdc-publisher'] as const;
  // The short run waits out the leases once, for all three.
  for (const apps of [pumpApps, ...(FULL_SIZE ? pumpApps.map((app) => [app]) : [])]) {
    rig.test(`a frozen ${apps.join(', ')} is replaced, and does no harm when it thaws`, async (scene) => {
      const workload = await Workload.start(scene, SMALL_TABLES);
      const listeners = [await scene.mirror('watched'), await scene.mirror('plain')];
      if (apps.includes('listener-manager'))
        listeners.push(await scene.mirror('plain', { into: 'direct', listener: { route: 'direct' } }));

      const replicas = [];
      const stopReplicas = () => Promise.all(replicas.map((replica) => replica.stop()));
      scene.own(stopReplicas);
      await whileFrozen(
        apps.map((app) => rig.app(app).pid),
        async () => {
          await Promise.all(apps.map(async (app) => replicas.push(await rig.cluster.addReplica(app))));
          await workload.flowsThrough(listeners);
        },
      );
      for (const app of apps) await rig.app(app).ready();
      await workload.flowsThrough(listeners);
      await stopReplicas();
      await workload.flowsThrough(listeners);
      await workload.finish(listeners);
    });
  }
}
