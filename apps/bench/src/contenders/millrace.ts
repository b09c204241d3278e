import { waitForListener } from '@millrace/testing';
import type { Arena } from '../arena';
import { CLUSTER, DIRECT, hostProduct, saveListener, type Route } from '../routes';
import type { Contender, Mirrors, OnOutput } from './contender';

/** Every row passes, so that all three terms run and the filter saves no writing. */
export const FILTER = `[status] != 'cancelled' AND [amount] >= 0 AND [created_at] >= 'Dec 1 2023'`;
const SHAPED_LOADS = ['inserts', 'mix'];

interface Shaping {
  readonly filter?: string;
  readonly auditTable?: string;
}

async function mirrorOrders(arena: Arena, route: Route, shaping: Shaping, onOutput: OnOutput): Promise<number[]> {
  const { api, processes } = await hostProduct(arena, route, onOutput);
  await saveListener(
    api,
    'orders',
    { table: 'public.orders', filter: shaping.filter },
    { auditTable: shaping.auditTable },
  );
  await waitForListener(api, 'orders');
  return processes.map(({ pid }) => pid);
}

async function startMirrorsOn(route: Route, arena: Arena, onOutput: OnOutput): Promise<Mirrors> {
  const { api, processes } = await hostProduct(arena, route, onOutput);
  return {
    pids: processes.map(({ pid }) => pid),
    setsRowsAside: true,
    async begin(shape, url) {
      const { name, tables } = shape;
      await api.put(`/v1/connections/${name}`, { type: 'postgres', url });
      const topic = tables.length > 1 ? { tables: tables.map((table) => table.name) } : { table: tables[0].name };
      const deleteListener = await saveListener(api, name, topic, { connection: name }, shape);
      await waitForListener(api, name);
      return deleteListener;
    },
  };
}

/** A route as a plain mirror, with a filter, and with an audit table. */
function contendersOn(route: Route): Contender[] {
  const { name, title, usesJvm } = route;
  const startCopier: Contender['startCopier'] = async (arena, onOutput) => {
    const { api } = await hostProduct(arena, route, onOutput);
    return { begin: (listener) => saveListener(api, listener, { table: 'public.orders' }) };
  };
  const variants: (Shaping & Pick<Contender, 'name' | 'title' | 'loads' | 'startCopier' | 'startMirrors'>)[] = [
    { name, title, startCopier, startMirrors: (arena, onOutput) => startMirrorsOn(route, arena, onOutput) },
    { name: `${name}-filter`, title: `${title}, filtered`, loads: SHAPED_LOADS, filter: FILTER },
    { name: `${name}-audit`, title: `${title}, audited`, loads: SHAPED_LOADS, auditTable: 'orders_audit' },
  ];
  return variants.map((variant) => ({
    ...variant,
    usesJvm,
    keepsSourceCommitTime: false,
    start: (arena, _profile, onOutput) => mirrorOrders(arena, route, variant, onOutput),
  }));
}

export const millraceClusters = contendersOn(CLUSTER);
export const millraceDirects = contendersOn(DIRECT);
