import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { CHART, helm } from '@millrace/local-pods';
import { REPOSITORY } from '@millrace/testing';
import { parse } from 'yaml';
import { deploymentsOf, manifestsOf, ofKind, VALUES_FILES, VALUES_NAMES } from './values-files';

const fileOf = (...path: string[]) => readFileSync(join(...path), 'utf8');
const containerOf = (deployment) => deployment.template.spec.containers[0];
const envOf = (deployment) => Object.fromEntries(containerOf(deployment).env.map(({ name, value }) => [name, value]));

/** The components whose pods have all of these labels. */
function selectedBy(manifests: any[], labels: object) {
  return ofKind(manifests, 'Deployment', 'StatefulSet')
    .map(({ spec }) => spec.template.metadata.labels)
    .filter((own) => Object.entries(labels).every(([name, value]) => own[name] === value))
    .map((own) => own['app.kubernetes.io/component'])
    .sort();
}

export function manifestCases() {
  test.each(VALUES_NAMES)('with the %s values it passes helm lint', async (name) => {
    expect(await helm(['lint', '--strict', CHART, '--values', VALUES_FILES[name]])).toContain('0 chart(s) failed');
  });

  test.each(VALUES_NAMES)('with the %s values it makes no secret, and every pod is confined', async (name) => {
    const manifests = await manifestsOf(name);
    expect(ofKind(manifests, 'Secret')).toEqual([]);
    for (const { spec } of ofKind(manifests, 'Deployment', 'StatefulSet')) {
      expect(spec.template.spec).toMatchObject({
        enableServiceLinks: false,
        automountServiceAccountToken: false,
        securityContext: { runAsNonRoot: true },
        containers: [{ securityContext: { readOnlyRootFilesystem: true } }],
      });
      expect(selectedBy(manifests, spec.selector.matchLabels)).toHaveLength(1);
    }
  });

  test("its version is the package's", () => {
    const { version } = JSON.parse(fileOf(REPOSITORY, 'package.json'));
    expect(parse(fileOf(CHART, 'Chart.yaml'))).toMatchObject({ version, appVersion: version });
  });

  test("an app's block is merged over the defaults, and its variables and volumes are added to theirs", async () => {
    const apps = await deploymentsOf('everything');
    const replicas = Object.fromEntries(Object.entries(apps).map(([name, app]) => [name, app.replicas]));
    expect(replicas).toMatchObject({ 'config-api': 3, 'cdc-publisher': 0, 'helpdesk-connector': 1 });
    expect(containerOf(apps['listener-manager'])).toMatchObject({
      resources: { requests: { memory: '384Mi' }, limits: { memory: '1.5G' } },
      livenessProbe: { failureThreshold: 12, periodSeconds: 10 },
    });
    expect(envOf(apps['config-api'])).toMatchObject({ TZ: 'UTC', MILLRACE_LOG_LEVEL: 'warn' });
    expect(envOf(apps['worker-manager'])).toMatchObject({ TZ: 'Asia/Tokyo', MILLRACE_LOG_LEVEL: 'debug' });
    expect(apps['worker-manager'].template.spec.volumes.slice(-2)).toMatchObject([{ name: 'shared' }, { name: 'own' }]);
    expect(containerOf(apps['salesforce-connector']).image).toMatch(/millrace@sha256:/);
    const { image, command, args } = containerOf(apps['helpdesk-connector']);
    expect([image, command, args]).toEqual(['registry.example.com/helpdesk:7', ['node', 'main.mjs'], undefined]);
  });

  test('a heap may take half of the memory limit', async () => {
    const heaps = Object.values(await deploymentsOf('everything')).map((app) => envOf(app).NODE_OPTIONS.split('=')[1]);
    expect(new Set(heaps)).toEqual(new Set(['512', '715', '1024']));
    expect(envOf((await deploymentsOf('oauth'))['config-api'])).not.toHaveProperty('NODE_OPTIONS');
  });

  test('only the API has the admin token, and it counts the threads that the workers have', async () => {
    const apps = await deploymentsOf('everything');
    expect(Object.keys(apps).filter((name) => 'MILLRACE_ADMIN_TOKEN' in envOf(apps[name]))).toEqual(['config-api']);
    for (const name of ['config-api', 'worker-manager']) expect(envOf(apps[name]).MILLRACE_WORKER_THREADS).toBe('24');
  });

  test("a lone replica's disruption budget lets its node be drained", async () => {
    const budgets = ofKind(await manifestsOf('trial'), 'PodDisruptionBudget');
    expect(budgets).toHaveLength(4);
    for (const { spec } of budgets) expect(spec).toMatchObject({ maxUnavailable: 1 });
  });

  test('each Service selects the pods that it is for, and the Ingress keeps the metrics from the world', async () => {
    const manifests = await manifestsOf('standalone');
    const services = ofKind(manifests, 'Service');
    const behind = (name: string) =>
      selectedBy(manifests, services.find((one) => one.metadata.name === name).spec.selector);
    expect(behind('millrace-metrics')).toEqual(['standalone']);
    expect(behind('millrace-postgres')).toEqual(['postgres']);
    const { paths } = ofKind(manifests, 'Ingress')[0].spec.rules[0].http;
    expect(Object.fromEntries(paths.map(({ path, backend }) => [path, behind(backend.service.name)]))).toEqual({
      '/': ['standalone'],
      '/metrics': [],
      '/readyz': [],
    });
  });

  test('a network policy that names no one admits no one', async () => {
    const policies = ofKind(await manifestsOf('oauth'), 'NetworkPolicy');
    expect(policies.map(({ spec }) => [spec.policyTypes, spec.ingress])).toEqual([[['Ingress'], undefined]]);
  });

  test('the alert rules and the dashboard are wrapped as they are, and the monitor finds every app', async () => {
    const manifests = await manifestsOf('everything');
    expect(ofKind(manifests, 'PrometheusRule')[0].spec).toEqual(parse(fileOf(CHART, 'files/alerts.yaml')));
    expect(ofKind(manifests, 'ConfigMap')[0].data['millrace.json']).toBe(fileOf(CHART, 'files/dashboard.json'));
    const service = manifests.find(({ metadata }) => metadata.name === 'cdc-metrics');
    expect(service.metadata.labels).toMatchObject(ofKind(manifests, 'ServiceMonitor')[0].spec.selector.matchLabels);
    expect(selectedBy(manifests, service.spec.selector)).toHaveLength(6);
  });
}
