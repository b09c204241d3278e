import { execFile } from 'node:child_process';
import { cp, mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { startRunner } from '@millrace/cdc-runner';
import { FORMAT_VERSIONS } from '@millrace/contracts';
import { findPostgresTool } from '@millrace/local-servers';
import { readTopics, startCluster, startStandalone, testRedis, waitFor, type Database } from '@millrace/testing';
import { Redis } from 'ioredis';
import { readAnswers, spellFrame, type Sample } from './samples';
import { storedTypes } from './stored-types';
import { fillShop, playStory } from './story';
import { openWorld, type World } from './world';

/** Without the lines that belong to one version of PostgreSQL, or to `psql`. */
export async function dumpOf({ url }: Pick<Database, 'url'>, ...flags: string[]) {
  const args = ['--no-owner', '--no-privileges', '--inserts', ...flags, url];
  const { stdout } = await promisify(execFile)(await findPostgresTool('pg_dump'), args);
  return stdout.replace(/^(--.*|SET .*|SELECT pg_catalog\.set_config.*|\\.*|)\n/gm, '');
}

/** All but the private server's own files, which are PostgreSQL's format. */
export async function filesOfDataFolder(folder: string) {
  const inStore = (await readdir(`${folder}/store`)).map((name) => `store/${name}`);
  return [...(await readdir(folder)), ...inStore].filter((name) => !/^store(\/postgres)?$/.test(name)).sort();
}

async function recordDataFolder(sample: Sample) {
  const { dataDir, stop } = await startStandalone();
  try {
    for (const name of await filesOfDataFolder(dataDir))
      await cp(`${dataDir}/${name}`, sample.path('data-folder', name));
  } finally {
    await stop();
  }
}

async function recordRunner(sample: Sample, { shop }: World) {
  let rows = 0;
  const runner = await startRunner({
    ...{ name: 'runner', state: sample.path(), connection: { url: shop.url }, topic: { table: 'tailed' } },
    autoOffsetReset: 'Earliest',
    handler: ({ changes }) => (rows += changes.length),
  });
  await waitFor('the copy', () => rows === 1);
  await shop.query(`update tailed set v = 'changed'`);
  await waitFor('the change', () => rows === 2);
  await runner.stop();
}

async function recordCluster(sample: Sample, world: World) {
  const save = (name: string, value: unknown) => writeFile(sample.path(name), `${JSON.stringify(value, null, 1)}\n`);
  const { url: redisUrl } = await testRedis();
  const env = {
    MILLRACE_NAMESPACE: sample.namespace,
    MILLRACE_DEFAULT_TOPIC_PARTITIONS: '1',
    MILLRACE_WORKER_THREADS: '3',
    MILLRACE_SECRET_KEY: sample.text('data-folder/secret-key').trim(),
  };
  const cluster = await startCluster({ databaseUrl: world.store.url, brokers: world.brokers, redisUrl, env });
  const redis = new Redis(redisUrl);
  try {
    await cluster.addReplica('salesforce-connector');
    await playStory(cluster.api, world);
    await save('registry.json', await redis.hgetall(`${sample.namespace}:subscriptions`));
    // In the order in which changes flow, so that none is left in the change topic.
    for (const app of cluster.processes.slice(1)) await app.stop();
    await save('answers.json', await readAnswers(cluster.api));
  } finally {
    redis.disconnect();
    await cluster.stop();
  }
  const records = (await readTopics(world.brokers, `${sample.namespace}.`)).map(({ topic, partition, key, value }) => {
    const base64 = value.toString('base64');
    return { topic, partition, key: key?.toString(), base64, ...(key && { frame: spellFrame(base64) }) };
  });
  await save('kafka.json', records);
  await save('formats.json', { versions: FORMAT_VERSIONS, types: storedTypes() });
}

/** Runs the built apps on real servers, and keeps all that they stored. */
export async function recordSample(sample: Sample) {
  if (Object.keys(process.env).some((name) => /^MILLRACE_TEST_\w+_(URL|BROKERS)$/.test(name)))
    throw new Error("A sample gives its servers' passwords away. Unset the variables that name servers of your own.");
  const world = await openWorld(sample.namespace);
  await mkdir(sample.path(), { recursive: true });
  try {
    await fillShop(world);
    await recordDataFolder(sample);
    await recordRunner(sample, world);
    await recordCluster(sample, world);
    for (const name of ['store', 'shop', 'warehouse'])
      await writeFile(sample.path(`${name}.sql`), await dumpOf(world[name]));
  } catch (error) {
    await rm(sample.path(), { recursive: true });
    throw error;
  } finally {
    await world.close();
  }
}
