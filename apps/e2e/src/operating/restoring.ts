import { expect } from '@jest/globals';
import { blockOf, mirrorTables, startHttpServer, type Database } from '@millrace/testing';
import { eventually } from '../support/eventually';
import { runJob } from '../support/jobs';
import type { Listener } from '../support/listener';
import { footprintOf, loseSlot } from '../support/replication';
import { PLAIN_TABLE, type Scene } from '../support/scene';
import type { Install } from './install';

const step = (id: string) => blockOf('docs/operating.md', id);

const writes = (n: number) =>
  `insert into t values (${n}0, 'new'), (${n}1, 'new'); update t set v = 'at ${n}' where id = 1; delete from t where id = ${n - 1}1`;

async function backUp(install: Install) {
  if (install.shape !== 'folder') return install.shell.run(step('dump'));
  await install.stop();
  await install.shell.run(step('pack'));
  return install.start();
}

const restore = ({ shape, shell }: Install) => shell.run(step(shape === 'folder' ? 'unpack' : 'restore'));

async function allFollow(source: Database, listeners: Listener[], sql: string) {
  await source.query(sql);
  for (const listener of listeners) await listener.converges();
}

async function dropForgotten(source: Database, count: number) {
  let idle;
  await eventually('only the forgotten slots to be idle', async () => {
    const { slots } = await footprintOf(source);
    idle = (await source.query(step('forgotten-slots'))).filter(({ slot_name }) => slots.includes(slot_name as string));
    expect(idle).toHaveLength(count);
  });
  for (const { slot_name } of idle)
    await source.query(
      `select pg_drop_replication_slot('${slot_name}'); drop publication ${slot_name}; drop publication if exists ${slot_name}_ins`,
    );
}

export async function restoresOlderBackup(install: Install, scene: Scene) {
  const { api, source, target } = scene;
  const isCluster = install.shape === 'cluster';
  await source.query(`${PLAIN_TABLE}; insert into t values (1, 'first')`);
  const audited = await scene.draft('t', { into: 'audited' });
  await api.patch(`/v1/syncs/${audited.name}`, { destination: { auditTable: 'trail' } });
  await audited.save();
  const [reset, moved] = [await scene.mirror('t', { into: 'reset' }), await scene.mirror('t', { into: 'moved' })];
  const listeners = [audited, reset, moved];
  await allFollow(source, listeners, writes(1));
  await backUp(install);

  // What the store will forget.
  await allFollow(source, listeners, writes(2));
  for (const generation of [2, 3]) {
    await api.post(`${reset.path}/reset`);
    await reset.shows({ generation, state: 'Running', copy: { state: 'Done' } });
    await allFollow(source, listeners, writes(generation + 1));
  }
  await api.put('/v1/topics/fast', { size: 'Small' });
  await moved.patch({ assignedTopic: 'fast' });
  await runJob(moved, 'backfill');
  await mirrorTables(api, { source, target: await scene.database(), tables: { later: 't' } });
  await allFollow(source, listeners, writes(5));
  await eventually('the slots of earlier starts to go', async () =>
    expect((await footprintOf(source)).slots).toHaveLength(isCluster ? 1 : 4),
  );

  await install.stop();
  await source.query(writes(6));
  await restore(install);
  await install.start();

  await allFollow(source, listeners, writes(7));
  // In a cluster the shared slot has a gap too, which may be met later.
  const code = expect.stringMatching(isCluster ? /STORE_RESTORED|SLOT_LOST/ : /STORE_RESTORED/);
  await reset.shows({ state: 'Running', generation: 4, lastGap: { code } });
  for (const listener of listeners) await listener.shows({ state: 'Running', copy: { state: 'Done' } });
  await allFollow(source, listeners, writes(8));
  expect((await api.request('GET', '/v1/listeners/later')).status).toBe(404);
  expect(await target.query(`select key from trail where op = 'insert' group by key having count(*) > 1`)).toEqual([]);
  await dropForgotten(source, isCluster ? 0 : 2);
}

/** The change topic's readers have then seen later positions than the restored publisher gives out. */
export async function restoresAcrossGaps(install: Install, scene: Scene) {
  const { source } = scene;
  await source.query(`${PLAIN_TABLE}; insert into t values (1, 'first')`);
  const listener = await scene.mirror();
  await backUp(install);
  for (const n of [1, 2]) {
    await loseSlot(source, `update t set v = 'in gap ${n}' where id = 1`);
    await listener.converges();
    await listener.follows(writes(n));
  }

  await install.stop();
  await restore(install);
  await install.start();
  await listener.follows(writes(3));
  await listener.shows({ state: 'Running', copy: { state: 'Done' }, lastGap: { code: expect.any(String) } });
  await listener.follows(writes(4));
}

export async function movesStore(install: Install, scene: Scene) {
  await scene.source.query(PLAIN_TABLE);
  const listener = await scene.mirror();
  await listener.follows(writes(1));
  await install.stop();
  await backUp(install);
  await scene.source.query(writes(2));
  await restore(install);
  await install.start();
  await listener.follows(writes(3));
  await listener.isUnscathed();
}

export async function restoresOtherFlows(install: Install, scene: Scene) {
  const { api, source } = scene;
  const receiver = await startHttpServer();
  scene.own(() => receiver.close());
  await source.query(PLAIN_TABLE);
  const topic = { cursorConfiguration: { fromClause: 't', cursorColumn: 'id' }, delay: 0.1 };
  const polled = await scene.mirror('t', { listener: { eventConnectorType: 'polling', topic } });
  await api.put('/v1/connections/receiver', { type: 'http', url: receiver.url });
  const hooks = await scene.listen('t', { sync: { destination: { type: 'http', connection: 'receiver' } } });
  await hooks.shows({ state: 'Running' });
  await polled.follows(`insert into t values (1, 'before the backup')`);
  await backUp(install);
  await polled.follows(`insert into t values (2, 'after the backup')`);
  await eventually('the webhook', async () => expect(receiver.requests.at(-1).body).toContain('after the backup'));

  await install.stop();
  await source.query(`insert into t values (3, 'while stopped')`);
  await restore(install);
  await install.start();
  await polled.follows(`insert into t values (4, 'after the restore')`);
  await polled.isUnscathed();
  await hooks.shows({ active: false, code: 'NO_POSITION', lastGap: { code: 'SLOT_LOST' } });
}
