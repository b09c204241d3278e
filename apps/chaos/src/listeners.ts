import { numberArrivals, waitFor, waitForListener } from '@millrace/testing';
import type { Stage } from './stage';

export const PATIENTLY = { timeoutMs: 120_000, intervalMs: 200 };

export interface ListenerStatus {
  readonly state: string;
  readonly message: string | null;
  readonly active: boolean;
  readonly generation: number;
  readonly lastGap: { readonly code: string; readonly message: string } | null;
  readonly deadLetters: number;
}

export function statusOf({ product }: Stage, name: string): Promise<ListenerStatus> {
  return waitFor(`the status of ${name}`, () => product.api.get<ListenerStatus>(`/v1/listeners/${name}`));
}

/** Saves a sync and an enabled listener of one name. */
export async function saveListener(
  { product: { api } }: Stage,
  name: string,
  listener: object,
  destination: object,
): Promise<void> {
  await api.put(`/v1/syncs/${name}`, { destination });
  await api.put(`/v1/listeners/${name}`, { dataSyncConfig: name, status: 'Enabled', ...listener });
}

export async function untilRunning(stage: Stage, name: string): Promise<void> {
  await waitFor(`${name} to run`, async () => (await statusOf(stage, name)).state === 'Running', PATIENTLY);
}

/**
 * Mirrors a source of one table into the destination's table `name`, and waits for its first copy. The audit trail,
 * `<name>_trail`, starts empty after that, and numbers its rows in `arrival`.
 */
export async function startMirror(stage: Stage, name: string, listener: object): Promise<void> {
  const trail = `public.${name}_trail`;
  const destination = { type: 'postgres', connection: 'destination', table: name, auditTable: trail };
  await saveListener(stage, name, listener, destination);
  await waitForListener(stage.product.api, name, PATIENTLY);
  await stage.target.database.query(numberArrivals(trail));
}

/** Waits until the query gives a row at the destination. */
export async function untilArrived({ target }: Stage, sql: string): Promise<void> {
  await waitFor(`a row of: ${sql}`, async () => (await target.database.query(`${sql} limit 1`)).length, PATIENTLY);
}

/** The changes in these audit trails, without copied rows. */
export async function auditedChanges({ target }: Stage, trails: readonly string[]): Promise<number> {
  const counts = trails.map((trail) => `(select count(*) from ${trail} where op <> 'copy')`);
  const [{ total }] = await waitFor('the destination', () =>
    target.database.query<{ total: string }>(`select ${counts.join(' + ')} as total`),
  );
  return Number(total);
}

/** The column `line` of a query at the destination. */
export async function linesOf({ target }: Stage, sql: string): Promise<string[]> {
  return (await target.database.query<{ line: string }>(sql)).map(({ line }) => line);
}
