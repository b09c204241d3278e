import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { FULL_SIZE, writesToTopic, type AppProcess } from '@millrace/testing';
import { Redis } from 'ioredis';
import type { Listener } from '../support/listener';
import { whileFrozen } from '../support/processes';
import type { Scene } from '../support/scene';
import { AuditedLoad } from './audited-load';
import { CASE_TIMEOUT_MS, takesLanes, type Fleet } from './fleet';

/** In transactions, of which there are nearly 100 a second. */
const A_WHILE = FULL_SIZE ? 4000 : 250;

async function crash(app: AppProcess) {
  app.kill('SIGKILL');
  expect(await app.exited).toMatchObject({ signal: 'SIGKILL' });
}

/** One fault after another, on one pair of listeners. */
export function faultCases(fleet: Fleet) {
  let scene: Scene;
  let load: AuditedLoad;
  let total: Listener;
  let keyed: Listener;

  beforeAll(async () => {
    scene = await fleet.scene();
    load = await AuditedLoad.prepare(scene);
    await fleet.putTopic('wide', 'Large');
    total = await load.mirror('total', 'total');
    keyed = await load.mirror('keyed', 'key', 'wide');
    await takesLanes(keyed, 'wide', 'key', 4);
  }, CASE_TIMEOUT_MS);
  afterAll(() => scene.play(async () => undefined), CASE_TIMEOUT_MS);

  const fault = (name: string, happen: () => Promise<unknown>) =>
    test(
      name,
      async () => {
        load.start();
        try {
          await load.makes(20);
          await happen();
          await fleet.revive();
          await load.flows();
        } finally {
          await load.stop();
          await fleet.revive();
        }
        await load.check();
      },
      CASE_TIMEOUT_MS,
    );

  const assign = (listener: Listener, assignedTopic: string | null) => listener.patch({ assignedTopic });

  fault('a worker gets kill -9', async () => {
    await crash(await fleet.hostOf('worker-manager', total));
    await fleet.hasWorkers(1);
    await load.flows();
  });

  fault('a worker is frozen past its lease, and thawed', async () => {
    await whileFrozen((await fleet.hostOf('worker-manager', total)).pid, async () => {
      await fleet.hasWorkers(1);
      await load.flows();
    });
  });

  fault('Redis is flushed', async () => {
    const redis = new Redis(fleet.redis.url);
    try {
      expect(await redis.dbsize()).toBeGreaterThan(0);
      await redis.flushall();
    } finally {
      redis.disconnect();
    }
  });

  fault('Redis is restarted', () =>
    fleet.redis.restart(async () => {
      await fleet.topicShows('wide', { threads: null, starved: null });
      await load.makes(A_WHILE / 2);
      await load.flows();
    }),
  );

  fault('a listener moves between topics', async () => {
    await Promise.all([assign(total, 'wide'), assign(keyed, null)]);
    await Promise.all([takesLanes(total, 'wide', 'total'), takesLanes(keyed, 'default', 'key', 4)]);
    await load.flows();
    await assign(keyed, 'wide');
    await takesLanes(keyed, 'wide', 'key', 4);
  });

  fault('a topic is resized between Small and Large', async () => {
    for (const size of ['Small', 'Large', 'Small', 'Large']) {
      const partitions = size === 'Large' ? 4 : 1;
      await fleet.putTopic('wide', size);
      await takesLanes(keyed, 'wide', partitions > 1 ? 'key' : 'total', partitions);
      await fleet.topicShows('wide', { partitions, threads: partitions });
      await load.flows();
    }
  });

  fault('a topic is renamed', async () => {
    const { kafkaTopic } = await fleet.api.get<any>('/v1/topics/wide');
    await fleet.api.patch('/v1/topics/wide', { name: 'größer als 日本' });
    await keyed.shows({ assignedTopic: 'größer als 日本', lanes: { topic: 'größer als 日本', ordering: 'key' } });
    await fleet.topicShows('größer als 日本', { kafkaTopic, threads: 4 });
    await load.flows();
    await fleet.api.patch(`/v1/topics/${encodeURIComponent('größer als 日本')}`, { name: 'wide' });
  });

  // The short run kills both at once, below.
  if (FULL_SIZE) {
    fault('a listener-manager gets kill -9', async () => {
      await crash(await fleet.hostOf('listener-manager', keyed));
      await load.flows();
    });

    fault('a cdc-publisher gets kill -9', async () => {
      await crash(await fleet.hostOf('cdc-publisher'));
      await load.flows();
    });
  }

  fault('a listener-manager and a cdc-publisher get kill -9 in the middle of a cut', async () => {
    const victims = [await fleet.hostOf('listener-manager', keyed), await fleet.hostOf('cdc-publisher')];
    await fleet.putTopic('other', 'Medium');
    // The old lanes cannot drain while the tables are locked.
    const lock = await scene.begin(scene.target, 'lock table keyed, total');
    try {
      await load.makes(30);
      await Promise.all([assign(total, null), assign(keyed, 'other')]);
      for (const listener of [total, keyed]) await listener.shows({ lanes: { topic: 'wide', cutting: true } });
      await Promise.all(victims.map(crash));
    } finally {
      await lock.commit();
    }
    await Promise.all([takesLanes(total, 'default', 'total'), takesLanes(keyed, 'other', 'key', 2)]);
    await load.flows();
  });

  fault("the broker's answer to a write is lost", async () => {
    const kafkaTopics = (await fleet.api.get<any>('/v1/topics')).items
      .filter(({ listeners }) => listeners.length > 0)
      .map(({ kafkaTopic }) => kafkaTopic);
    expect(kafkaTopics).toHaveLength(2);
    for (const topic of ['.changes.', ...kafkaTopics]) {
      await fleet.proxy.loseAnswer(writesToTopic(topic));
      await load.flows();
    }
  });

  fault('the broker is frozen for a while', () => whileFrozen(fleet.kafka.pid, () => load.makes(A_WHILE)));

  fault('the broker restarts', () => fleet.kafka.restart());
}
