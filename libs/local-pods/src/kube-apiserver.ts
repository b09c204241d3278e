import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { findTool, freePort, OwnedProcess, Watchdog } from '@millrace/local-servers';
import { run } from './run';

export interface KubeApiServer {
  /** Temporary, and the home of the commands. */
  readonly folder: string;
  /** Runs a script in which helm and kubectl know this server, and no other. */
  shell(script: string, options?: { input?: string; env?: NodeJS.ProcessEnv }): Promise<string>;
  stop(): Promise<void>;
}

const PROBE_INTERVAL_MS = 500;

const RESTRICTED_EVERYWHERE = {
  apiVersion: 'apiserver.config.k8s.io/v1',
  kind: 'AdmissionConfiguration',
  plugins: [
    {
      name: 'PodSecurity',
      configuration: {
        apiVersion: 'pod-security.admission.config.k8s.io/v1',
        kind: 'PodSecurityConfiguration',
        defaults: { enforce: 'restricted', warn: 'restricted' },
      },
    },
  ],
};

const kubeconfigOf = (port: number, token: string): object => ({
  apiVersion: 'v1',
  kind: 'Config',
  clusters: [
    { name: 'local', cluster: { server: `https://127.0.0.1:${port}`, 'certificate-authority': 'apiserver.crt' } },
  ],
  users: [{ name: 'local', user: { token } }],
  contexts: [{ name: 'local', context: { cluster: 'local', user: 'local' } }],
  'current-context': 'local',
});

/** A real API server on loopback, under the `restricted` Pod Security level. It has no controllers and no nodes. */
export async function startKubeApiServer(): Promise<KubeApiServer> {
  const tools: string[] = [];
  for (const name of ['etcd', 'kube-apiserver', 'kubectl', 'helm'] as const) tools.push(await findTool(name));
  const [etcd, apiServer, ...clients] = tools;
  const { folder, watchdog } = Watchdog.withTempFolder('kubernetes');
  const [port, clientPort, peerPort] = [await freePort(), await freePort(), await freePort()];
  const [etcdUrl, peerUrl] = [clientPort, peerPort].map((one) => `http://127.0.0.1:${one}`);
  const token = randomBytes(24).toString('hex');
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'prime256v1' });
  const files = {
    'tokens.csv': `${token},admin,admin,system:masters`,
    'accounts.key': privateKey.export({ type: 'sec1', format: 'pem' }),
    'admission.json': JSON.stringify(RESTRICTED_EVERYWHERE),
    kubeconfig: JSON.stringify(kubeconfigOf(port, token)),
  };
  for (const [name, text] of Object.entries(files)) await writeFile(join(folder, name), text, { mode: 0o600 });

  const etcdArgs = [
    ...['--data-dir=etcd', `--listen-client-urls=${etcdUrl}`, `--advertise-client-urls=${etcdUrl}`],
    ...[`--listen-peer-urls=${peerUrl}`, `--initial-advertise-peer-urls=${peerUrl}`],
    `--initial-cluster=default=${peerUrl}`,
  ];
  const serverArgs = [
    ...[`--etcd-servers=${etcdUrl}`, '--cert-dir=.', `--secure-port=${port}`, '--bind-address=127.0.0.1'],
    ...['--advertise-address=127.0.0.1', '--endpoint-reconciler-type=none', '--service-cluster-ip-range=10.0.0.0/24'],
    ...['--token-auth-file=tokens.csv', '--authorization-mode=RBAC', '--admission-control-config-file=admission.json'],
    ...['--service-account-key-file=accounts.key', '--service-account-signing-key-file=accounts.key'],
    // No controller makes the accounts that it would look for.
    ...['--service-account-issuer=local', '--disable-admission-plugins=ServiceAccount'],
  ];
  const watchdogs = [new Watchdog(), watchdog];
  const server = new OwnedProcess(
    { name: 'kube-apiserver', file: apiServer, args: serverArgs, cwd: folder, env: {} },
    watchdogs[0],
  );
  new OwnedProcess({ name: 'etcd', file: etcd, args: etcdArgs, cwd: folder, env: {} }, watchdog);

  const PATH = [...clients.map(dirname), process.env.PATH].join(delimiter);
  const own = { PATH, HOME: folder, KUBECONFIG: join(folder, 'kubeconfig') };
  const cluster: KubeApiServer = {
    folder,
    shell: (script, { input, env } = {}) =>
      run(['bash', '--norc', '-euc', script], { input, cwd: folder, env: { ...env, ...own } }),
    async stop() {
      for (const one of watchdogs) await one.close();
    },
  };
  await server
    .ready(async () => {
      server.expectOutput('Caches are synced');
      await delay(PROBE_INTERVAL_MS);
      await cluster.shell('kubectl get --raw /readyz');
    }, 300_000)
    .catch(async (error: unknown) => {
      await cluster.stop();
      throw error;
    });
  return cluster;
}
