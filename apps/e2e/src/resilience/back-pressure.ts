import { expect } from '@jest/globals';
import { directOrLong } from '../support/coverage';
import { crashAndRestart, whileFrozen } from '../support/processes';
import { askSlot, setDefaults, slotReaches, walPosition } from '../support/replication';
import type { Rig } from '../support/rig';
import type { Scene } from '../support/scene';

const TIMEOUT_SECONDS = 3;
const WIDE_TABLE = `create table t (id int primary key, v text default repeat('x', 500))`;

/** Rows of one COPY share their positions in the log. */
const copyIn = (rows: number) => `copy t (id) from program 'seq ${rows}'`;

async function mirrorImpatientSource(scene: Scene) {
  await setDefaults(scene.source, { wal_sender_timeout: `${TIMEOUT_SECONDS}s` });
  await scene.source.query(WIDE_TABLE);
  return scene.mirror();
}

/** Blocks whatever the reader of the log writes to. */
async function whileBlocked(rig: Rig, scene: Scene, meanwhile: () => Promise<unknown>) {
  if (rig.kafka) return whileFrozen(rig.kafka.pid, meanwhile);
  const lock = await scene.begin(scene.target, 'lock table t in exclusive mode');
  await meanwhile().finally(lock.commit);
}

async function readerKeepsReporting({ source }: Scene, seconds: number) {
  const until = await askSlot(source, `(now() + interval '${seconds} s')::text`);
  await slotReaches(source, `reply_time > '${until}'`);
}

export function backPressureCases(rig: Rig) {
  rig.test('what the reader could not hand on is not confirmed, and survives its death', async (scene) => {
    const listener = await mirrorImpatientSource(scene);
    const reader = rig.app('cdc-publisher');
    await whileBlocked(rig, scene, async () => {
      const open = await scene.begin(scene.source, copyIn(500));
      const beforeCommit = await walPosition(scene.source);
      await open.commit();
      await slotReaches(scene.source, `sent_lsn > '${beforeCommit}'`);
      await readerKeepsReporting(scene, 2);
      expect(await askSlot(scene.source, `confirmed_flush_lsn <= '${beforeCommit}'`)).toBe(true);
      reader.kill('SIGKILL');
      await reader.exited;
    }).finally(() => reader.restart());
    await listener.converges();
    await listener.isUnscathed();
  });

  // Both routes read the log by the same code.
  directOrLong(rig)("the connection outlives the server's timeout while reading is paused", async (scene) => {
    const listener = await mirrorImpatientSource(scene);
    const sender = await askSlot(scene.source, 'active_pid');
    await whileBlocked(rig, scene, async () => {
      await scene.source.query(copyIn(100_000));
      await slotReaches(scene.source, `wait_event = 'WalSenderWriteData'`);
      await readerKeepsReporting(scene, 2 * TIMEOUT_SECONDS);
      expect(await askSlot(scene.source, 'sent_lsn < pg_current_wal_lsn()')).toBe(true);
    });
    await listener.converges();
    expect(await askSlot(scene.source, 'active_pid')).toBe(sender);
  });

  rig.test('a transaction is completed after its reader is killed in the middle of it', async (scene) => {
    const rows = 200_000;
    await scene.source.query(WIDE_TABLE);
    const proxy = await scene.proxy(scene.source);
    const listener = await scene.mirror('t', { sourceUrl: proxy.url });
    // Otherwise the reader may have all of it in Kafka before the first row is written.
    proxy.limitAnswers(rows * 350);
    const open = await scene.begin(scene.source, copyIn(rows));
    const beforeCommit = await walPosition(scene.source);
    await open.commit();
    await listener.delivers('id = 1', { intervalMs: 10 });
    await crashAndRestart(rig.app('cdc-publisher'), async () => {
      expect(await askSlot(scene.source, `confirmed_flush_lsn <= '${beforeCommit}'`)).toBe(true);
      proxy.resume();
    });
    await listener.delivers(`id = ${rows}`);
    await listener.converges();
    await listener.isUnscathed();
  });
}
