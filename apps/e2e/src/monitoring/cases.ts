import { beforeAll, expect } from '@jest/globals';
import { findTool } from '@millrace/local-servers';
import { FULL_SIZE } from '@millrace/testing';
import { directOrLong } from '../support/coverage';
import { eventually } from '../support/eventually';
import type { Listener } from '../support/listener';
import { crashAndRestart } from '../support/processes';
import { setDefaults } from '../support/replication';
import type { Rig } from '../support/rig';
import { PLAIN_TABLE } from '../support/scene';
import { ALERTS, DASHBOARD_QUERIES, metricsIn, promtool, scrape } from './prometheus';

const PRIVATE = 'a private value';

/** Waits until the sums of a listener's metrics, over all processes, pass the check. */
const metered = (rig: Rig, { name }: Listener, check: (sum: (metric: string, labels?: object) => number) => void) =>
  eventually(
    "the listener's metrics",
    async () => {
      const { sum } = await scrape(rig.processes);
      check((metric, labels) => sum(`millrace_${metric}`, { listener: name, ...labels }));
    },
    { intervalMs: 1000 },
  );

async function lagGrows(rig: Rig, listener: Listener) {
  let first = 0;
  await metered(rig, listener, (sum) => {
    first ||= sum('listener_lag_seconds');
    expect(sum('listener_lag_seconds')).toBeGreaterThan(first + 1);
    expect(sum('listener_lag_bytes')).toBeGreaterThan(0);
  });
}

const lagEnds = (rig: Rig, listener: Listener) =>
  metered(rig, listener, (sum) =>
    expect([
      sum('listener_lag_seconds'),
      sum('listener_lag_bytes'),
      sum('listener_state', { state: 'Running' }),
    ]).toEqual([0, 0, 1]),
  );

async function expectAllInService({ processes }: Rig) {
  for (const url of processes.flatMap(({ url }) => [`${url}/healthz`, `${url}/readyz`]))
    expect([url, (await fetch(url)).status]).toEqual([url, 200]);
}

export function monitoringCases(rig: Rig) {
  beforeAll(() => findTool('promtool'), 20 * 60_000);

  rig.test(
    'metrics follow a sync through work, a lock, an outage and a gap, and show none of its data',
    async (scene) => {
      await scene.source.query(`${PLAIN_TABLE}; insert into t values (0, 'copied')`);
      await scene.target.query('create table t (id int primary key, v text check (length(v) < 9))');
      const link = await scene.proxy(scene.target);
      const listener = await scene.mirror('t', {
        targetUrl: link.url,
        sourceAttributes: { maxRetainedWalBytes: 2 ** 40 },
      });
      await scene.source.query(`insert into t values (1, 'a'), (2, '${PRIVATE}'), (3, 'c')`);
      await metered(rig, listener, (sum) => {
        const labels = { sync: listener.name, topic: rig.route === 'cluster' ? 'default' : '' };
        expect(sum('listener_dead_letters', labels)).toBe(1);
        expect(sum('changes_total', labels)).toBeGreaterThanOrEqual(3);
        expect(sum('latency_seconds_bucket', { le: '300' })).toBeGreaterThan(1);
        expect(sum('listener_retained_wal_bytes')).toBeGreaterThan(0);
      });
      await lagEnds(rig, listener);

      const lock = await scene.begin(scene.target, 'lock table t in exclusive mode');
      await scene.source.query(`insert into t values (4, 'd')`);
      await lagGrows(rig, listener);
      link.cut();
      await lock.commit();
      await metered(rig, listener, (sum) =>
        expect([
          sum('listener_state', { state: 'Failed' }),
          sum('listener_problem', { code: 'DATABASE_UNREACHABLE' }),
        ]).toEqual([1, 1]),
      );
      await lagGrows(rig, listener);
      await expectAllInService(rig);
      const inTrouble = await scrape(rig.processes);
      link.resume();
      await lagEnds(rig, listener);

      await listener.patch({ autoOffsetReset: 'Latest' });
      await scene.api.post(`${listener.path}/reset`, {});
      await metered(rig, listener, (sum) => expect(sum('listener_last_gap_timestamp_seconds')).toBeGreaterThan(0));
      const { texts, names } = await scrape(rig.processes);
      for (const text of inTrouble.texts) await promtool(['check', 'metrics'], text);
      const named = [...DASHBOARD_QUERIES, ...ALERTS.map(({ expr }) => expr)].flatMap(metricsIn);
      const missing = named.filter((name) => !names.has(name) && !inTrouble.names.has(name));
      const ofKafka = /^millrace_(topic_|listener_(pending|resumable))/;
      expect(missing.filter((name) => rig.route === 'cluster' || !ofKafka.test(name))).toEqual([]);

      // The output that is kept may begin and end inside a line.
      const logs = rig.processes.map(({ output }) => output.slice(output.indexOf('\n') + 1, output.lastIndexOf('\n')));
      for (const line of logs.join('\n').split('\n')) expect(JSON.parse(line)).toHaveProperty('level');
      for (const text of [...texts, ...inTrouble.texts]) expect(text).not.toMatch(/127\.0\.0\.1|PostgreSQL at/);
      expect([...texts, ...logs].filter((text) => text.includes(PRIVATE))).toEqual([]);
    },
  );

  directOrLong(rig)(
    'a lock, a silent destination and a silent source each fail their listener alone',
    async (scene) => {
      const quietSource = await scene.database();
      await setDefaults(quietSource, { wal_sender_timeout: '10s' });
      await Promise.all([scene.source, quietSource].map((source) => source.query(PLAIN_TABLE)));
      const [toTarget, toSource] = [await scene.proxy(scene.target), await scene.proxy(quietSource)];
      const [locked, unheard, unfed, bystander] = [
        await scene.mirror('t', { into: 'locked' }),
        await scene.mirror('t', { into: 'unheard', targetUrl: toTarget.url }),
        await scene.mirror('t', { into: 'unfed', source: quietSource, sourceUrl: toSource.url }),
        await scene.mirror('t', { into: 'bystander' }),
      ];
      const lock = await scene.begin(scene.target, 'lock table locked in exclusive mode');
      for (const link of [toTarget, toSource]) link.freeze();
      await Promise.all([scene.source, quietSource].map((source) => source.query(`insert into t values (1, 'a')`)));

      await unfed.shows({ state: 'Failed', code: 'DATABASE_UNREACHABLE' });
      await unheard.shows({ state: 'Failed', code: 'STALLED', message: expect.stringContaining('destination') });
      const { behindMs } = await locked.shows({ state: 'Failed', message: expect.stringContaining('lock') });
      expect(behindMs).toBeGreaterThan(0);
      await bystander.converges();
      await expectAllInService(rig);

      await lock.commit();
      for (const link of [toTarget, toSource]) link.resume();
      for (const listener of [locked, unheard, unfed]) {
        await listener.converges();
        await listener.shows({ state: 'Running', behindMs: 0, generation: 1 });
      }
    },
  );
}

/** For an exclusive cluster. */
export function absentWorkerCase(rig: Rig) {
  rig.test(
    'with no worker alive its last status counts for nothing: lag grows, and the topic is starved',
    async (scene) => {
      await scene.source.query(PLAIN_TABLE);
      const listener = await scene.mirror();
      await crashAndRestart(rig.app('worker-manager'), async () => {
        await scene.source.query(`insert into t values (1, 'a')`);
        await lagGrows(rig, listener);
        await eventually('the worker to be missed', async () => {
          const { sum } = await scrape(rig.processes);
          const unattended = sum('millrace_listener_unattended', { listener: listener.name });
          expect([unattended, sum('millrace_topic_starved', { topic: 'default' })]).toEqual([1, 1]);
        });
        if (FULL_SIZE) await listener.shows({ state: 'Failed', code: 'UNATTENDED' });
        await expectAllInService(rig);
      });
      await listener.converges();
      await lagEnds(rig, listener);
    },
  );
}
