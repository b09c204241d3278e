import { symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { containerOf, startKubeApiServer, type KubeApiServer } from '@millrace/local-pods';
import { blocksOf, REPOSITORY } from '@millrace/testing';
import { manifestsOf, ofKind, VALUES_FILES, VALUES_NAMES } from './values-files';

const DRY_RUN = 'kubectl apply --server-side --dry-run=server --validate=strict --warnings-as-errors --filename -';

/** The Prometheus Operator's kinds, by name alone. */
const OPERATOR_KINDS = ['ServiceMonitor', 'PrometheusRule'].map((kind) => ({
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: `${kind.toLowerCase()}s.monitoring.coreos.com` },
  spec: {
    group: 'monitoring.coreos.com',
    names: { kind, plural: `${kind.toLowerCase()}s` },
    scope: 'Namespaced',
    versions: [
      {
        ...{ name: 'v1', served: true, storage: true },
        schema: { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } },
      },
    ],
  },
}));

const listOf = (items: object[]) => ({ input: JSON.stringify({ apiVersion: 'v1', kind: 'List', items }) });

/** What its controller would make. Pod Security refuses a pod, but only warns of a template. */
function podOf({ metadata, spec: { template, volumeClaimTemplates = [] } }) {
  const claims = volumeClaimTemplates.map(({ metadata: { name } }) => ({
    name,
    persistentVolumeClaim: { claimName: name },
  }));
  const spec = { ...template.spec, volumes: [...template.spec.volumes, ...claims] };
  return { apiVersion: 'v1', kind: 'Pod', metadata: { ...metadata, ...template.metadata }, spec };
}

export function apiServerCases() {
  let cluster: KubeApiServer;

  beforeAll(async () => {
    cluster = await startKubeApiServer();
    await symlink(join(REPOSITORY, 'deploy'), join(cluster.folder, 'deploy'));
    const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'millrace' } };
    await cluster.shell('kubectl create --filename -', listOf([namespace, ...OPERATOR_KINDS]));
    await cluster.shell('kubectl wait --for condition=Established --timeout 2m crd --all');
  }, 20 * 60_000);
  afterAll(() => cluster?.stop());

  /** Fails if a pod in the namespace would wait for a key of a Secret. */
  async function expectSecretsFor(namespace: string, elsewhere = {}) {
    const { items } = JSON.parse(await cluster.shell(`kubectl -n ${namespace} get secret,deploy,sts --output json`));
    const secrets = Object.fromEntries(ofKind(items, 'Secret').map(({ metadata, data }) => [metadata.name, data]));
    const workloads = ofKind(items, 'Deployment', 'StatefulSet');
    expect(workloads.length).toBeGreaterThanOrEqual(4);
    for (const { spec } of workloads) containerOf(spec.template, { ...secrets, ...elsewhere });
  }

  test.each(VALUES_NAMES)(
    'accepts the manifests and pods of the %s values, strictly and with no warning',
    async (name) => {
      const manifests = await manifestsOf(name);
      const items = [...manifests, ...ofKind(manifests, 'Deployment', 'StatefulSet').map(podOf)];
      expect((await cluster.shell(DRY_RUN, listOf(items))).match(/server dry run/g)).toHaveLength(items.length);
    },
  );

  test('would refuse an unknown field, and a pod that may run as root', async () => {
    const [deployment] = ofKind(await manifestsOf('default'), 'Deployment');
    const misspelt = { ...deployment, spec: { ...deployment.spec, replica: 2 } };
    await expect(cluster.shell(DRY_RUN, listOf([misspelt]))).rejects.toThrow(/\breplica\b/);
    const root = podOf(deployment);
    root.spec.securityContext = {};
    await expect(cluster.shell(DRY_RUN, listOf([root]))).rejects.toThrow(/forbidden: violates PodSecurity "restricted/);
  });

  test("the notes' one command makes every key that the pods wait for, and none is made without its value", async () => {
    const install = `helm install notes deploy/helm/millrace -n notes --create-namespace --values "${VALUES_FILES.everything}"`;
    const notes = await cluster.shell(install);
    const [command] = notes.match(/kubectl .* create secret (.*\\\n)*.*/);
    expect(notes).toContain('yours: kafka-user, shop-passwords, store-app, store-client, warehouse-passwords.');
    await expect(cluster.shell(command)).rejects.toThrow(/KAFKA_TLS_CA: parameter null or not set/);
    const env = { KAFKA_TLS_CA: 'apiserver.crt', REDIS_URL: 'rediss://redis', DATABASE_TLS_PASSPHRASE: `a "b" $c` };
    await cluster.shell(command, { env });
    expect(await cluster.shell(notes.match(/kubectl .* get secret .*/)[0])).toMatch(/^[0-9a-f]{64}$/);
    await expectSecretsFor('notes', {
      'kafka-user': { username: '', password: '' },
      'store-app': { uri: '' },
      'store-client': { 'tls.crt': '', 'tls.key': '' },
      authorities: { 'bundle.pem': '' },
      'shop-passwords': {},
      'warehouse-passwords': {},
    });
  });

  test("the manual's commands install a trial and a monitored cluster, upgrade it, and remove them", async () => {
    await writeFile(join(cluster.folder, 'kafka-ca.pem'), 'An authority');
    const env = {
      DATABASE_URL: 'postgres://db/millrace',
      REDIS_URL: 'redis://redis',
      KAFKA_PASSWORD: 'a',
      SHOP_URL: 'b',
    };
    const blocks = blocksOf('docs/kubernetes.md').filter(({ options }) => options['tested-by']);
    for (const { language, code, options } of blocks) {
      if (language === 'yaml') await writeFile(join(cluster.folder, options.id), code);
      else await cluster.shell(code, { env });
      // The id of a command that installs is its namespace.
      if (language === 'sh' && options.id) await expectSecretsFor(options.id);
    }
    expect(blocks.filter(({ language, options }) => language === 'sh' && options.id).length).toBeGreaterThanOrEqual(3);
    expect(await cluster.shell('helm list --short --all-namespaces')).not.toContain('millrace');
  }, 600_000);
}
