import { NEXT_VERSION, numberArrivals, waitFor, waitForListener, type Route } from '@millrace/testing';
import { PATIENTLY, saveListener, untilArrived } from '../../listeners';
import type { Stage } from '../../stage';

/** A listener of every table, and its sync into the destination's schema of the same name. */
export interface Mirror {
  readonly name: string;
  readonly trail?: string;
  readonly listener: { readonly ordering?: 'total' | 'key'; readonly route?: Route };
}

export const MIRRORS: Readonly<Record<Route, readonly Mirror[]>> = {
  cluster: [
    { name: 'total', trail: 'public.total_trail', listener: { ordering: 'total' } },
    { name: 'keyed', trail: 'public.keyed_trail', listener: { ordering: 'key' } },
    { name: 'direct', trail: 'public.direct_trail', listener: { route: 'direct' } },
  ],
  direct: [
    { name: 'audited', trail: 'public.audited_trail', listener: {} },
    { name: 'plain', listener: {} },
  ],
};

/** Resolves once all are copied. */
export async function startMirrors(stage: Stage): Promise<void> {
  const { route, product, target } = stage;
  const everyTable = {
    eventConnectorType: 'postgres-cdc',
    connectionAttributes: { connection: 'source' },
    topic: { tables: ['public.*'], excludeTables: ['public.history'] },
  };
  for (const { name, trail, listener } of MIRRORS[route]) {
    const destination = { type: 'postgres', connection: 'destination', schema: name, auditTable: trail };
    await saveListener(stage, name, { ...everyTable, ...listener }, destination);
  }
  for (const { name, trail } of MIRRORS[route]) {
    await waitForListener(product.api, name, PATIENTLY);
    if (trail) await target.database.query(numberArrivals(trail));
  }
}

/** Waits until each mirror has delivered, of both writers, a change that was made after this call. */
export async function untilFlowing(stage: Stage): Promise<void> {
  const [{ version }] = await waitFor('the source', () =>
    stage.source.database.query<{ version: string }>(`select ${NEXT_VERSION} as version`),
  );
  for (const table of MIRRORS[stage.route].flatMap(({ name }) => [`${name}.documents`, `${name}.profiles`]))
    await untilArrived(stage, `select from ${table} where version > ${version}`);
}
