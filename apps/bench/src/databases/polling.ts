import { waitForListener, type Product } from '@millrace/testing';
import type { Arena } from '../arena';
import type { Copier } from '../contenders/contender';
import { copierOf } from '../contenders/millrace';
import { timeEach, type Heat, type Result } from '../heats';
import type { PartOptions } from '../options';
import { ROUTES, hostProduct, pidsOf, saveListener } from '../routes';
import { shareOfOwnRate } from '../targets';
import { timeCopy } from './first-copy';

const COPY: Heat = { name: 'indexed-copy', description: "the first copy of polling's rows", targets: [] };
const POLLING: Heat = {
  name: 'polling',
  description: 'from enabling a listener until an empty table has a backlog of rows, read by a timestamp',
  targets: shareOfOwnRate(0.5, COPY.name),
};

/** A listener that has begun on the empty table and was then disabled, so that every row comes by its cursor. */
async function waitingPoller(arena: Arena, product: Product, name: string): Promise<Copier> {
  const { api } = product;
  await arena.onBoth('truncate orders');
  const topic = { cursorConfiguration: { fromClause: 'orders', cursorColumn: 'created_at' } };
  const deleteListener = await saveListener(api, name, topic, {}, { listener: { eventConnectorType: 'polling' } });
  const setStatus = (status: string): Promise<unknown> => api.patch(`/v1/listeners/${name}`, { status });
  await waitForListener(api, name);
  await setStatus('Disabled');
  const sessions = `select from pg_stat_activity where application_name like 'millrace%'`;
  await arena.until('the listener to stop', async () => (await arena.source.query(sessions)).length === 0);
  // Of rows from the last few seconds only so many are sent, which is a delay and no rate.
  const recent = `select from orders where created_at > now() - interval '5 seconds' limit 1`;
  return {
    pids: pidsOf(product),
    prepare: () => arena.until('the overlap to pass', async () => (await arena.source.query(recent)).length === 0, 200),
    begin: () => setStatus('Enabled').then(() => deleteListener),
  };
}

export function pollingRate(options: PartOptions): Promise<Result[]> {
  return timeEach(ROUTES, options, async (route, { arena, onOutput, time }) => {
    const product = await hostProduct(arena, route, onOutput);
    await arena.source.query('create index on orders (created_at, id)');
    let pollers = 0;
    await time(
      {
        heat: POLLING,
        measure: async (scale) => timeCopy(arena, await waitingPoller(arena, product, `poller_${++pollers}`), scale),
      },
      { heat: COPY, measure: (scale) => timeCopy(arena, copierOf(product), scale) },
    );
  });
}
