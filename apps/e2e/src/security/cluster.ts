import { expect, test } from '@jest/globals';
import { blockOf, tableChecksum, waitFor, waitForListener } from '@millrace/testing';
import { startPooler } from './pooler';
import { startSecureCluster } from './secure-cluster';
import { PASSWORD, USER, type SecureServers } from './secure-servers';
import { CLIENT_SECRET } from './token-server';

const ORDERS = `create table orders (id int primary key, note text); alter table orders owner to ${USER};
  insert into orders select n, md5(n::text) from generate_series(1, 2000) n`;

export function clusterCases(servers: SecureServers) {
  let starting: ReturnType<typeof startSecureCluster>;
  const theCluster = () => (starting ??= startSecureCluster(servers));

  async function prepare(name: string, destination: (target) => object) {
    const [{ api }, source, target] = await Promise.all([theCluster(), servers.database(), servers.database()]);
    await source.query(ORDERS);
    await api.put(`/v1/connections/${name}-from`, { type: 'postgres', url: source.userUrl, tls: servers.tls });
    await api.put(`/v1/connections/${name}-to`, { type: 'postgres', ...destination(target) });
    await api.put(`/v1/syncs/${name}`, { destination: { type: 'postgres', connection: `${name}-to` } });
    const listener = {
      eventConnectorType: 'postgres-cdc',
      connectionAttributes: { connection: `${name}-from` },
      topic: { table: 'orders' },
      dataSyncConfig: name,
      status: 'Enabled',
    };
    const checksums = () => Promise.all([source, target].map((database) => tableChecksum(database, 'orders')));
    const converged = () =>
      waitFor('equal tables', () => checksums().then(([from, to]) => from.hash === to.hash), { timeoutMs: 60_000 });
    return { api, source, target, listener, converged };
  }

  test.concurrent(
    'the four apps sync a table with TLS and a login to every server, and log no alarm and no secret',
    async () => {
      const { ca, cert } = servers.tls;
      const tls = { ...JSON.parse(blockOf('docs/security.md', 'postgres')).tls, ca, cert };
      const { api, source, listener, converged } = await prepare('secure', ({ userUrl: url }) => ({ url, tls }));
      await api.put('/v1/listeners/secure', listener);
      await waitForListener(api, 'secure');
      await source.query(`update orders set note = repeat(note, 50); delete from orders where id % 7 = 0`);
      await converged();

      expect(await api.get('/v1/workers')).toMatchObject({ items: [{ threads: expect.any(Array) }] });
      expect((await api.get<{ tls: object }>('/v1/connections/secure-from')).tls).toEqual({ ca, cert });
      const { processes } = await theCluster();
      await waitFor('a control message in each app', () =>
        processes.slice(1).every(({ output }) => output.includes('after a control message')),
      );
      const keyLine = servers.tls.key.split('\n')[2];
      const unwanted = [
        'KAFKA_UNAVAILABLE',
        'Warning: ',
        'eyJhbGci',
        PASSWORD,
        CLIENT_SECRET,
        servers.tls.passphrase,
        keyLine,
      ];
      const lines = processes.flatMap(({ output }) => output.split('\n'));
      expect(lines.filter((line) => unwanted.some((text) => line.includes(text)))).toEqual([]);
    },
    240_000,
  );

  test.concurrent(
    'a sync writes through a pooler in session mode, and is refused or waits while that is in transaction mode',
    async () => {
      const pooler = await startPooler(servers, { pool_mode: 'transaction' });
      const scene = await prepare('pooled', ({ url }) => ({ url: pooler.through(url) }));
      const { api, source, target, listener, converged } = scene;
      const refused = await api.request('PUT', '/v1/listeners/pooled', listener);
      expect(refused.body).toMatchObject({ code: 'POOLER_UNSUITABLE' });

      await pooler.setMode('session');
      await api.put('/v1/listeners/pooled', listener);
      await waitForListener(api, 'pooled');
      await source.query(`update orders set note = 'through the pooler'`);
      await converged();
      await target.query('alter table orders add check (id <> 3000)');
      await source.query(`insert into orders select n, 'through the pooler' from generate_series(2001, 4000) n`);
      await waitFor(
        'all but the row that is refused',
        async () => (await tableChecksum(target, 'orders')).rows === 3999,
      );
      await source.query('delete from orders where id = 3000');

      await pooler.setMode('transaction');
      await target.query(`select pg_terminate_backend(pid) from pg_stat_activity
        where datname = current_database() and application_name like 'millrace%'`);
      await source.query(`update orders set note = 'later'`);
      await waitFor('the listener to name the pooler', async () =>
        (await api.get<{ message: string }>('/v1/listeners/pooled')).message.includes('pool_mode = session'),
      );
      expect(await target.query('select distinct note from orders')).toEqual([{ note: 'through the pooler' }]);
      await pooler.setMode('session');
      await converged();
    },
    240_000,
  );

  test.concurrent(
    "the API refuses a client certificate that cannot work, and a connection's key does not follow it to another host",
    async () => {
      const { api } = await theCluster();
      const put = async (url, tls) =>
        (await api.request('PUT', '/v1/connections/keyed', { type: 'postgres', url, tls })).body;
      const { ca, cert } = servers.tls;
      const url = `postgres://${USER}@127.0.0.1:1/shop`;
      expect(await put(url, { ...servers.tls, ca: 'ca.crt', passphrase: 'wrong' })).toMatchObject({
        code: 'INVALID_CONFIG',
        detail: expect.stringMatching(/tls\.ca must be .*tls\.passphrase does not open tls\.key/),
      });
      expect(await put(`${url}?sslmode=disable`, servers.tls)).toMatchObject({ code: 'INVALID_CONFIG' });
      expect(await put(url, servers.tls)).toMatchObject({ name: 'keyed' });
      expect(await put(url, { ca, cert })).toMatchObject({ name: 'keyed' });
      expect(await put(url.replace(':1/', ':2/'), { ca, cert })).toMatchObject({ code: 'SECRET_REQUIRED' });
    },
    240_000,
  );

  test.concurrent(
    "a listener on a managed service shows that service's fix",
    async () => {
      const { api, source, listener } = await prepare('hosted', ({ url }) => ({ url }));
      await source.query(`
        create role rds_superuser; alter database ${source.name} set rds.logical_replication = on;
        create role hosted login replication password '${PASSWORD}' in role ${USER}`);
      const url = source.userUrl.replace(USER, 'hosted');
      await api.put('/v1/connections/hosted-from', { type: 'postgres', url, tls: { key: null, passphrase: null } });
      await api.put('/v1/listeners/hosted', { ...listener, route: 'direct' });
      await waitForListener(api, 'hosted');
      await source.query(`alter role hosted noreplication; commit;
        select pg_terminate_backend(pid) from pg_stat_replication where usename = 'hosted'`);
      await waitFor('the fix', async () =>
        (await api.get<{ message: string }>('/v1/listeners/hosted')).message.includes(
          'GRANT rds_replication TO "hosted"',
        ),
      );
    },
    240_000,
  );
}
