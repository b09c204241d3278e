import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { run, type Image } from '@millrace/local-pods';
import { ApiClient, blocksOf, CLUSTER_APPS, tableChecksum, waitForListener } from '@millrace/testing';
import { eventually } from '../support/eventually';
import { ComposeProject } from './compose-project';
import { manifestsOf, ofKind } from './values-files';

const TIMEOUT_MS = 20 * 60_000;

const codeOf = (id: string) => blocksOf('docs/docker.md').find(({ options }) => options.id === id).code;

export function composeCases(image: () => Image) {
  let project: ComposeProject;
  let refusal: string;
  const makeEnv = () => run(['sh', '-ec', codeOf('secrets')], { cwd: project.folder });

  beforeAll(async () => {
    project = new ComposeProject(image);
    await project.checkOut();
    refusal = await project.config().then(String, String);
    await makeEnv();
    await project.config();
  }, TIMEOUT_MS);
  afterAll(() => project?.down());

  test('it has no secret of its own, and says how to make them, once', async () => {
    expect(refusal).toContain('run sh deploy/make-env.sh first');
    const path = join(project.folder, '.env');
    const secrets = readFileSync(path, 'utf8');
    expect(new Set(secrets.match(/=[0-9a-f]{64}$/gm)).size).toBe(4);
    expect(statSync(path).mode & 0o777).toBe(0o600);
    await expect(makeEnv()).rejects.toThrow('.env exists');
    expect(readFileSync(path, 'utf8')).toBe(secrets);
  });

  test('it opens one port, on loopback, and runs nothing as root', () => {
    const services = Object.values(project.services);
    expect(services.flatMap(({ ports = [] }) => ports)).toMatchObject([{ host_ip: '127.0.0.1', published: '8420' }]);
    for (const { build, user, read_only } of services) expect(build ? read_only : /^[1-9]/.test(user)).toBe(true);
  });

  test("its servers are the trial's", async () => {
    const servers = ofKind(await manifestsOf('trial'), 'StatefulSet').map(
      ({ spec }) => spec.template.spec.containers[0],
    );
    expect(servers).toHaveLength(3);
    for (const { name, image } of servers) expect(project.services[name].image).toBe(image);
    const { env } = servers.find(({ name }) => name === 'kafka');
    const settings = Object.fromEntries(env.map(({ name, value }) => [name, value.replace('millrace-', '')]));
    expect(settings).toEqual({ ...project.services.kafka.environment, KAFKA_HEAP_OPTS: '-Xmx768m' });
  });

  test(
    'its apps listen on their own addresses, pass their health checks, and keep the sample in step',
    async () => {
      await project.startServers();
      const apps = await Promise.all(CLUSTER_APPS.map((name) => project.up(name)));
      for (const { container, process } of apps)
        expect(process.output).toContain(`Listening on http://${container.address}:8420`);
      await project.container('sample').exec();

      const [{ container }] = apps;
      const api = new ApiClient(`http://${container.address}:8420`, container.env.MILLRACE_ADMIN_TOKEN);
      await waitForListener(api, 'sample');
      await project.trade();
      const [shop, warehouse] = ['shop', 'warehouse'].map((name) => project.database(name));
      for (const [table, rows] of Object.entries({ customers: 201, products: 20, orders: 1004 })) {
        const wanted = await tableChecksum(shop, table);
        expect(wanted.rows).toBe(rows);
        await eventually(table, async () => expect(await tableChecksum(warehouse, table)).toEqual(wanted));
      }
    },
    TIMEOUT_MS,
  );
}
