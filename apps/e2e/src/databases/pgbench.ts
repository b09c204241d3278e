import { expect } from '@jest/globals';
import { OwnedProcess, Watchdog, findPostgresTool } from '@millrace/local-servers';
import { FULL_SIZE, waitFor, type Database } from '@millrace/testing';
import { eventually } from '../support/eventually';
import type { Rig } from '../support/rig';
import type { Scene } from '../support/scene';
import { checksumOf } from '../support/table-contents';

const SCALE = FULL_SIZE ? 10 : 1;
const TRANSACTIONS_PER_SECOND = FULL_SIZE ? 1000 : 150;
/** How many different states of the destination are checked. */
const MOMENTS = FULL_SIZE ? 1000 : 40;

const KEYED_TABLES = ['pgbench_accounts', 'pgbench_tellers', 'pgbench_branches'];

/** One statement, and so one snapshot. */
const BALANCES = `
  select (select sum(abalance) from pgbench_accounts)::text as accounts, (select sum(tbalance) from pgbench_tellers)::text as tellers,
    (select sum(bbalance) from pgbench_branches)::text as branches, (select coalesce(sum(delta), 0) from pgbench_history)::text as history`;

async function pgbench(scene: Scene, { url }: Database, ...args: string[]) {
  const address = new URL(url);
  const env = { ...process.env, PGPASSWORD: decodeURIComponent(address.password) };
  address.password = '';
  const watchdog = new Watchdog();
  scene.repair(() => watchdog.close());
  return new OwnedProcess(
    { name: 'pgbench', file: await findPostgresTool('pgbench'), args: [...args, address.href], env },
    watchdog,
  );
}

export function pgbenchCases(rig: Rig) {
  rig.test(
    "pgbench syncs under load, with foreign keys, and the destination's balances always add up",
    async (scene) => {
      const { source, target } = scene;
      await (await pgbench(scene, source, '--initialize', '--foreign-keys', `--scale=${SCALE}`)).succeeded(120_000);
      await (await pgbench(scene, target, '--initialize', '--init-steps=tpf')).succeeded(120_000);
      const load = await pgbench(
        scene,
        source,
        '--no-vacuum',
        '--client=3',
        '--time=900',
        `--rate=${TRANSACTIONS_PER_SECOND}`,
      );
      await waitFor(
        'the load to begin',
        async () => (await source.query('select from pgbench_history limit 1')).length,
      );

      const tables = [...KEYED_TABLES, { name: 'pgbench_history', keyless: 'append' }];
      const listener = await scene.listen('pgbench_accounts', { listener: { topic: { tables } } });
      await listener.copied({ timeoutMs: 180_000 });

      for (const seen = new Set(); seen.size < MOMENTS;) {
        const balances = await waitFor('the balances to move', async () => {
          const [now] = await target.query(BALANCES);
          return !seen.has(JSON.stringify(now)) && now;
        });
        const { accounts } = balances;
        expect(balances).toEqual({ accounts, tellers: accounts, branches: accounts, history: accounts });
        seen.add(JSON.stringify(balances));
      }

      expect(load.running).toBe(true);
      await load.stop('SIGKILL');
      for (const table of [...KEYED_TABLES, 'pgbench_history']) {
        await eventually(`${table} to be equal`, async () =>
          expect(await checksumOf(target, table)).toEqual(await checksumOf(source, table)),
        );
      }
      expect(
        await target.query(
          `select from pg_constraint where contype = 'f' and conrelid::regclass::text like 'pgbench%'`,
        ),
      ).toHaveLength(5);
      await listener.isUnscathed();
    },
  );
}
