import { expect, test } from '@jest/globals';
import { ConfigStore } from '@millrace/config-store';
import { postgresConnectors } from '@millrace/connector-postgres';
import { Session } from '@millrace/postgres-client';
import { createDatabase, testPostgres } from '@millrace/testing';
import { expectRefusal } from './refusals';
import { USER, byName, silent, type SecureServers } from './secure-servers';

export const [postgres] = postgresConnectors.connections;

const OWN_TLS = 'select ssl, client_dn from pg_stat_ssl where pid = pg_backend_pid()';

export function postgresCases(servers: SecureServers) {
  const { ca, otherCa, stranger } = servers.certificates;
  const tlsOf = async (url, tls, replication = false) => {
    const session = await Session.open({ url, tls }, { replication });
    return session.queryOne(OWN_TLS).finally(session.close);
  };
  const openStore = async (databaseUrl, databaseTls) =>
    (await ConfigStore.open({ databaseUrl, databaseTls, secretKey: 'k'.repeat(32), logger: silent })).close();

  test.concurrent('PostgreSQL takes a client certificate, for replication too', async () => {
    const { userUrl: url } = await servers.database();
    for (const replication of [false, true]) {
      expect(await tlsOf(url, servers.tls, replication)).toEqual({ ssl: true, client_dn: `/CN=${USER}` });
    }
    const checks = await postgres.check({ url, tls: servers.tls });
    expect(checks.filter(({ status }) => status === 'failed')).toEqual([]);
  });

  test.concurrent(
    'a wrong authority or host name stops a session, a replication connection and the store',
    async () => {
      const { userUrl } = await servers.database();
      const faults = [
        [userUrl, { ...servers.tls, ca: otherCa }, /trusted authority.*(tls\.ca|MILLRACE_DATABASE_TLS_CA)/],
        [`${userUrl}?sslmode=prefer`, { ca: otherCa }, /trusted authority/],
        [`${userUrl}?sslmode=verify-ca`, { ca: otherCa }, /trusted authority/],
        [`${userUrl}?sslmode=require`, {}, /trusted authority/],
        [byName(userUrl), servers.tls, /another host name/],
      ] as const;
      for (const [url, tls, fix] of faults) {
        for (const replication of [false, true]) await expectRefusal(tlsOf(url, tls, replication), 'TLS_FAILED', fix);
        await expectRefusal(openStore(url, tls), 'STORE_REFUSED', fix);
      }
    },
  );

  test.concurrent('verify-ca passes over the host name, and prefer over the authority too', async () => {
    const { url } = await servers.database();
    expect(await tlsOf(`${byName(url)}?sslmode=verify-ca`, { ca })).toMatchObject({ ssl: true });
    expect(await tlsOf(`${byName(url)}?sslmode=prefer`, {})).toMatchObject({ ssl: true });
  });

  test.concurrent('what pg_hba.conf asks for is named with its fix', async () => {
    const { userUrl } = await servers.database();
    await expectRefusal(tlsOf(userUrl, {}), 'LOGIN_REFUSED', /no encryption.*sslmode=verify-full/);
    await expectRefusal(tlsOf(userUrl, { ca }), 'LOGIN_REFUSED', /valid client certificate.*tls\.cert/);
    const [refused] = await postgres.check({ url: userUrl, tls: { ca, cert: stranger.cert, key: stranger.key } });
    expect(refused).toMatchObject({ status: 'failed', fix: expect.stringContaining('tls.cert') });
  });

  test.concurrent('a server without TLS is used only where TLS is merely preferred', async () => {
    const database = await createDatabase((await testPostgres()).url);
    servers.keep({ stop: database.drop });
    const { url } = database;
    await expectRefusal(tlsOf(url, { ca }), 'TLS_FAILED', /does not offer TLS/);
    await expectRefusal(openStore(url, { ca }), 'STORE_REFUSED', /does not offer TLS/);
    expect(await tlsOf(`${url}?sslmode=prefer`, {})).toMatchObject({ ssl: false });
    await openStore(`${url}?sslmode=prefer`, undefined);
  });
}
