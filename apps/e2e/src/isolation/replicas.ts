import { expect, test } from '@jest/globals';
import { ApiClient, FULL_SIZE } from '@millrace/testing';
import { Tail } from '../connectors/tail';
import { eventually } from '../support/eventually';
import { PLAIN_TABLE } from '../support/scene';
import type { Fleet } from './fleet';

export function replicaCases(fleet: Fleet) {
  test('2 workers have 24 threads, each with 4 or 5 of the 100 partitions', async () => {
    await fleet.hasWorkers(2);
    await eventually('even shares', async () => {
      const workers = await fleet.workers();
      expect(workers.map(({ threads }) => threads.length)).toEqual([12, 12]);
      const threads = workers.flatMap((worker) => worker.threads);
      expect(new Set(threads.map(({ partitions }) => partitions.length))).toEqual(new Set([4, 5]));
      for (const { expiresAt } of threads) expect(Date.parse(expiresAt)).toBeGreaterThan(Date.now());
    });
    await fleet.topicShows('default', { partitions: 100, threads: 24, starved: false });
  });

  fleet.test('listeners and captures spread over the replicas', async (scene) => {
    const listeners = [];
    for (const source of [scene.source, await scene.database()]) {
      await source.query(PLAIN_TABLE);
      listeners.push(await scene.listen('t', { source, into: `t${listeners.length}` }));
    }
    for (const listener of listeners) await listener.copied();
    for (const app of ['cdc-publisher', 'listener-manager'] as const) {
      await eventually(`each ${app} to run one pump`, async () => {
        const pumps = await Promise.all(fleet.replicas(app).map((replica) => replica.pumps()));
        expect(pumps.map(({ length }) => length)).toEqual([1, 1]);
        expect(pumps[0]).not.toEqual(pumps[1]);
      });
    }
    for (const listener of listeners) await listener.follows(`insert into t values (1, 'spread')`);
  });

  if (FULL_SIZE)
    fleet.test('a tail goes on through either API', async (scene) => {
      await scene.source.query(`${PLAIN_TABLE}; insert into t values (1, 'first')`);
      const listener = await scene.mirror();
      const apis = fleet.replicas('config-api').map(({ url }) => new ApiClient(url, fleet.api.token).typed);
      const tail = new Tail(apis[0], listener.name);
      for (const [at, client] of apis.entries()) {
        tail.client = client;
        await tail.until(
          `an update through API ${at}`,
          ({ changes }) => changes.at(-1)?.after.v === `${at}`,
          () => listener.follows(`update t set v = '${at}'`),
        );
      }
      const positions = tail.changes.map(({ position }) => position);
      expect(positions).toEqual([...new Set(positions)].sort());
    });

  test('a token that one API issues or revokes counts at the other, and its changes are recorded', async () => {
    const { token } = await fleet.api.put<any>('/v1/tokens/deploy', { role: 'operator' });
    const other = new ApiClient(fleet.replicas('config-api')[1].url, token);
    const putTopic = async () => (await other.request('PUT', '/v1/topics/audited', { size: 'Small' })).status;
    expect((await other.request('GET', '/v1/topics')).status).toBe(200);
    expect(await putTopic()).toBe(403);
    await fleet.api.patch('/v1/tokens/deploy', { role: 'admin' });
    expect(await putTopic()).toBe(201);
    await fleet.api.delete('/v1/tokens/deploy');
    expect(await putTopic()).toBe(401);

    const { items } = await fleet.api.get<any>('/v1/changes');
    expect(items.slice(0, 2)).toMatchObject([
      { by: 'admin', resource: 'token', name: 'deploy', action: 'delete' },
      { by: 'deploy', resource: 'topic', name: 'audited', action: 'create', at: expect.any(String) },
    ]);
    expect(JSON.stringify(items)).not.toContain(token);
  });
}
