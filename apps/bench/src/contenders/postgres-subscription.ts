import { waitFor } from '@millrace/testing';
import pg from 'pg';
import type { Arena } from '../arena';
import type { Contender } from './contender';

async function subscribe({ source, target }: Arena, name: string, copies: boolean): Promise<void> {
  await source.query(`create publication ${name} for table orders`);
  await target.query(
    `create subscription ${name} connection ${pg.escapeLiteral(source.url)} publication ${name} with (copy_data = ${copies})`,
  );
}

export const postgresSubscription: Contender = {
  name: 'postgres',
  title: "PostgreSQL's own",
  usesJvm: false,
  keepsSourceCommitTime: true,
  loads: ['hot-keys', 'inserts', 'mix', 'latency'],
  async start(arena) {
    await subscribe(arena, 'bench', false);
    const applyWorker = await waitFor('the apply worker to start', async () => {
      const [worker] = await arena.target.query<{ pid: number | null }>('select pid from pg_stat_subscription');
      return worker.pid;
    });
    return [applyWorker];
  },
  startCopier: (arena) =>
    Promise.resolve({
      // Its copying worker comes and goes within the round.
      pids: [],
      async begin(name) {
        await subscribe(arena, name, true);
        return () => arena.target.query(`drop subscription ${name}`);
      },
    }),
};
