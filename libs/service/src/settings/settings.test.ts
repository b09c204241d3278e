import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from '@jest/globals';
import { makeCertificates } from '@millrace/testing';
import { BrokerSettings, ServiceSettings, StandaloneSettings, StoreSettings, WorkerSettings } from './groups';
import { keptSecret } from './kept-secret';
import { MEANINGS, SECURITY_MEANINGS } from './meanings';
import { mistypedSettings } from './mistyped';
import { readSettings } from './read-settings';

const GROUPS = { service: ServiceSettings, store: StoreSettings, kafka: BrokerSettings, worker: WorkerSettings };
const VALID = {
  MILLRACE_DATABASE_URL: 'postgres://app:secret@db/millrace',
  MILLRACE_SECRET_KEY: 'k'.repeat(32),
  MILLRACE_KAFKA_BROKERS: 'kafka_1:9092, 10.0.0.2:9092',
  MILLRACE_REDIS_URL: 'redis://cache',
};
const read = (changes) => readSettings(GROUPS, { ...VALID, ...changes }, { MILLRACE_PORT: '8423' });

describe('settings', () => {
  test('have defaults, which an empty variable leaves alone', () => {
    expect(read({ MILLRACE_PORT: '', MILLRACE_HOST: '', MILLRACE_LOG_LEVEL: 'WARN' })).toEqual({
      service: { host: '127.0.0.1', port: 8423, logLevel: 'warn', namespace: 'millrace', defaultTopicPartitions: 100 },
      store: { databaseUrl: VALID.MILLRACE_DATABASE_URL, secretKey: VALID.MILLRACE_SECRET_KEY },
      kafka: { brokers: ['kafka_1:9092', '10.0.0.2:9092'], retentionHours: 168 },
      worker: { redisUrl: 'redis://cache', threads: 12, expirationSeconds: 600, refreshSeconds: 30 },
    });
  });

  test("that are mistyped are pointed out, and others' variables are not", () => {
    const others = { MILLRACE_SERVICE_HOST: '10.0.0.1', MILLRACE_TOKEN: 't', MILLRACE_TEST_SEED: '1', PATH: '/bin' };
    expect(mistypedSettings({ ...VALID, ...others, MILLRACE_DATADIR: 'data', millrace_host: '::' })).toEqual([
      'MILLRACE_DATADIR is not a setting, and is ignored. Did you mean MILLRACE_DATA_DIR?',
      'millrace_host is not a setting, and is ignored. Did you mean MILLRACE_HOST?',
    ]);
  });

  test('for logins are all in the manual', () => {
    const source = readFileSync(new URL('kafka-security.ts', import.meta.url), 'utf8');
    const named = source
      .replaceAll('${OAUTH}', 'MILLRACE_KAFKA_OAUTH')
      .matchAll(/(?:optional|required|text)\S*?\(['`](MILLRACE_\w+)/g);
    expect(Object.keys({ ...MEANINGS, ...SECURITY_MEANINGS })).toEqual(
      expect.arrayContaining([...named].map(([, name]) => name)),
    );
  });

  test('that an app does not use are not checked', () => {
    expect(readSettings({ standalone: StandaloneSettings }, { MILLRACE_REDIS_URL: '?' })).toEqual({
      standalone: { dataDir: '.millrace', connectorApps: [] },
    });
  });

  test.each([
    ['MILLRACE_PORT', '65536'],
    ['MILLRACE_PORT', '0x50'],
    ['MILLRACE_HOST', 'http://there'],
    ['MILLRACE_LOG_LEVEL', 'loud'],
    ['MILLRACE_NAMESPACE', 'Prod'],
    ['MILLRACE_NAMESPACE', 'my-team'],
    ['MILLRACE_NAMESPACE', 'n'.repeat(25)],
    ['MILLRACE_DATABASE_URL', 'mysql://app:hunter2@db'],
    ['MILLRACE_DATABASE_URL', 'postgres://app:hunter#2@db'],
    ['MILLRACE_SECRET_KEY', 'k'.repeat(31)],
    ['MILLRACE_SECRET_KEY_PREVIOUS', 'hunter2'],
    ['MILLRACE_KAFKA_BROKERS', 'portless'],
    ['MILLRACE_KAFKA_BROKERS', 'PLAINTEXT://kafka:9092'],
    ['MILLRACE_KAFKA_BROKERS', 'kafka:9092,'],
    ['MILLRACE_KAFKA_REPLICATION_FACTOR', '-3'],
    ['MILLRACE_REDIS_URL', 'cache:6379,password=hunter2'],
    ['MILLRACE_WORKER_THREADS', '1.5'],
    ['MILLRACE_ASSIGNED_TOPIC_SUBSCRIPTION_REFRESH_SECONDS', '600'],
  ])('refuse %s=%s, without quoting it', (variable, value) => {
    expect(() => read({ [variable]: value })).toThrow(`${variable} must be`);
    expect(() => read({ [variable]: value })).not.toThrow(value);
  });
});

describe('settings for TLS and SASL', () => {
  const { folder, ca, client, stranger, passphrase, remove } = makeCertificates();
  afterAll(remove);
  const faultsOf = (changes) => {
    try {
      return read(changes) && [];
    } catch ({ message }) {
      expect(message).not.toMatch(/hunter2|BEGIN/);
      return message.split('\n  ').slice(1);
    }
  };
  const scram = { MILLRACE_KAFKA_SASL_MECHANISM: 'SCRAM-SHA-512', MILLRACE_KAFKA_SASL_USERNAME: 'app' };

  test('take a certificate as a file or as text', () => {
    const { store } = read({
      MILLRACE_DATABASE_TLS_CA: join(folder, 'ca.crt'),
      MILLRACE_DATABASE_TLS_CERT: client.cert,
      MILLRACE_DATABASE_TLS_KEY: client.encryptedKey,
      MILLRACE_DATABASE_TLS_PASSPHRASE: passphrase,
    });
    expect(store.databaseTls).toEqual({ ca, cert: client.cert, key: client.encryptedKey, passphrase });
  });

  test('send a password in the clear only when told to', () => {
    const login = { ...scram, MILLRACE_KAFKA_SASL_PASSWORD: 'hunter2' };
    expect(read(login).kafka).toMatchObject({ tls: {}, sasl: { mechanism: 'scram-sha-512', password: 'hunter2' } });
    expect(read({ ...login, MILLRACE_KAFKA_TLS: 'False' }).kafka.tls).toBeUndefined();
  });

  test('have all their faults named together', () => {
    expect(
      faultsOf({
        MILLRACE_PORT: 'any',
        MILLRACE_DATABASE_URL: 'postgres://app:hunter2@db/millrace?sslrootcert=ca.crt',
        MILLRACE_DATABASE_TLS_CA: join(folder, 'hunter2'),
        MILLRACE_KAFKA_TLS_CERT: client.cert,
        MILLRACE_KAFKA_TLS_KEY: stranger.key,
        ...scram,
        MILLRACE_KAFKA_OAUTH_CLIENT_SECRET: 'hunter2',
        MILLRACE_REDIS_TLS_CA: ca,
      }),
    ).toEqual(
      [
        /^MILLRACE_PORT must/,
        /^MILLRACE_DATABASE_TLS_CA must be PEM text or the path.*ENOENT/,
        /^MILLRACE_DATABASE_URL: .*Keep only sslmode.*MILLRACE_DATABASE_TLS_CA/,
        /^MILLRACE_KAFKA_TLS_KEY is not the key of MILLRACE_KAFKA_TLS_CERT/,
        /^MILLRACE_KAFKA_OAUTH_CLIENT_SECRET has no use with scram-sha-512/,
        /^MILLRACE_KAFKA_SASL_PASSWORD is not set/,
        /^MILLRACE_REDIS_TLS_CA has no use unless .* rediss:/,
      ].map((fault) => expect.stringMatching(fault)),
    );
  });

  const oauth = { SASL_MECHANISM: 'oauthbearer', OAUTH_CLIENT_ID: 'app', OAUTH_CLIENT_SECRET: 'hunter2' };
  const encrypted = { TLS_CERT: client.cert, TLS_KEY: client.encryptedKey };
  test.each([
    ['TLS must be true or false', { TLS: 'yes' }],
    ['TLS_CA has no use while', { TLS: 'false', TLS_CA: ca }],
    ['TLS_CA must be one or more certificates', { TLS_CA: client.key }],
    ['TLS_CA must be one or more certificates', { TLS_CA: ca.replace(/\n.{64}\n/, '\n') }],
    ['TLS_CA must be PEM text or the path', { TLS_CA: folder }],
    ['TLS_KEY is needed with', { TLS_CERT: client.cert }],
    ['TLS_CERT is needed with', { TLS_KEY: client.key }],
    ['TLS_KEY must be a private key', { TLS_CERT: client.cert, TLS_KEY: client.cert }],
    ['TLS_PASSPHRASE is needed', encrypted],
    ['TLS_PASSPHRASE does not open', { ...encrypted, TLS_PASSPHRASE: 'hunter2' }],
    ['SASL_MECHANISM must be one of', { SASL_MECHANISM: 'GSSAPI' }],
    ['SASL_PASSWORD has no use without', { SASL_PASSWORD: 'hunter2' }],
    ['OAUTH_TOKEN_URL is not set', oauth],
    ['OAUTH_TOKEN_URL must be an https', { ...oauth, OAUTH_TOKEN_URL: 'http://login.example/token' }],
    ['OAUTH_SCOPE has no use beside', { SASL_MECHANISM: 'oauthbearer', OAUTH_TOKEN_FILE: 'token', OAUTH_SCOPE: 'a' }],
    ['OAUTH_EXTENSIONS must be', { SASL_MECHANISM: 'oauthbearer', OAUTH_TOKEN_FILE: 'token', OAUTH_EXTENSIONS: 'a' }],
  ])('can give "MILLRACE_KAFKA_%s"', (fault, given) => {
    const changes = Object.entries(given).map(([name, value]) => [`MILLRACE_KAFKA_${name}`, value]);
    expect(faultsOf(Object.fromEntries(changes))).toEqual([expect.stringContaining(`MILLRACE_KAFKA_${fault}`)]);
  });
});

describe('a kept secret', () => {
  const folder = mkdtempSync(join(tmpdir(), 'millrace-secret-'));
  afterAll(() => rmSync(folder, { recursive: true }));

  test('is made once, for its owner alone', () => {
    const path = join(folder, 'new', 'key');
    const secret = keptSecret(path);
    expect(secret).toMatch(/^[0-9a-f]{64}$/);
    expect(keptSecret(path)).toBe(secret);
    expect(statSync(path).mode & 0o777).toBe(0o600);
  });

  test('is refused if it is cut short, or has no folder to go in', () => {
    const path = join(folder, 'short');
    writeFileSync(path, 'abc');
    expect(() => keptSecret(path)).toThrow(`${path} must hold 32 characters or more`);
    expect(() => keptSecret(join(path, 'key'))).toThrow('cannot be kept');
  });
});
