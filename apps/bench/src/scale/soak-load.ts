import { setTimeout as delay } from 'node:timers/promises';
import { waitForListener, type ApiClient, type ListenerStatus } from '@millrace/testing';
import type { Arena } from '../arena';
import { ORDERS_FILTER, insertOrders } from '../orders';
import { saveListener } from '../routes';

const ROWS = 10_000;
const [UPDATES, INSERTS] = [60, 20];
const TRANSACTIONS_A_SECOND = 10;
export const CHANGES_A_SECOND = TRANSACTIONS_A_SECOND * (UPDATES + 2 * INSERTS);

const LISTENERS = [
  { name: 'plain' },
  { name: 'filtered', topic: { filter: ORDERS_FILTER } },
  { name: 'spread', listener: { ordering: 'key' } },
];

export const SOAKED_TABLES = LISTENERS.map(({ name }) => name);

export async function startListeners(arena: Arena, api: ApiClient): Promise<void> {
  for (const { name, topic, listener } of LISTENERS) {
    await arena.onBoth(`create table ${name} (like orders including all)`);
    await arena.generate(insertOrders(`generate_series(1, ${ROWS}) as n`, name));
    await saveListener(api, name, { table: name, ...topic }, {}, { listener });
    await waitForListener(api, name);
  }
}

/** The oldest rows go as new ones come, so that the tables keep their size. */
function transaction(number: number): string {
  const table = SOAKED_TABLES[number % SOAKED_TABLES.length];
  const gone = (Math.floor(number / SOAKED_TABLES.length) + 1) * INSERTS;
  const updated = Array.from({ length: UPDATES }, () => gone + 1 + Math.floor(Math.random() * ROWS));
  return `delete from ${table} where id <= ${gone};
    ${insertOrders(`generate_series(${ROWS + gone - INSERTS + 1}, ${ROWS + gone}) as n`, table)};
    update ${table} set amount = amount + 1 where id in (${updated.join()})`;
}

export async function writeSteadily({ source }: Arena, stop: AbortSignal): Promise<void> {
  const started = performance.now();
  for (let number = 0; !stop.aborted; number++) {
    await delay(Math.max(0, started + (number * 1000) / TRANSACTIONS_A_SECOND - performance.now()));
    await source.query(transaction(number));
  }
}

/** A new listener copies a table and is deleted, and a steady one is disabled and enabled. All is then as it was. */
export async function churn(arena: Arena, api: ApiClient, turn: number): Promise<void> {
  const [visitor, steady] = [`visitor_${turn}`, SOAKED_TABLES[turn % SOAKED_TABLES.length]];
  const deleteVisitor = await saveListener(api, visitor, { table: steady }, { table: visitor });
  await waitForListener(api, visitor);
  await deleteVisitor();
  await api.delete(`/v1/syncs/${visitor}`);

  const path = `/v1/listeners/${steady}`;
  await api.patch(path, { status: 'Disabled' });
  await arena.until(`${steady} to stop`, async () => (await api.get<ListenerStatus>(path)).state !== 'Running', 100);
  await api.patch(path, { status: 'Enabled' });
  await waitForListener(api, steady);
  await arena.target.query(`drop table ${visitor}`);
}
