import { setTimeout as delay } from 'node:timers/promises';
import { expect } from '@jest/globals';
import { FULL_SIZE, resetPeakResident } from '@millrace/testing';
import { eventually } from '../support/eventually';
import type { Rig } from '../support/rig';
import { PLAIN_TABLE } from '../support/scene';
import { noise } from '../support/table-contents';

const MEGABYTE = 1024 * 1024;
const RESIDENT_LIMIT = 512 * MEGABYTE;
const TRANSACTION_ROWS = FULL_SIZE ? 2_000_000 : 100_000;
const ROW_MEGABYTES = FULL_SIZE ? 50 : 8;
const PATIENTLY = { timeoutMs: (FULL_SIZE ? 10 : 2) * 60_000, intervalMs: 500 };

/** Takes in each kind of periodic work at least once, but for the rereading of the store. */
const IDLE_WINDOW_SECONDS = 12;
const IDLE_SHARE_OF_A_CORE = 0.05;

async function expectBoundedMemory(rig: Rig, work: () => Promise<void>) {
  for (const { pid } of rig.processes) resetPeakResident(pid);
  await work();
  const peaks = rig.processes.map((process) => ({ app: process.app, bytes: process.peakResidentBytes() }));
  if (FULL_SIZE) console.info(peaks.map(({ app, bytes }) => `${app}: ${Math.round(bytes / MEGABYTE)} MB`).join(', '));
  expect(peaks.filter(({ bytes }) => !(bytes <= RESIDENT_LIMIT))).toEqual([]);
}

export function resourceCases(rig: Rig) {
  rig.test('an idle product uses under 5% of a core', async (scene) => {
    await scene.source.query(PLAIN_TABLE);
    await (await scene.mirror()).follows(`insert into t values (1, 'a')`);
    const used = () => rig.processes.reduce((sum, process) => sum + process.cpuSeconds(), 0);
    // The first window may still hold the compiling and collecting that earlier cases left behind.
    await eventually('the apps to be idle', async () => {
      const before = used();
      await delay(IDLE_WINDOW_SECONDS * 1000);
      expect((used() - before) / IDLE_WINDOW_SECONDS).toBeLessThan(IDLE_SHARE_OF_A_CORE);
    });
  });

  rig.test(`a transaction of ${TRANSACTION_ROWS} rows passes with no process above 512 MB`, async (scene) => {
    await scene.source.query(PLAIN_TABLE);
    const listener = await scene.mirror();
    await expectBoundedMemory(rig, async () => {
      await scene.source.query(
        `insert into t select g, repeat('x', 500) from generate_series(1, ${TRANSACTION_ROWS}) g`,
      );
      await listener.delivers(`id = ${TRANSACTION_ROWS}`, PATIENTLY);
    });
    await listener.converges(PATIENTLY);
    await listener.isUnscathed();
  });

  rig.test(
    `a row of ${ROW_MEGABYTES} MB is copied, streamed and updated with no process above 512 MB`,
    async (scene) => {
      const body = noise(ROW_MEGABYTES * MEGABYTE);
      await scene.source.query(
        `create table t (id int primary key, step int, body text); insert into t values (1, 0, ${body})`,
      );
      await expectBoundedMemory(rig, async () => {
        const listener = await scene.listen();
        await listener.copied(PATIENTLY);
        await listener.converges(PATIENTLY);
        const steps = [
          `insert into t values (2, 1, ${body})`,
          `update t set step = 2, body = ${body} where id = 2`,
          'update t set step = 3, id = 3 where id = 2',
          `alter table t replica identity full; update t set step = 4, body = body || '!' where id = 1`,
        ];
        for (const [index, sql] of steps.entries()) {
          await scene.source.query(sql);
          await listener.delivers(`step = ${index + 1}`, PATIENTLY);
          await listener.converges(PATIENTLY);
        }
        await listener.isUnscathed();
      });
    },
  );
}
