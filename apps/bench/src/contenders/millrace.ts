import { waitForListener, type Product } from '@millrace/testing';
import type { Arena } from '../arena';
import { ORDERS_FILTER } from '../orders';
import { CLUSTER, DIRECT, hostProduct, pidsOf, saveListener, type Route } from '../routes';
import type { Feature } from '../shapes/shape';
import type { Contender, Copier, Mirrors, OnOutput } from './contender';

const SHAPED_LOADS = ['inserts', 'mix'];

type Shaping = Omit<Feature, 'plain'>;

/** Resolves once it streams, with the function that deletes its listener. */
async function mirror(
  { api }: Product,
  name: string,
  tables: readonly string[],
  shaping: Shaping = {},
): Promise<() => Promise<unknown>> {
  const { filter, auditTable } = shaping;
  const topic = tables.length > 1 ? { tables } : { table: tables[0], filter };
  const deleteListener = await saveListener(api, name, topic, { auditTable }, shaping);
  await waitForListener(api, name);
  return deleteListener;
}

async function mirrorOrders(arena: Arena, route: Route, shaping: Shaping, onOutput: OnOutput): Promise<number[]> {
  const product = await hostProduct(arena, route, onOutput);
  await mirror(product, 'orders', ['public.orders'], shaping);
  arena.onTargetMove((url) => product.api.put('/v1/connections/target', { type: 'postgres', url }));
  return pidsOf(product);
}

export const copierOf = (product: Product): Copier => ({
  pids: pidsOf(product),
  begin: (name) => saveListener(product.api, name, { table: 'public.orders' }),
});

const mirrorsOf = (product: Product): Mirrors => ({
  pids: pidsOf(product),
  hasFeatures: true,
  begin: ({ name, tables, feature }) =>
    mirror(
      product,
      name,
      tables.map((table) => table.name),
      feature,
    ),
});

/** A route as a plain mirror, with a filter, and with an audit table. */
function contendersOn(route: Route): Contender[] {
  const { name, title, usesJvm } = route;
  const variants: (Shaping & Pick<Contender, 'name' | 'title' | 'loads' | 'startCopier' | 'startMirrors'>)[] = [
    {
      name,
      title,
      startCopier: (arena, onOutput) => hostProduct(arena, route, onOutput).then(copierOf),
      startMirrors: (arena, onOutput) => hostProduct(arena, route, onOutput).then(mirrorsOf),
    },
    { name: `${name}-filter`, title: `${title}, filtered`, loads: SHAPED_LOADS, filter: ORDERS_FILTER },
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
