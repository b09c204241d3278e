import { randomUUID } from 'node:crypto';
import { expect, test } from '@jest/globals';
import { FORMAT_VERSIONS } from '@millrace/contracts';
import { RegistryReader, SubscriptionRegistry } from '@millrace/subscription-registry';
import { testRedis, waitFor } from '@millrace/testing';
import { Redis } from 'ioredis';
import { logger } from './reopen';
import type { Sample } from './samples';

const FOR_EVER = 2 ** 50;

/** The sample's table in Redis, as if its worker were still alive. */
async function withRegistry(sample: Sample, fields: object, use: (scene) => Promise<void>) {
  const [{ url: redisUrl }, namespace] = [await testRedis(), randomUUID()];
  const [redis, reader] = [new Redis(redisUrl), new RegistryReader({ redisUrl }, namespace)];
  const table = sample.json('registry.json');
  const { subscriptions } = JSON.parse(table.content);
  const content = table.content.replace(/"expiresAt":\d+/g, `"expiresAt":${FOR_EVER}`);
  await redis.hset(`${namespace}:subscriptions`, { ...table, content, ...fields });
  await redis.zadd(`${namespace}:workers`, FOR_EVER, subscriptions[0].worker);
  const stored = () =>
    Promise.all([redis.hgetall(`${namespace}:subscriptions`), redis.zrange(`${namespace}:workers`, 0, -1)]);
  const [before, refusals] = [await stored(), []];
  const worker = new SubscriptionRegistry({
    ...{ redisUrl, namespace, logger, workerId: 'newcomer', threads: 1, defaultTopicPartitions: 1 },
    ...{ expirationMs: 600_000, refreshMs: 30_000, onTooNew: (error) => refusals.push(error) },
  });
  await use({ reader, worker, subscriptions, before, stored, refusals }).finally(async () => {
    await worker.leave();
    await redis.del(`${namespace}:subscriptions`, `${namespace}:workers`);
    reader.close();
    redis.disconnect();
  });
}

export function registryCase(sample: Sample) {
  test('a worker joins its registry, beside the threads and for the topics that are there', () =>
    withRegistry(sample, {}, async ({ reader, worker, subscriptions }) => {
      await waitFor('the worker to join', () => worker.subscriptions.length > subscriptions.length);
      const { threads } = (await reader.workers()).find(({ id }) => id !== 'newcomer');
      expect(threads).toHaveLength(subscriptions.length);
      expect(
        worker.subscriptions
          .filter(({ topic }) => topic)
          .map(({ topic, partitions }) => `${topic} ${partitions}`)
          .sort(),
      ).toEqual(subscriptions.map(({ topic, partitions }) => `${topic} ${partitions}`).sort());
    }));
}

export function newerRegistryCase(sample: Sample) {
  test('a registry', () =>
    withRegistry(
      sample,
      { format: FORMAT_VERSIONS.registry + 1 },
      async ({ reader, worker, before, stored, refusals }) => {
        const refusal = { code: 'FORMAT_TOO_NEW', message: expect.stringMatching(/registry .* newer release/) };
        expect(await waitFor('a refusal', () => refusals[0])).toMatchObject(refusal);
        await expect(reader.workers()).rejects.toMatchObject(refusal);
        await worker.leave();
        expect(await stored()).toEqual(before);
      },
    ));
}
