import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { blockOf, startCluster } from '@millrace/testing';
import { NAMESPACE, PASSWORD, USER, type SecureServers } from './secure-servers';
import { CLIENT_SECRET, startTokenServer } from './token-server';

/** Each app logs in to Kafka in another way. */
export async function startSecureCluster(servers: SecureServers) {
  const { folder, passphrase } = servers.certificates;
  const [store, { endpoint }] = await Promise.all([servers.database(), startTokenServer(servers)]);
  const certificatesFor = (server) => ({
    [`MILLRACE_${server}_TLS_CA`]: join(folder, 'ca.crt'),
    [`MILLRACE_${server}_TLS_CERT`]: join(folder, 'client.crt'),
    [`MILLRACE_${server}_TLS_KEY`]: servers.tls.key,
    [`MILLRACE_${server}_TLS_PASSPHRASE`]: passphrase,
  });
  const password = (mechanism) => ({
    MILLRACE_KAFKA_SASL_MECHANISM: mechanism,
    MILLRACE_KAFKA_SASL_USERNAME: USER,
    MILLRACE_KAFKA_SASL_PASSWORD: PASSWORD,
  });
  const cluster = await startCluster({
    databaseUrl: store.userUrl,
    brokers: [servers.brokers.sasl],
    redisUrl: servers.redisUrl,
    env: {
      ...Object.assign({}, ...['DATABASE', 'KAFKA', 'REDIS'].map(certificatesFor)),
      MILLRACE_NAMESPACE: NAMESPACE,
      MILLRACE_DEFAULT_TOPIC_PARTITIONS: '2',
      MILLRACE_LISTENER_RETRY_SECONDS: '1',
      MILLRACE_LOG_LEVEL: 'debug',
      MILLRACE_SECRETS_DIR: folder,
    },
    appEnv: {
      'config-api': password('PLAIN'),
      'cdc-publisher': password('SCRAM-SHA-256'),
      'listener-manager': {
        ...parseEnv(blockOf('docs/security.md', 'kafka')),
        MILLRACE_KAFKA_BROKERS: servers.brokers.sasl,
        MILLRACE_KAFKA_TLS_CA: join(folder, 'ca.crt'),
        MILLRACE_KAFKA_SASL_PASSWORD: PASSWORD,
      },
      'worker-manager': {
        MILLRACE_KAFKA_SASL_MECHANISM: 'OAUTHBEARER',
        MILLRACE_KAFKA_OAUTH_TOKEN_URL: endpoint.url,
        MILLRACE_KAFKA_OAUTH_CLIENT_ID: USER,
        MILLRACE_KAFKA_OAUTH_CLIENT_SECRET: CLIENT_SECRET,
        MILLRACE_KAFKA_OAUTH_SCOPE: 'kafka',
        MILLRACE_KAFKA_OAUTH_TLS_CA: join(folder, 'ca.crt'),
      },
    },
  });
  return servers.keep(cluster);
}
