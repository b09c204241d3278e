import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { afterAll, beforeAll } from '@jest/globals';
import { freePort, startKafka, startPostgres, startRedis } from '@millrace/local-servers';
import { blockOf, createDatabase, makeCertificates, openDatabase } from '@millrace/testing';
import kafkajs from 'kafkajs';

export const USER = 'millrace';
export const PASSWORD = `pass-${randomBytes(12).toString('hex')}`;
/** The only one whose topics, groups and keys the user may touch. */
export const NAMESPACE = 'secured';

const ignore = () => undefined;
export const silent = { debug: ignore, info: ignore, warn: ignore, error: ignore };

export const byName = (address: string) => address.replace('127.0.0.1', 'localhost');

/** PostgreSQL, Kafka and Redis with certificates of one authority, and a user with no more rights than the manual asks for. */
export class SecureServers {
  readonly certificates = makeCertificates();
  /** All that a client needs, with its key encrypted. */
  readonly tls = {
    ca: this.certificates.ca,
    cert: this.certificates.client.cert,
    key: this.certificates.client.encryptedKey,
    passphrase: this.certificates.passphrase,
  };
  /** A superuser's, who needs no TLS. */
  postgresUrl: string;
  /** `mutual` asks for a client certificate, and `sasl` for a login. Both have TLS. */
  brokers: { plain: string; mutual: string; sasl: string };
  redisUrl: string;
  private readonly cleanups = [];

  constructor() {
    beforeAll(() => Promise.all([this.startPostgres(), this.startKafka(), this.startRedis()]), 20 * 60_000);
    afterAll(async () => {
      for (const cleanup of this.cleanups) await cleanup();
      this.certificates.remove();
    });
  }

  /** Stops it after the last case. */
  keep<Server extends { stop(): unknown }>(server: Server) {
    this.cleanups.unshift(() => server.stop());
    return server;
  }

  /** `userUrl` is let in only with TLS, a client certificate and the password. */
  async database() {
    const database = await createDatabase(this.postgresUrl, { options: `owner ${USER}` });
    this.keep({ stop: database.close });
    return { ...database, userUrl: Object.assign(new URL(database.url), { username: USER, password: PASSWORD }).href };
  }

  private async startPostgres() {
    const server = this.keep(await startPostgres({ settings: { fsync: 'off' } }));
    const { ca, server: identity } = this.certificates;
    const rules = [
      'host all postgres,hosted 127.0.0.1/32 scram-sha-256',
      `hostssl all ${USER} 127.0.0.1/32 scram-sha-256 clientcert=verify-full`,
    ];
    const files = {
      'ca.crt': ca,
      'server.crt': identity.cert,
      'server.key': identity.key,
      'pg_hba.conf': rules.join('\n'),
    };
    const admin = openDatabase(server.url, 'postgres');
    // The server writes them itself, since it may run as another user and takes only a key that it owns.
    for (const [name, text] of Object.entries(files)) {
      await admin.query(`copy (select string_to_table('${text}', E'\\n')) to program 'umask 077; cat > ${name}'`);
    }
    await admin.query(`create role ${USER} login replication password '${PASSWORD}'`);
    await admin.query('alter system set ssl = on');
    await admin.query(`alter system set ssl_ca_file = 'ca.crt'`);
    await admin.close();
    await server.restart();
    this.postgresUrl = server.url;
  }

  private async startKafka() {
    const { ca, server: identity } = this.certificates;
    const oneLine = (pem) => pem.replaceAll('\n', '\\n');
    const login = (mechanism, module, options = '') => ({
      [`listener.name.sasl_ssl.${mechanism}.sasl.jaas.config`]: `org.apache.kafka.common.security.${module} required ${options};`,
    });
    const listeners = { SSL: await freePort(), SASL_SSL: await freePort() };
    const settings = {
      'ssl.keystore.type': 'PEM',
      'ssl.keystore.key': oneLine(identity.key),
      'ssl.keystore.certificate.chain': oneLine(identity.cert),
      'ssl.truststore.type': 'PEM',
      'ssl.truststore.certificates': oneLine(ca),
      'ssl.principal.mapping.rules': 'RULE:^CN=(.*)$/$1/',
      'listener.name.ssl.ssl.client.auth': 'required',
      'sasl.enabled.mechanisms': 'PLAIN,SCRAM-SHA-256,SCRAM-SHA-512,OAUTHBEARER',
      ...login('plain', 'plain.PlainLoginModule', `user_${USER}="${PASSWORD}"`),
      ...login('scram-sha-256', 'scram.ScramLoginModule'),
      ...login('scram-sha-512', 'scram.ScramLoginModule'),
      ...login(
        'oauthbearer',
        'oauthbearer.OAuthBearerLoginModule',
        'unsecuredLoginStringClaim_sub="broker" unsecuredValidatorRequiredScope="kafka"',
      ),
      // A session then also ends with its token.
      'connections.max.reauth.ms': '600000',
      // As on a real cluster, where the first clients of a group must wait for its coordinator.
      'offsets.topic.num.partitions': '50',
      'authorizer.class.name': 'org.apache.kafka.metadata.authorizer.StandardAuthorizer',
      'super.users': 'User:ANONYMOUS',
    };
    const scramUsers = [256, 512].map((bits) => `SCRAM-SHA-${bits}=[name=${USER},password=${PASSWORD}]`);
    const { brokers } = this.keep(await startKafka({ listeners, settings, scramUsers }));
    this.brokers = { plain: brokers[0], mutual: `127.0.0.1:${listeners.SSL}`, sasl: `127.0.0.1:${listeners.SASL_SSL}` };

    const admin = new kafkajs.Kafka({ brokers, logLevel: kafkajs.logLevel.NOTHING }).admin();
    await admin.connect();
    const acl = [kafkajs.AclResourceTypes.TOPIC, kafkajs.AclResourceTypes.GROUP].map((resourceType) => ({
      resourceType,
      resourceName: `${NAMESPACE}.`,
      resourcePatternType: kafkajs.ResourcePatternTypes.PREFIXED,
      principal: `User:${USER}`,
      host: '*',
      operation: kafkajs.AclOperationTypes.ALL,
      permissionType: kafkajs.AclPermissionTypes.ALLOW,
    }));
    await admin.createAcls({ acl });
    await admin.disconnect();
  }

  private async startRedis() {
    const port = await freePort();
    const file = (name) => `"${join(this.certificates.folder, name)}"`;
    const config = [
      `tls-port ${port}`,
      `tls-cert-file ${file('server.crt')}`,
      `tls-key-file ${file('server.key')}`,
      `tls-ca-cert-file ${file('ca.crt')}`,
      blockOf('docs/security.md', 'redis')
        .trim()
        .replace('ACL SETUSER', 'user')
        .replace('>password', `>${PASSWORD}`)
        .replaceAll('millrace:', `${NAMESPACE}:`),
    ];
    this.keep(await startRedis({ config }));
    this.redisUrl = `rediss://${USER}:${PASSWORD}@127.0.0.1:${port}`;
  }
}
