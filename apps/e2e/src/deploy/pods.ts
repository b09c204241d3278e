import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { Release, type Image } from '@millrace/local-pods';
import { createDatabase, FULL_SIZE, repeatUntilStopped, testKafka, testPostgres, testRedis } from '@millrace/testing';
import { AuditedLoad } from '../isolation/audited-load';
import { eventually } from '../support/eventually';
import { PLAIN_TABLE, Scene } from '../support/scene';

const TIMEOUT_MS = 15 * 60_000;

/** One release for the cases of the enclosing `describe`. */
export function podCases(image: () => Image, mode: 'cluster' | 'standalone') {
  const isCluster = mode === 'cluster';
  // Each start costs CPU, so only the long run has connector apps in the cluster.
  const connectors = isCluster && !FULL_SIZE ? [] : [{ name: 'salesforce' }, { name: 'helpdesk' }];
  const apps = isCluster ? ['cdc-publisher', 'config-api', 'listener-manager', 'worker-manager'] : ['standalone'];
  const names = isCluster
    ? [...apps, ...connectors.map(({ name }) => `${name}-connector`)].flatMap((app) => [app, app])
    : apps;
  let release: Release;
  let store;

  beforeAll(async () => {
    store = await createDatabase((await testPostgres()).url);
    const values = {
      mode,
      connectors,
      secretFiles: ['passwords'],
      settings: { namespace: store.name, listenerRetrySeconds: 1 },
      ...(isCluster && { kafka: await testKafka() }),
      ...(!FULL_SIZE && { defaults: { minReadySeconds: 0 } }),
    };
    const servers = { 'database-url': store.url, ...(isCluster && { 'redis-url': (await testRedis()).url }) };
    const otherSecrets = { passwords: { source: new URL(store.url).password } };
    release = await Release.install(image(), { values, servers, otherSecrets });
  }, TIMEOUT_MS);
  afterAll(async () => {
    await release?.stop();
    await store?.drop();
  });

  const play = (name: string, run: (scene: Scene) => Promise<void>) =>
    test(name, async () => (await Scene.open(release.api, (await testPostgres()).url)).play(run), TIMEOUT_MS);

  const passes = (kind: 'liveness' | 'readiness') =>
    eventually(`every ${kind} probe to pass`, () => Promise.all(release.running.map((pod) => pod.probe(kind))));

  test('every pod listens on its own address, and passes its probes there', async () => {
    expect(release.pods.map(({ name }) => name).sort()).toEqual(names.sort());
    for (const pod of release.pods) {
      expect(pod.template.spec.containers[0].env).toContainEqual({ name: 'MILLRACE_HOST', value: '0.0.0.0' });
      expect(pod.process.output).toContain(`Listening on http://${pod.container.address}:8420`);
      expect(await (await fetch(`${pod.urlOf('http')}/metrics`)).text()).toContain('process_cpu_seconds_total');
    }
    await passes('liveness');
  });

  test('the Service leads to the console and the connectors, and the command line works in a pod', async () => {
    const { container } = release.pods.find(({ name }) => /config-api|standalone/.test(name));
    const page = await (await fetch(`http://${container.address}:8420/`, { headers: { accept: 'text/html' } })).text();
    expect((await release.api.request('GET', page.match(/src="(\/assets\/.*?)"/)[1])).status).toBe(200);
    const types = JSON.stringify(await release.api.get('/v1/connectors'));
    for (const { name } of connectors) expect(types).toContain(`"type":"${name}`);
    expect(await container.exec(['millrace', 'console'])).toContain('/#code=');
  });

  play("a table syncs by a password in a Secret's file, and no probe fails while that sync does", async (scene) => {
    await scene.source.query(`${PLAIN_TABLE}; insert into t values (1, 'copied')`);
    const target = await scene.proxy(scene.target);
    const listener = await scene.mirror('t', {
      sourceUrl: Object.assign(new URL(scene.source.url), { password: '' }).href,
      sourceAttributes: { password: { secretRef: 'source' } },
      targetUrl: target.url,
    });
    await listener.follows(`insert into t values (2, 'streamed')`);

    target.cut();
    await scene.source.query(`insert into t values (3, 'held')`);
    await listener.shows({ state: 'Failed' });
    await passes('liveness');
    await passes('readiness');
    target.resume();
    await listener.converges();
  });

  if (isCluster || FULL_SIZE)
    play('a rolling restart of every app under load loses nothing, and fails no request', async (scene) => {
      const load = await AuditedLoad.prepare(scene);
      await load.mirror('ordered', 'total');
      if (isCluster && FULL_SIZE) await load.mirror('spread', 'key');
      load.start(FULL_SIZE ? 5 : 50);
      await load.flows();
      const stopCalling = repeatUntilStopped(() => load.makes(5).then(() => release.api.get('/v1/listeners')));
      const old = release.running;
      const exits = await release.restart().finally(stopCalling);
      expect(exits).toEqual(names.map(() => ({ code: 0, signal: null })));
      expect(release.running.filter((pod) => !old.includes(pod))).toHaveLength(names.length);
      await load.flows();
      await load.stop();
      await load.check();
    });

  test('through all of this no pod ended by itself, met an unexpected error or logged a secret', () => {
    expect(release.running).toHaveLength(names.length);
    const { 'admin-token': token, 'secret-key': key } = release.secrets.millrace;
    const lines = release.pods.flatMap(({ process }) => process.output.split('\n'));
    const alarming = ['UNEXPECTED', 'Warning: ', '#code=', token, key];
    expect(lines.filter((line) => alarming.some((text) => line.includes(text)))).toEqual([]);
  });
}
