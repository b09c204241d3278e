import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { Container, containerOf, type Image } from '@millrace/local-pods';
import { makeCertificates, type Certificates } from '@millrace/testing';
import * as groups from '../../../../libs/service/src/settings/groups';
import { readSettings } from '../../../../libs/service/src/settings/read-settings';
import { deploymentsOf, type ValuesName } from './values-files';

const [TOKEN, KEY] = ['t', 'k'].map((letter) => letter.repeat(32));

/** That the apps log in by these settings is for the security tests to show. */
export function securedPodCases(image: () => Image) {
  let pem: Certificates;
  beforeAll(() => void (pem = makeCertificates()));
  afterAll(() => pem.remove());

  async function settingsOf(values: ValuesName, secrets: object) {
    const { template } = (await deploymentsOf(values))['config-api'];
    const { env } = new Container(
      image(),
      containerOf(template, { authorities: { 'bundle.pem': pem.ca }, ...secrets }),
    );
    const { ServiceSettings, StoreSettings, BrokerSettings, WorkerSettings, ApiSettings } = groups;
    return readSettings(
      {
        service: ServiceSettings,
        store: StoreSettings,
        kafka: BrokerSettings,
        worker: WorkerSettings,
        api: ApiSettings,
      },
      env,
    );
  }

  test('certificates, SASL and Secrets of your own reach the settings', async () => {
    const settings = await settingsOf('everything', {
      'cdc-keys': {
        ...{ 'admin-token': TOKEN, 'secret-key': KEY, 'secret-key-previous': TOKEN },
        ...{ 'store-passphrase': pem.passphrase, 'kafka-ca.pem': pem.otherCa, 'redis-url': 'rediss://redis' },
      },
      'store-app': { uri: 'postgres://app@db/millrace' },
      'store-client': { 'tls.crt': pem.client.cert, 'tls.key': pem.client.encryptedKey },
      'kafka-user': { username: 'millrace', password: '$(MILLRACE_PORT)' },
      'shop-passwords': {},
      'warehouse-passwords': {},
    });
    expect(settings).toMatchObject({
      service: { host: '::', namespace: 'no', defaultTopicPartitions: 50, previousSecretKey: TOKEN },
      store: { secretKey: KEY, databaseTls: { ca: pem.ca, cert: pem.client.cert, passphrase: pem.passphrase } },
      kafka: {
        brokers: ['kafka-1.example.com:9093', 'kafka-2.example.com:9093'],
        ...{ replicationFactor: 2, retentionHours: 876_000, tls: { ca: pem.otherCa } },
        sasl: { mechanism: 'scram-sha-512', username: 'millrace', password: '$(MILLRACE_PORT)' },
      },
      worker: { threads: 24, redisTls: { ca: pem.ca } },
    });
  });

  test('so do OAuth, and brokers that a Secret names', async () => {
    const servers = {
      'database-url': 'postgres://app@db/millrace',
      'redis-url': 'redis://redis',
      'kafka-brokers': 'a:1,b:2',
    };
    const millrace = { 'admin-token': TOKEN, 'secret-key': KEY, 'kafka-client-secret': 'hush', ...servers };
    expect((await settingsOf('oauth', { millrace })).kafka).toMatchObject({
      brokers: ['a:1', 'b:2'],
      sasl: {
        tokens: { clientId: 'millrace', clientSecret: 'hush', scope: 'kafka', tls: { ca: pem.ca } },
        extensions: ['identityPoolId=pool-1', 'logicalCluster=lkc-1'],
      },
    });
  });

  test("so do the trial's servers, with their passwords", async () => {
    const millrace = { 'admin-token': TOKEN, 'secret-key': KEY, 'postgres-password': 'abc', 'redis-password': 'def' };
    expect(await settingsOf('trial', { millrace })).toMatchObject({
      store: { databaseUrl: 'postgres://postgres:abc@millrace-postgres:5432/millrace' },
      kafka: { brokers: ['millrace-kafka:9092'] },
      worker: { redisUrl: 'redis://:def@millrace-redis:6379' },
    });
  });
}
