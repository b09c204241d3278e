import { expect, test } from '@jest/globals';
import { render } from '@millrace/local-pods';

// Helm names every fault at once, so each list costs one run.
const MISTYPED: [string, object][] = [
  ['replicaCount', { replicaCount: 2 }],
  ['mode', { mode: 'Cluster' }],
  ['tag', { image: { tag: 1.1 } }],
  ['replica', { workerManager: { replica: 2 } }],
  ['replicas', { configApi: { replicas: 'two' } }],
  ['memory', { cdcPublisher: { resources: { limits: { memory: '512m' } } } }],
  ['terminationGracePeriodSeconds', { defaults: { terminationGracePeriodSeconds: 10 } }],
  ['valeu', { listenerManager: { env: [{ name: 'TZ', valeu: 'UTC' }] } }],
  ['imag', { connectors: [{ name: 'helpdesk', imag: {} }] }],
  ['brokers', { kafka: { brokers: ['kafka-1'] } }],
  ['workerThreads', { settings: { workerThreads: 0 } }],
  ['enabled', { ingress: { enabled: 'false' } }],
  ['cert', { redis: { tls: { cert: { key: 'tls.crt' } } } }],
  // A secret has no place in the values.
  ['url', { database: { url: 'postgres://app:secret@db/millrace' } }],
];

const AT_ODDS: [string, object][] = [
  ['trial.enabled brings its own servers', { trial: { enabled: true } }],
  ['kafka.sasl.username is required', { kafka: { sasl: { mechanism: 'PLAIN' } } }],
  ['set settings.workerThreads', { workerManager: { env: [{ name: 'MILLRACE_WORKER_THREADS', value: '4' }] } }],
  ['connectors has helpdesk twice', { connectors: [{ name: 'helpdesk' }, { name: 'helpdesk' }] }],
  ['must be less than', { settings: { assignedTopicExpirationSeconds: 30 } }],
  ['ingress.host is required', { ingress: { enabled: true } }],
  [
    'must name your Prometheus',
    { networkPolicy: { enabled: true }, monitoring: { serviceMonitor: { enabled: true } } },
  ],
];

async function expectRefusal(cases: [string, object][]) {
  const refusal = await render(Object.assign({}, ...cases.map(([, values]) => values))).catch(({ message }) => message);
  for (const [words] of cases) expect(refusal).toMatch(new RegExp(`\\b${words}\\b`));
}

export function refusalCases() {
  test('the schema names each mistyped key and value', () => expectRefusal(MISTYPED));

  test('values that do not fit together are all named', () => expectRefusal(AT_ODDS));

  test("standalone refuses what would be a connector's own pod, and OAuth needs one source of tokens", () =>
    expectRefusal([
      ['give it a name alone', { mode: 'standalone', connectors: [{ name: 'helpdesk', replicas: 2 }] }],
      ['either a tokenUrl with a clientId, or a tokenFile', { kafka: { sasl: { mechanism: 'OAUTHBEARER' } } }],
    ]));
}
